// What the commands "experiment.…" of site/session answer.

/** @import { Text } from "../types.js" */

/** @typedef {{tag: string, attributes: Record<string, string>, text?: Text[]}} Shape */
/** @typedef {{x: number, y: number, seed: number, figure: string}} Dot */
/** @typedef {{title: Text, width: number, height: number, shapes: Shape[], dots?: Dot[][]}} Plot */
/** @typedef {{title: Text, labels: number, rows: Text[][]}} Table */
/** @typedef {{done: number, total: number, trials: number, plots: Plot[], tables: Table[]}} Outcome */
/** @typedef {{level: number, series: number, seed: string, script: string, began: number, figures: string[]}} Trial */

/**
 * @typedef {object} Experiment
 * @property {string} id
 * @property {Text} title
 * @property {Text} setup
 * @property {Text} notice
 * @property {Text} howToRead
 * @property {Text} axis
 * @property {string[]} levels
 * @property {string[]} series
 * @property {Text[]} measures
 * @property {{marker: Shape, label: Text}[]} legend
 */

export {};
