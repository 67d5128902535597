// What moves in every frame: messages and election timers. They are painted on a
// canvas, since as elements they would have the browser lay the cluster out each time.

import { termClass } from "../dom.js";
import { blankPen, colour, typeface } from "./canvas.js";
import { naturalRadius } from "./placement.js";

/** @import { MessageView } from "../types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{message: MessageView, x: number, y: number, angle: number, scale: number}} Flight angle is that of its way */
/** @typedef {{x: number, y: number, scale: number, left: number}} Timer left is the share of the timeout that remains */

/** @param {MessageView} message */
const labelOf = ({ state, label = "" }) => (state === "held" ? `‖ ${label}`.trim() : label);

/** @param {string} label */
const halfWidth = (label) => (label ? Math.max(10, label.length * 3.6 + 6) : 5);

/** The radius within which a message can be picked, before it is scaled. @param {MessageView} message */
export const reach = (message) => Math.max(halfWidth(labelOf(message)), 14);

/** A message's label in a pill, or else a dot. @param {Pen} pen @param {MessageView} message @param {string} ink */
function pill(pen, message, ink) {
  const [label, held] = [labelOf(message), message.state === "held"];
  const [rx, ry] = [halfWidth(label), label ? 10 : 5];
  // Two fills are quicker than a fill and a stroke.
  const layer = (/** @type {number} */ margin, /** @type {string} */ fill) => {
    pen.beginPath();
    pen.roundRect(-rx - margin, -ry - margin, 2 * (rx + margin), 2 * (ry + margin), ry + margin);
    pen.fillStyle = fill;
    pen.fill();
  };
  const border = held ? 3 : 1.5;
  layer(border / 2, held ? colour("caution") : ink);
  if (held || message.reply) layer(-border / 2, message.reply ? colour("card") : ink);
  pen.fillStyle = message.reply ? ink : colour("card");
  if (label) pen.fillText(label, 0, 4);
}

/** @param {Pen} pen @param {string} ink @param {number} width @param {number} [opacity] */
function stroke(pen, ink, width, opacity = 1) {
  pen.strokeStyle = ink;
  pen.lineWidth = width;
  pen.globalAlpha = opacity;
  pen.stroke();
  pen.globalAlpha = 1;
}

/** An arrow ahead of a label, or a tail behind a dot. @param {Pen} pen @param {Flight} flight @param {string} ink */
function direction(pen, { message, angle }, ink) {
  pen.rotate(angle);
  if (!message.label) {
    pen.moveTo(-5, 0);
    pen.lineTo(-14, 0);
    return stroke(pen, ink, 3, 0.3);
  }
  const edge = (halfWidth(message.label) - 10) * Math.abs(Math.cos(angle)) + 12;
  pen.moveTo(edge, -4);
  pen.lineTo(edge + 6, 0);
  pen.lineTo(edge, 4);
  pen.fillStyle = ink;
  pen.fill();
}

/** @param {Pen} pen */
function cross(pen) {
  for (const side of [-5, 5]) {
    pen.moveTo(side, -5);
    pen.lineTo(-side, 5);
  }
  stroke(pen, colour("bad"), 2.5);
}

/**
 * Replaces a canvas's picture. The last of the flights is on top.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height @param {Timer[]} timers @param {Flight[]} flights
 */
export function paint(canvas, width, height, timers, flights) {
  const pen = blankPen(canvas, width, height);
  const { a: across, d: down } = pen.getTransform();
  const startAt = (/** @type {Timer | Flight} */ { x, y, scale }) => {
    pen.setTransform(scale * across, 0, 0, scale * down, x * across, y * down);
    pen.beginPath();
  };

  for (const timer of timers) {
    startAt(timer);
    pen.arc(0, 0, naturalRadius + 5, -Math.PI / 2, (2 * timer.left - 0.5) * Math.PI);
    stroke(pen, colour("soft"), 4, 0.8);
  }
  [pen.lineCap, pen.textAlign, pen.font] = ["round", "center", `650 11.5px ${typeface}`];
  for (const flight of flights) {
    const { message } = flight;
    startAt(flight);
    if (message.state === "lost") {
      cross(pen);
      continue;
    }
    const ink = colour(message.client ? "ink" : termClass(message.term));
    if (!message.state) direction(pen, flight, ink);
    startAt(flight);
    pill(pen, message, ink);
  }
}
