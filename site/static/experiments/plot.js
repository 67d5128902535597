// Draws a plot that Go has laid out, and finds the dot that the reader means.

import { h } from "../dom.js";
import { say, t } from "../words.js";

/** @import { ExperimentDot, ExperimentPlot, ExperimentShape } from "../types.js" */
/** A dot, by its column and its rank in there. @typedef {{column: number, rank: number}} Place */

/** How near to a dot the pointer must come, in pixels. */
const reach = 28;

/**
 * The dot on which the pointer went down. A click has only whole pixels, and several dots may share one.
 * @type {Place | undefined}
 */
let pressed;

/** @param {ExperimentShape} shape */
export function shape({ tag, attributes, text }) {
  return h(tag, { ...attributes }, text?.map(say).join(" "));
}

/** @param {ExperimentDot[][]} dots @param {PointerEvent} event */
function nearest(dots, event) {
  const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
  /** @type {Place | undefined} */
  let place;
  let best = reach;
  dots.forEach((each, column) => {
    each.forEach(({ x, y }, rank) => {
      const distance = Math.hypot(box.x + x - event.clientX, box.y + y - event.clientY);
      if (distance < best) [best, place] = [distance, { column, rank }];
    });
  });
  return place;
}

/** The median of a column. @param {ExperimentDot[][]} dots @param {number} column @returns {Place} */
function middle(dots, column) {
  return { column, rank: (dots[column].length - 1) >> 1 };
}

/** Where a key leads, if it is one of the plot's. @param {ExperimentDot[][]} dots @param {Place} from @param {string} key */
function moved(dots, { column, rank }, key) {
  const across = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (across) return middle(dots, (column + across + dots.length) % dots.length);
  const last = dots[column].length - 1;
  const tenth = Math.ceil(last / 10);
  const by = { ArrowUp: 1, ArrowDown: -1, PageUp: tenth, PageDown: -tenth, Home: -last, End: last }[key];
  return by === undefined ? undefined : { column, rank: Math.max(0, Math.min(last, rank + by)) };
}

/**
 * The dots move while trials run, so a click then only stops them.
 * @param {ExperimentPlot} plot
 * @param {{place?: Place, point: (place?: Place) => void, open: (place: Place) => void, name: (place: Place) => string, stop: () => void}} reader
 */
export function plotView({ title, width, height, shapes, dots }, { place, point, open, name, stop }) {
  const dot = place && dots?.[place.column][place.rank];
  const handlers = dots && {
    onpointermove: (/** @type {PointerEvent} */ event) => point(nearest(dots, event)),
    onpointerleave: () => point(),
    onblur: () => point(),
    onclick: () => pressed && open(pressed),
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const to = moved(dots, place ?? middle(dots, 0), event.key);
      if (to) point(place ? to : middle(dots, 0));
      else if (place && (event.key === "Enter" || event.key === " ")) open(place);
      else return;
      event.preventDefault();
    },
  };
  const onpointerdown = (/** @type {PointerEvent} */ event) => {
    pressed = dots ? nearest(dots, event) : undefined;
  };
  const label = t("experiments.plot", { title: say(title) });
  return h(
    "figure.chart",
    null,
    h("figcaption", null, say(title)),
    h(
      "div",
      {
        role: "application",
        tabindex: 0,
        "aria-label": label,
        class: dot && "pointing",
        onpointerdown,
        onclick: stop,
        ...handlers,
      },
      h(
        "svg",
        { width, height, "aria-hidden": true },
        shapes.map(shape),
        dot && h("circle.chosen", { cx: dot.x, cy: dot.y, r: 7 }),
      ),
      h(
        "p.tip",
        { role: "status", style: dot && `--x: ${dot.x / width}; --y: ${dot.y}px` },
        dot && [h("b", null, dot.figure), name(place)],
      ),
    ),
  );
}
