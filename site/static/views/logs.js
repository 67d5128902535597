// The logs, one above the other.

import { $, classes, h, lazily, patch, termClass, watchSize } from "../dom.js";
import { on, onChange, refresh, select, state } from "../player.js";
import { count, say, t } from "../words.js";
import { brokenBadge } from "./figures.js";

/** @import { Frame } from "../player.js" */
/** @import { Cell, Scene } from "../types.js" */

/** When a log grows by a little, its entries take their elements along. After a jump, the elements stay. */
const scrolled = { columns: 0, last: 0 };

/** @param {number} index the place to show, or 0 for the end */
function scrollTo(index) {
  state.view.logIndex = index;
  refresh();
}

/** @param {Scene} scene */
function legend(scene) {
  const shown = (/** @type {string} */ flag) =>
    scene.logs.rows?.some((row) => row.cells?.some((cell) => cell.flags?.includes(flag)));
  const leader = scene.nodes[scene.logs.leader - 1]?.name;
  return h(
    "div.legend",
    null,
    h("span", null, h("i.cell.committed.term-1"), t("legend.committed")),
    h("span", null, h("i.cell.term-1"), t("legend.open")),
    shown("compacted") && h("span", null, h("i.cell.committed.compacted.term-1"), t("legend.compacted")),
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

/** @param {Scene} scene @param {number} row @param {number} column @param {boolean} main */
function slot(scene, row, column, main) {
  const [from, to] = scene.logs.columns[column];
  const { cells, next = 0, match = 0 } = (scene.logs.rows ?? [])[row];
  const [cell, { name }, fold] = [cells?.[column], scene.nodes[row], from < to];
  const within = (/** @type {number | undefined} */ index = 0) => from <= index && index <= to;
  const { selection } = state.view;
  const why = main ? state.frame?.story.selected : null;
  const marks = classes({
    selected: cell && main && selection.kind === "entry" && selection.node === row + 1 && within(selection.index),
    alarm: why?.alarm && within(why.index) && why.nodes?.includes(row + 1),
    lit: state.highlight.entries?.some((entry) => (entry.node ?? name) === name && within(entry.index ?? from)),
  });
  /** @param {Cell} cell */
  const entry = (cell) => {
    const terms = cell.first ? `${cell.first}–${cell.term}` : cell.term || "?";
    const index = fold ? `${from}–${from + cell.count - 1}` : from;
    const committed = cell.committed === cell.count;
    const look = classes({ committed, partly: cell.committed && !committed, fold });
    return h(
      "button.cell",
      {
        class: `${termClass(cell.first ? 0 : cell.term)} ${cell.flags ?? ""} ${look} ${marks}`,
        "data-cell": `${row + 1}-${from}`,
        tabindex: column ? -1 : 0,
        title: `${t("logs.cell", { node: name, index, term: terms })}: ${cell.label ?? ""} (${cellWords(cell)})`,
        onclick: () =>
          fold ? scrollTo(column ? from : to) : main && select({ kind: "entry", node: row + 1, index: from }),
      },
      h("b", null, terms),
      h("span", null, cellText(cell, fold)),
    );
  };
  const key = main && !fold ? `${row} ${column + scrolled.columns}` : undefined;
  const basis = [cell, name, from, to, !column, marks, within(match) && match, within(next) && next];
  return lazily(h("div.slot", { key, class: classes({ column: within(why?.index) }) }), basis, () => [
    cell ? entry(cell) : h("div.blank", { class: marks }),
    within(match) && h("i.match", { title: `matchIndex ${match}` }),
    within(next) && h("i.next", { title: `nextIndex ${next}` }),
  ]);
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

/** @param {Scene} scene @param {boolean} main */
function grid(scene, main) {
  const { columns, rows } = scene.logs;
  if (!rows) return h("p.remark", null, t("logs.none"));
  const short = (/** @type {number} */ index) => (index < 10_000 ? index : `${Math.floor(index / 1000)}k`);
  return h(
    "div.grid",
    { style: `--columns:${columns.length};--rows:${rows.length}`, onkeydown, tabindex: rows.length > 9 && 0 },
    h("div"),
    columns.map(([from, to]) =>
      h("div.index", { title: `${from}–${to}` }, from < to ? `${short(from)}–${short(to)}` : from),
    ),
    h("div.index.state", null, t("logs.state")),
    scene.order.map((id) => {
      const [i, row] = [id - 1, rows[id - 1]];
      const { name, label, role, removed } = scene.nodes[i];
      const lit = state.highlight.states?.some(({ node = name }) => node === name);
      return [
        h(
          "div.owner",
          { class: `${role} ${classes({ removed })}`, title: removed ? `${name}, ${t("node.removed")}` : name },
          label,
          role === "leader" && " ★",
        ),
        columns.map((_, column) => slot(scene, i, column, main)),
        h(
          "div.state",
          { class: classes({ lit }), title: row.state },
          role === "down" ? h("em", null, t("role.down")) : row.state,
        ),
      ];
    }),
  );
}

/** @param {HTMLElement} card @param {Scene | undefined} scene @param {boolean} main */
function draw(card, scene, main) {
  card.hidden = !scene;
  if (!scene) return;
  if (main) document.documentElement.toggleAttribute("data-many", scene.nodes.length > 7);
  const single = scene.logs.columns.filter(([from, to]) => from === to);
  const middle = single[single.length >> 1][0];
  if (main) {
    const [last] = single[single.length - 1];
    if (last > scrolled.last && last < scrolled.last + single.length / 2) scrolled.columns += last - scrolled.last;
    scrolled.last = last;
  }
  const folded = single.length < scene.logs.columns.length;
  /** @param {string} id @param {string} text @param {number} index */
  const button = (id, text, index) =>
    h(
      "button.small",
      { id: `logs-${id}`, "aria-label": t(`logs.${id}`), title: t(`logs.${id}`), onclick: () => scrollTo(index) },
      text,
    );
  patch(
    card,
    h(
      "div.title",
      null,
      h("h2", null, state.frame?.other ? say(scene.name) : t("logs")),
      state.frame?.other && brokenBadge(scene),
      main &&
        folded && [
          button("earlier", "‹", Math.max(middle - single.length + 2, 1)),
          button("later", "›", middle + single.length - 1),
          state.view.logIndex > 0 && button("latest", "»", 0),
        ],
      !state.frame?.other && scene.logs.rows && legend(scene),
    ),
    grid(scene, main),
  );
}

// Most events leave the logs as they were.
let drawn = "";
on("frame", (/** @type {Frame} */ { scene }, fresh) => {
  if (!fresh.all && !fresh.scene && !fresh.story) return;
  const why = state.frame?.story.selected;
  const content = JSON.stringify([
    scene.logs,
    scene.nodes.map(({ role, removed }) => [role, removed]),
    why?.index,
    why?.alarm,
  ]);
  if (fresh.all || content !== drawn) draw($("#logs"), scene, true);
  drawn = content;
});
onChange(["other"], (frame) => draw($("#other-logs"), frame.other, false));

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

watchSize($("#logs"), (width) => {
  const em = Number.parseFloat(getComputedStyle($("#logs")).fontSize);
  state.view.columns = Math.max(Math.floor(width < 420 ? (width - 100) / 48 : (width - 9 * em) / (4.5 * em)), 4);
  refresh();
});
