// The messages on the timeline, from the numbers that Go has laid out.

import { h, termClass } from "../dom.js";
import { blankPen, colour } from "./canvas.js";

/** @typedef {(lane: number) => number} LaneToY */
/** @typedef {[name: string, path: string]} Stroke */

/** The bits of a kind of line, as in site/session/diagram.go. */
export const [lost, open, copy] = [1, 2, 4];

/** Splits a list of numbers into records. @param {number[] | null} numbers @param {number} size */
export function records(numbers, size) {
  const all = [];
  for (let i = 0; numbers && i < numbers.length; i += size) all.push(numbers.slice(i, i + size));
  return all;
}

/** Draws all the strokes of one class as one path. @param {Stroke[]} strokes */
export function paths(strokes) {
  /** @type {Record<string, string>} */
  const byClass = {};
  for (const [name, d] of strokes) byClass[name] = (byClass[name] ?? "") + d;
  return Object.entries(byClass).map(([name, d]) => h("path", { key: name, class: name, d }));
}

/** The corners of a message's line. @param {number[]} message as in Diagram.held @param {LaneToY} y */
export function corners([from, x1, to, x2, , kind, , ...stills], y) {
  // It is lost or held between two lanes, where that cannot be taken for an arrival.
  const between = y(Math.floor((from + to - (to > from ? 1 : 0)) / 2) + 0.5);
  const stillHeld = kind & open && stills.at(-1) === x2;
  return [[x1, y(from)], ...stills.map((x) => [x, between]), [x2, kind & lost || stillHeld ? between : y(to)]];
}

/** @param {number[]} message @param {LaneToY} y @returns {Stroke[]} */
export function messageStrokes(message, y) {
  const [, , , , term, kind] = message;
  const points = corners(message, y);
  /** @type {Stroke[]} */
  const strokes = [[kind & copy ? "copy" : `line ${termClass(term)}`, `M${points.join("L")}`]];
  if (kind & copy) strokes.push(["twin", `M${points[0]}m-3.5 0l3.5-3.5 3.5 3.5-3.5 3.5z`]);
  for (let i = 1; i + 1 < points.length; i += 2) strokes.push(["held", `M${points[i]}m0-3v6m0-3H${points[i + 1][0]}`]);
  if (kind & lost) strokes.push(["lost", `M${points.at(-1)}m-3-3l6 6m0-6l-6 6`]);
  return strokes;
}

/** Whether a message is no more than a straight line. @param {number[]} message as in Strip.lines */
export const isPlain = (message) => !(message[5] & (lost | copy));

/**
 * Replaces a canvas's picture with plain messages, of which there are too many to be elements.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height @param {number[][]} messages @param {LaneToY} y
 */
export function paintLines(canvas, width, height, messages, y) {
  const pen = blankPen(canvas, width, height);
  pen.lineWidth = 0.8;
  pen.globalAlpha = messages.length > width / 2 ? 0.25 : 0.55;
  for (const [term, lines] of Map.groupBy(messages, (message) => message[4])) {
    pen.beginPath();
    for (const line of lines) {
      pen.moveTo(line[1], y(line[0]));
      pen.lineTo(line[3], y(line[2]));
    }
    pen.strokeStyle = colour(termClass(term));
    pen.stroke();
  }
}
