// The logs, one above the other.

import { $, classes, h, lazily, patch, termClass, watchSize } from "../dom.js";
import { onChange, refresh, select, state } from "../player.js";
import { count, say, t } from "../words.js";
import { brokenBadge } from "./figures.js";

/** @import { Frame } from "../player.js" */
/** @import { Child } from "../dom.js" */
/** @import { Cell, LogRow, Logs, Scene } from "../types.js" */

/** When a log grows by a little, its entries take their elements along. After a jump, the elements stay. */
const scrolled = { columns: 0, last: 0 };

/** @param {number} index the place to show, or 0 for the end */
function scrollTo(index) {
  state.view.logIndex = index;
  refresh();
}

/** @param {boolean | undefined} compacted whether any entry is @param {string | undefined} leader whose indexes are shown */
function legend(compacted, leader) {
  return h(
    "div.legend",
    null,
    h("span", null, h("i.cell.committed.term-1"), t("legend.committed")),
    h("span", null, h("i.cell.term-1"), t("legend.open")),
    compacted && h("span", null, h("i.cell.committed.compacted.term-1"), t("legend.compacted")),
    leader && h("span", null, h("i.match"), t("legend.match"), h("i.next"), t("legend.next", { leader })),
  );
}

/** @param {Cell} cell */
function cellWords({ count: entries, committed = 0, flags = "" }) {
  const known = committed === entries ? "committed" : committed ? "partly" : "open";
  return [known, ...flags.split(" ").filter(Boolean)].map((flag) => t(`legend.${flag}`)).join(", ");
}

/** @param {Cell} cell @param {boolean} fold */
function cellText(cell, fold) {
  if (fold) return `×${count(cell.count)}`;
  return cell.flags?.includes("config") ? cell.label?.replace(/S(?=\d)| /g, "") : cell.label;
}

/**
 * One node's log, and what is pointed at in it.
 * @typedef {object} Row
 * @property {number} id
 * @property {string} name
 * @property {boolean} main whether it is of the run that can be asked about
 * @property {boolean} down
 * @property {LogRow} log
 * @property {Logs["columns"]} columns
 * @property {number} [asked] the index that the answer is about
 * @property {boolean} [alarm] whether that is a violation in this log
 */

/** @param {Row} row @param {number} column @param {Cell} cell @param {string} marks */
function entry({ id, name, columns }, column, cell, marks) {
  const [from, to] = columns[column];
  const fold = from < to;
  const terms = cell.first ? `${cell.first}–${cell.term}` : cell.term || "?";
  const index = fold ? `${from}–${from + cell.count - 1}` : from;
  const committed = cell.committed === cell.count;
  const look = classes({ committed, partly: cell.committed && !committed, fold });
  return h(
    "button.cell",
    {
      class: `${termClass(cell.first ? 0 : cell.term)} ${cell.flags ?? ""} ${look} ${marks}`,
      "data-cell": `${id}-${from}`,
      tabindex: column ? -1 : 0,
      title: `${t("logs.cell", { node: name, index, term: terms })}: ${cell.label ?? ""} (${cellWords(cell)})`,
    },
    h("b", null, terms),
    h("span", null, cellText(cell, fold)),
  );
}

/** @param {Row} row @param {number} column */
function slot(row, column) {
  const { id, name, main, log, asked } = row;
  const [from, to] = row.columns[column];
  const cell = log.cells?.[column];
  const within = (/** @type {number | undefined} */ index = 0) => from <= index && index <= to;
  const { selection } = state.view;
  const marks = classes({
    selected: cell && main && selection.kind === "entry" && selection.node === id && within(selection.index),
    alarm: row.alarm && within(asked),
    lit: state.highlight.entries?.some((entry) => (entry.node ?? name) === name && within(entry.index ?? from)),
  });
  const key = main && from === to ? column + scrolled.columns : undefined;
  const [match, next] = [within(log.match) && log.match, within(log.next) && log.next];
  const element = h("div.slot", { key, class: within(asked) && "column" });
  return lazily(element, [cell, name, from, to, !column, marks, match, next], () => [
    cell ? entry(row, column, cell, marks) : h("div.blank", { class: marks }),
    match && h("i.match", { title: `matchIndex ${match}` }),
    next && h("i.next", { title: `nextIndex ${next}` }),
  ]);
}

/** @param {Row} row */
function entries(row) {
  const { name, log, down } = row;
  const lit = state.highlight.states?.some(({ node = name }) => node === name);
  return [
    row.columns.map((_, column) => slot(row, column)),
    h("div.state", { class: lit && "lit", title: log.state }, down ? h("em", null, t("role.down")) : log.state),
  ];
}

/** Unfolds the entries that were clicked, or asks about the one. @param {Event} click @param {Logs["columns"]} columns @param {boolean} main */
function choose({ target }, columns, main) {
  const cell = /** @type {Element} */ (target).closest("[data-cell]")?.getAttribute("data-cell");
  const [node, index] = cell?.split("-").map(Number) ?? [];
  const column = columns.findIndex(([from]) => from === index);
  if (column < 0) return;
  const [from, to] = columns[column];
  if (from < to) scrollTo(column ? from : to);
  else if (main) select({ kind: "entry", node, index });
}

/** Moves the focus between entries with the arrow keys. @param {KeyboardEvent} event */
function onkeydown(event) {
  const cells = [.../** @type {Element} */ (event.currentTarget).querySelectorAll("button")];
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const focused = cells.indexOf(/** @type {any} */ (event.target));
  if (!move || focused < 0) return;
  event.preventDefault();
  cells[focused + move]?.focus();
}

/** @param {Logs["columns"]} columns */
function indexes(columns) {
  const short = (/** @type {number} */ index) => (index < 10_000 ? index : `${Math.floor(index / 1000)}k`);
  return [
    columns.map(([from, to]) =>
      from < to
        ? h("div.index", { title: `${from}–${to}` }, `${short(from)}–${short(to)}`)
        : h("div.index", null, from),
    ),
    h("div.index.state", null, t("logs.state")),
  ];
}

/** A line of the grid, from its first column on. @template Basis @param {Basis} basis @param {(basis: Basis) => Child} describe */
function line(basis, describe) {
  return lazily(h("div.places"), basis, () => h("div.island", null, describe(basis)));
}

/** @param {Scene} scene @param {boolean} main */
function grid({ logs: { columns, rows }, order, nodes }, main) {
  if (!rows) return h("p.remark", null, t("logs.none"));
  const why = main ? state.picture?.story.selected : null;
  const onclick = (/** @type {Event} */ click) => choose(click, columns, main);
  return h(
    "div.grid",
    { style: `--rows:${rows.length}`, onclick, onkeydown, tabindex: rows.length > 9 && 0 },
    h("div"),
    line(columns, indexes),
    order.map((id) => {
      const { name, label, role, removed } = nodes[id - 1];
      const alarm = why?.alarm && why.nodes?.includes(id);
      return [
        h(
          "div.owner",
          { class: removed ? `${role} removed` : role, title: removed ? `${name}, ${t("node.removed")}` : name },
          role === "leader" ? `${label} ★` : label,
        ),
        line({ id, name, main, down: role === "down", log: rows[id - 1], columns, asked: why?.index, alarm }, entries),
      ];
    }),
  );
}

/** @param {"earlier" | "later" | "latest"} id @param {string} face @param {(middle: number, shown: number) => number} index to go to */
function scrollButton(id, face, index) {
  const onclick = () => {
    const single = singles(/** @type {Frame} */ (state.picture).scene.logs);
    scrollTo(index(single[single.length >> 1], single.length));
  };
  return h("button.small", { id: `logs-${id}`, "aria-label": t(`logs.${id}`), title: t(`logs.${id}`), onclick }, face);
}

/** The indexes that have a column to themselves. @param {Logs} logs */
const singles = ({ columns }) => columns.filter(([from, to]) => from === to).map(([index]) => index);

/** @param {Scene} scene @param {boolean} main */
function title(scene, main) {
  const { columns, rows } = scene.logs;
  const compared = state.picture?.other;
  const folded = main && columns.some(([from, to]) => from < to);
  const compacted = rows?.some(({ cells }) => cells?.some(({ flags }) => flags?.includes("compacted")));
  const leader = scene.nodes[scene.logs.leader - 1]?.name;
  return lazily(h("div.title"), [folded, compacted, leader, !rows], () => [
    h("h2", null, compared ? say(scene.name) : t("logs")),
    compared && brokenBadge(scene),
    folded && [
      scrollButton("earlier", "‹", (middle, shown) => Math.max(middle - shown + 2, 1)),
      scrollButton("later", "›", (middle, shown) => middle + shown - 1),
      state.view.logIndex > 0 && scrollButton("latest", "»", () => 0),
    ],
    !compared && rows && legend(compacted, leader),
  ]);
}

const [card, otherCard] = [$("#logs"), $("#other-logs")];

onChange(["scene", "story"], ({ scene }) => {
  document.documentElement.toggleAttribute("data-many", scene.nodes.length > 7);
  const single = singles(scene.logs);
  const last = single[single.length - 1];
  if (last > scrolled.last && last < scrolled.last + single.length / 2) scrolled.columns += last - scrolled.last;
  scrolled.last = last;
  patch(card, title(scene, true), grid(scene, true));
});

onChange(["other"], ({ other }) => {
  otherCard.hidden = !other;
  if (other) patch(otherCard, title(other, false), grid(other, false));
});

/** Brings the entries of a violation into view, once. */
let shownIndex = 0;
onChange(["story"], (/** @type {Frame} */ { story, scene }) => {
  const index = (story.selected?.alarm && story.selected.index) || 0;
  if (
    index !== shownIndex &&
    (index
      ? !scene.logs.columns.some(([from, to]) => from === index && to === index)
      : state.view.logIndex === shownIndex)
  ) {
    scrollTo(index);
  }
  shownIndex = index;
});

watchSize(card, (width) => {
  const em = Number.parseFloat(getComputedStyle(card).fontSize);
  state.view.columns = Math.max(Math.floor(width < 420 ? (width - 100) / 48 : (width - 9 * em) / (4.5 * em)), 4);
  refresh();
});
