// The legend of the whole picture, and the list of shortcuts.

import { h } from "../dom.js";
import { t } from "../words.js";
import { openDialog } from "./dialog.js";
import { nodeFigure } from "./figures.js";
import { paint } from "./motion.js";
import { copy, lost, messageStrokes, paths } from "./traffic.js";

/** @import { MessageView, NodeView } from "../types.js" */
/** @import { Flight, Timer } from "./motion.js" */

/** @param {number} width @param {number} height @param {Timer[]} timers @param {Flight[]} flights */
function painting(width, height, timers, flights) {
  const painter = (/** @type {HTMLCanvasElement} */ canvas) => paint(canvas, width, height, timers, flights);
  return h("canvas", { style: `width:${width}px;height:${height}px`, "aria-hidden": true, paint: painter });
}

/** @param {Partial<NodeView>} parts */
function node(parts) {
  /** @type {NodeView} */
  const view = { name: "S1", label: "S1", role: "follower", term: 1, group: 0, ...parts };
  return [
    h(
      "svg",
      { viewBox: "-42 -42 84 84", width: 44, "aria-hidden": true },
      h("g.node.term-1", { class: view.removed ? "removed" : view.role }, nodeFigure(view)),
    ),
    view.timer && painting(44, 44, [{ x: 22, y: 22, scale: 44 / 84, left: 0.7 }], []),
  ];
}

/** @param {Partial<MessageView>} parts */
function message(parts) {
  const message = { event: 0, from: 0, to: 0, type: "", term: 1, along: 0, since: 0, due: 0, ...parts };
  return painting(58, 24, [], [{ message, x: 26, y: 12, angle: 0, scale: 1 }]);
}

/** A message as the timeline has it. @param {number} kind @param {number[]} stills */
function line(kind, ...stills) {
  const strokes = messageStrokes([0, 6, 1, 52, 1, kind, 0, ...stills], (lane) => 5 + 18 * lane);
  return h("svg.sample", { viewBox: "0 0 58 26", width: 58, "aria-hidden": true }, paths(strokes));
}

/** @param {string} flags */
const cell = (flags) =>
  h("span.cell.term-1", { class: flags, "aria-hidden": true }, h("b", null, 1), h("span", null, "x=1"));

const legend = () => ({
  leader: node({ role: "leader" }),
  follower: node({ timer: [0, 1] }),
  candidate: node({ role: "candidate", votes: [true, true, false, false, false] }),
  removed: node({ removed: true }),
  heartbeat: message({}),
  vote: message({ label: "vote?" }),
  append: message({ label: "+4" }),
  ack: message({ label: "✓4", reply: true }),
  lost: message({ state: "lost" }),
  open: cell(""),
  unsynced: cell("unsynced"),
  committed: cell("committed"),
  applied: cell("committed applied"),
  compacted: cell("committed compacted applied"),
  config: h("span.cell.term-1.config.committed", { "aria-hidden": true }, h("b", null, 1), h("span", null, "{123}")),
  progress: h("span.legend", null, h("i.match"), h("i.next")),
  "timeline-lost": line(lost),
  "timeline-held": line(0, 14, 44),
  "timeline-copy": line(copy),
});

/** @param {{id: string, label: string}[]} shortcuts */
export function helpDialog(shortcuts) {
  openDialog("help", () =>
    h(
      "div.columns",
      null,
      h(
        "div",
        null,
        h("h3", null, t("help.legend")),
        h(
          "dl.pairs.figures",
          null,
          Object.entries(legend()).map(([id, figure]) => [h("dt", null, figure), h("dd", null, t(`help.${id}`))]),
        ),
      ),
      h(
        "div",
        null,
        h("h3", null, t("help.pointer")),
        h("p", null, t("help.pointer.about")),
        h("h3.keyboard", null, t("help.keys")),
        h(
          "dl.pairs.keyboard",
          null,
          shortcuts.map(({ id, label }) => [
            h(
              "dt",
              null,
              label.split(" ").map((key) => h("kbd", null, key)),
            ),
            h("dd", null, t(`key.${id}`)),
          ]),
        ),
      ),
    ),
  );
}
