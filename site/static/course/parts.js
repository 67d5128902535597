// Pieces that several of the course's views draw.

import { app } from "../app.js";
import { classes, h } from "../dom.js";
import { state } from "../player.js";
import { pick, say } from "../words.js";

/** @import { LessonStep } from "../types.js" */

/** Says what has just happened in the run. */
export function latestNews() {
  const latest = app.frame?.story.latest;
  return latest ? say(latest.title) : "";
}

/** A step's facts about each node. Where all of several sets meet, the column is marked. @param {NonNullable<LessonStep["rows"]>} rows */
export function nodeRows(rows) {
  const names = app.frame?.scene.nodes.map((node) => node.name) ?? [];
  const meet = (/** @type {string} */ name) => rows.length > 1 && rows.every((row) => row.nodes?.includes(name));
  /** @param {string[]} values @param {number} i */
  const figure = (values, i) => {
    const amounts = values.map((value) => Number.parseFloat(value) || 0);
    const style = `--share:${(100 * (amounts[i] ?? 0)) / Math.max(...amounts, 1)}%`;
    return h("span.chip.measured", { style }, h("b", null, names[i]), ` ${values[i]?.replace(/^none$/, "–") ?? "–"}`);
  };
  /** @param {string} name @param {boolean} yes */
  const tick = (name, yes) =>
    h("span.chip", { class: classes({ yes, meet: meet(name) }) }, h("b", null, name), yes ? " ✓" : " –");
  return h(
    "div.node-rows",
    { style: `--nodes:${names.length}` },
    rows.map(({ label, nodes = [], values }) => [
      h("span.label", null, pick(label)),
      names.map((name, i) => (values ? figure(values, i) : tick(name, nodes.includes(name)))),
    ]),
  );
}

/**
 * Has the picture point at what a step speaks of, or without one at nothing.
 * @param {LessonStep["focus"]} [focus] @param {number} [columns] the places of the logs that must stay unfolded
 */
export function pointAt(focus, columns = 0) {
  document.documentElement.toggleAttribute("data-dense", columns > state.view.columns + 1);
  if (!focus) return app.highlight({});
  const { nodes, clients = [], first, last, messages, check } = focus;
  const indexes = first ? Array.from({ length: Math.min(last - first + 1, 100) }, (_, i) => first + i) : [];
  const owners = nodes ?? [undefined];
  return app.highlight({
    nodes: [...(nodes ?? []), ...clients],
    entries: owners.flatMap((node) => indexes.map((index) => ({ node, index }))),
    states: focus.state ? owners.map((node) => ({ node })) : [],
    messages: messages ? [{ type: messages }] : [],
    checks: check ? [check] : [],
    columns,
  });
}
