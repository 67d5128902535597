// An answer from Go, as the page draws it.

import { classes, h } from "../dom.js";
import { pause, playTo, refresh, seek, select, state } from "../player.js";
import { cite, say, t } from "../words.js";
import { placeInFile } from "./place.js";

/** @import { Step, Why } from "../types.js" */

/** A list of events, each of which leads to its moment. @param {Step[]} steps */
export function stepList(steps) {
  /** @param {number} event */
  const go = (event) => {
    const story = ["check", "run"].includes(state.view.selection.kind ?? "") || state.view.chain;
    if (!story) state.view.selection = {};
    seek({ event, settle: !story });
    refresh();
  };
  return h(
    "ol.steps",
    null,
    steps.map((step) =>
      h(
        "li",
        null,
        h(
          "button.link",
          { "aria-current": step.event === state.picture?.at, onclick: () => go(step.event) },
          !step.line && h("small", null, `#${step.event}`),
          h("span", null, say(step.text)),
        ),
        placeInFile(step, steps),
      ),
    ),
  );
}

/** Draws each operation from its call to its return, by their order alone. @param {NonNullable<Why["ops"]>} ops */
function history(ops) {
  const moments = ops
    .flatMap((op) => [op.call, op.return])
    .filter(Boolean)
    .sort((a, b) => a - b);
  return h(
    "div.history",
    { style: `--moments:${moments.length}` },
    ops.map((op, row) => {
      const [start, end] = [moments.indexOf(op.call) + 1, op.return ? moments.indexOf(op.return) + 2 : -1];
      const text = `${op.client}: ${op.label}`;
      return h(
        "div",
        { class: classes({ open: !op.return }), title: text, style: `grid-area:${row + 1}/${start}/auto/${end}` },
        text,
      );
    }),
  );
}

/** The title of an answer. @param {Why} why */
export function whyTitle({ title, alarm }) {
  if (alarm && title.key === "check.name.program") return t("program.failed");
  return alarm && title.key.startsWith("check.name.") ? t("check.violated", { check: say(title) }) : say(title);
}

/** Describes all of an answer but its title. @param {Why} why @returns {import("../dom.js").Child} */
export function whyBox(why) {
  const parts = why.parts?.map((part) => [
    h("h3.part", { class: part.alarm && "alarm" }, whyTitle(part)),
    whyBox(part),
  ]);
  return [ownBox(why), parts];
}

/** @param {NonNullable<Why["quote"]>} lines */
function quote(lines) {
  return h(
    "div.quote",
    null,
    lines.map(({ line, text }) => [h("small", null, line && t("step.line", { line })), h("code", null, text)]),
  );
}

/** The longest that a reader is kept watching on the way to the harm, in real microseconds. */
const longestWay = 20e6;

/** @param {NonNullable<Why["harm"]>} harm */
function harmButton({ check, title, event, time }) {
  const onclick = async () => {
    await select({});
    const far = (time - (state.frame?.now ?? 0)) / state.speed > longestWay;
    if (far ? await seek({ event }).then(() => true) : await playTo(event)) select({ kind: "check", id: check });
  };
  return h("button.small.primary", { "data-harm": check, onclick }, t("why.harm", { check: say(title) }));
}

/** @param {Why} why */
function ownBox(why) {
  const showCauses = () => {
    pause();
    state.view.chain = why.event ?? 0;
    refresh();
  };
  const chips = why.chips?.map(({ name, yes, note }) =>
    h(
      "span.chip",
      { class: yes && (note ? "maybe" : "yes") },
      h("b", null, name),
      note ? ` ${say(note)}` : yes ? " ✓" : " –",
    ),
  );
  const tables = why.tables?.map(
    ({ title, rows }) =>
      rows &&
      h(
        "div.facts",
        null,
        title && h("h3", null, say(title)),
        rows.map(([name, value]) => h("span", null, h("code", null, name), " ", h("b", null, value))),
      ),
  );
  const footer =
    (chips || why.section || why.event) &&
    h(
      "div.footer",
      null,
      chips,
      why.section && h("span.section", null, cite(why.section)),
      Boolean(why.event) && h("button.small", { "data-causes": true, onclick: showCauses }, t("why.causes")),
    );
  // Steps without a heading continue the text.
  const stepsFirst = why.steps && !why.stepsTitle;
  return h(
    "div.why",
    { class: classes({ alarm: why.alarm }) },
    why.lines && h("p", null, why.lines.map(say).join(t("why.space"))),
    why.warning && h("div.remark", null, t("why.warning")),
    why.harm && harmButton(why.harm),
    why.stderr && [
      h("h3", null, t("program.stderr")),
      h("pre.stderr", { tabindex: 0 }, h("span", null, why.stderr.join("\n"))),
    ],
    why.quote && quote(why.quote),
    why.items?.map(([text, place]) => h("p.item", null, say(text), " ", h("small", null, say(place)))),
    why.ops && history(why.ops),
    !why.chips && tables,
    !why.alarm && !stepsFirst && footer,
    why.chips && tables,
    why.steps && [why.stepsTitle && h("h3", null, say(why.stepsTitle)), stepList(why.steps)],
    (why.alarm || stepsFirst) && footer,
  );
}
