// The messages on the timeline, from the numbers that Go has laid out.

import { h, termClass } from "../dom.js";
import { blankPen, colour } from "./canvas.js";

/** @import { Strip } from "../types.js" */
/** @typedef {(lane: number) => number} LaneToY */
/** @typedef {[name: string, path: string]} Stroke */

/** The bits of a kind of line, as in site/session/diagram.go. */
export const [lost, open, copy] = [1, 2, 4];

/** How many numbers each message has in a strip. */
export const lineNumbers = 7;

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

/**
 * Replaces a canvas's picture with the messages that are no more than a straight line, which are too many
 * to be elements. Returns the others.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height @param {Strip[]} strips @param {LaneToY} y
 */
export function paintPlain(canvas, width, height, strips, y) {
  const [pen, others] = [blankPen(canvas, width, height), /** @type {number[][]} */ ([])];
  const count = strips.reduce((sum, { lines }) => sum + (lines?.length ?? 0) / lineNumbers, 0);
  [pen.lineWidth, pen.globalAlpha] = [0.8, count > width / 2 ? 0.25 : 0.55];
  let term = -1;
  for (const { lines } of strips) {
    for (let i = 0; lines && i < lines.length; i += lineNumbers) {
      if (lines[i + 5] & (lost | copy)) {
        others.push(lines.slice(i, i + lineNumbers));
        continue;
      }
      if (lines[i + 4] !== term) {
        term = lines[i + 4];
        pen.stroke();
        pen.beginPath();
        pen.strokeStyle = colour(termClass(term));
      }
      pen.moveTo(lines[i + 1], y(lines[i]));
      pen.lineTo(lines[i + 3], y(lines[i + 2]));
    }
  }
  pen.stroke();
  return others;
}
