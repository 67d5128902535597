// The timeline's tooltip: what the mark, the message or the bar under the pointer is.

import { $, h, patch } from "../dom.js";
import { on, state } from "../player.js";
import { milliseconds, say, t } from "../words.js";
import { corners, lineNumbers, records } from "./traffic.js";

/** @import { Diagram, Happening, Strip } from "../types.js" */
/** @typedef {{diagram: Diagram, strips: Strip[], y: import("./traffic.js").LaneToY, base: number}} Drawing base is the y of the marks */

/** How near the pointer must come, in pixels. */
const reach = 5;
const box = $("#tooltip");
/** Counts the questions, so that a slow answer can tell that it has been overtaken. */
let asked = 0;

/** From a point to a line through some corners. @param {number} x @param {number} y @param {number[][]} points */
function distance(x, y, points) {
  const legs = points.slice(1).map(([x2, y2], i) => {
    const [x1, y1] = points[i];
    const [dx, dy] = [x2 - x1, y2 - y1];
    const along = Math.min(Math.max(((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy || 1), 0), 1);
    return Math.hypot(x1 + along * dx - x, y1 + along * dy - y);
  });
  return Math.min(...legs);
}

/** The events of the marks at a point, or else that of the nearest message. @param {Drawing} drawing @param {number} x @param {number} y */
function eventsAt({ diagram, strips, y: laneToY, base }, x, y) {
  const marks = diagram.marks?.filter(
    (mark) => Math.abs(mark.x - x) <= reach && (y > base - reach || mark.kind === "violation" || mark.kind === "part"),
  );
  if (marks?.length) return [...new Set(marks.map(({ event }) => event))];
  let [least, nearest] = [reach, 0];
  // A message with something to show wins against the many that cross it.
  for (const message of [...strips.flatMap(({ lines }) => records(lines, lineNumbers)), ...(diagram.held ?? [])]) {
    const [, , , , , kind, event, ...stills] = message;
    const away = distance(x, y, corners(message, laneToY)) - (kind || stills.length ? 2 : 0);
    if (away < least) [least, nearest] = [away, event];
  }
  return nearest ? [nearest] : [];
}

/** Names the bar at a point, or else the shaded stretch. @param {Drawing} drawing @param {number} x @param {number} y @param {string[]} roles */
function backgroundAt({ diagram, strips, y: laneToY }, x, y, roles) {
  const bar = [diagram, ...strips]
    .flatMap(({ bars }) => records(bars, 5))
    .find(([lane, left, right]) => left <= x && x <= right && Math.abs(laneToY(lane) - y) < reach);
  if (!bar) return records(diagram.cuts, 2).some(([left, right]) => left <= x && x <= right) && t("mark.cuts");
  const [lane, , , role, term] = bar;
  if (roles[role] === "operation") return t("mark.operation");
  return [diagram.lanes?.[lane], t(`role.${roles[role]}`), t("node.term", { term })].join(t("comma"));
}

export function hideTooltip() {
  asked++;
  box.hidden = true;
}
on("load", hideTooltip);

/** @param {PointerEvent} pointer @param {Element} plot @param {Drawing} drawing @param {string[]} roles of the bars */
export async function showTooltip(pointer, plot, drawing, roles) {
  const { frame } = state;
  const { left, top } = plot.getBoundingClientRect();
  const [x, y, mine] = [pointer.clientX - left, pointer.clientY - top, ++asked];
  // What a lesson covers up is not told either.
  const ahead = $(".ahead", plot);
  const covered = getComputedStyle(ahead).opacity === "1";
  if (!frame || (covered && pointer.clientX > ahead.getBoundingClientRect().left)) return hideTooltip();

  const named = /** @type {Element} */ (pointer.target).getAttribute("data-event");
  const events = named ? [Number(named)] : eventsAt(drawing, x, y);
  /** @type {Happening[][]} */
  const answers = await Promise.all(events.map((event) => state.engine.send("describe", { event }).catch(() => [])));
  if (mine !== asked) return;
  const lines = answers
    .flat()
    .filter(({ event }) => !covered || event <= frame.at)
    .map(({ event, time, text }) =>
      h("p", null, h("small", null, frame.run.timed ? milliseconds(time, 1) : `#${event}`), " ", say(text)),
    );
  // These two are about their event, and say more than it does.
  const verdicts = drawing.diagram.marks
    ?.filter(({ kind, event }) => (kind === "violation" || kind === "part") && events.includes(event))
    .map(
      ({ kind, text }) =>
        text && h("p", null, h("b", null, kind === "part" ? say(text) : t("check.violated", { check: say(text) }))),
    );
  const content = lines.length ? [verdicts, lines] : backgroundAt(drawing, x, y, roles);
  box.hidden = !content;
  patch(box, content);
  box.style.left = `${Math.max(8, Math.min(pointer.clientX + 8, innerWidth - box.offsetWidth - 8))}px`;
  box.style.top = `${Math.max(8, pointer.clientY - box.offsetHeight - 16)}px`;
}
