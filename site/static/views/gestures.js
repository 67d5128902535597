// Pointing at the cluster. A line drawn across it is a partition, and one drawn
// from a node to another cuts that link one way.

import { act, mayDo, pause, play, select, state } from "../player.js";
import { notify } from "./notice.js";

/** @import { Placement, Point } from "./placement.js" */
/** @typedef {{from: Point, to: Point, node: number}} Stroke */

const shortest = 24;
/** Whether the run was playing until a message was picked. */
let interrupted = false;

export function resumeAfterMessage() {
  if (interrupted) play();
  interrupted = false;
}

/** A copy of what marks the thing at a target, since its element may soon show another. @param {EventTarget | null} target */
function thingAt(target) {
  const thing = /** @type {Element} */ (target).closest("[data-node], [data-message], [data-client], [data-link]");
  return { .../** @type {SVGElement | null} */ (thing)?.dataset };
}

function interrupt() {
  interrupted ||= state.playing;
  pause();
}

/** @param {number} event the one that sent it */
export function pickMessage(event) {
  interrupt();
  return select({ kind: "message", event });
}

/** @param {DOMStringMap} data */
function pick(data) {
  if (data.message) return pickMessage(Number(data.message));
  interrupted = false;
  const [node, peer] = (data.node ?? data.link ?? "").split("-").map(Number);
  if (data.client !== undefined) return select({ kind: "client", id: data.client });
  return select(peer ? { kind: "link", node, peer } : node ? { kind: "node", node } : {});
}

/** @param {Stroke} stroke @param {Placement} placement */
function finish({ from, to, node }, { nodes, radius }) {
  const views = state.frame?.scene.nodes ?? [];
  if (node) {
    const target = nodes.findIndex(({ x, y }) => Math.hypot(x - to.x, y - to.y) < radius * 1.4) + 1;
    return target && target !== node && act("cut", views[node - 1].name, views[target - 1].name);
  }
  /** @type {Record<string, string[]>} */
  const groups = {};
  for (const [i, { x, y }] of nodes.entries()) {
    const side = `${views[i].group} ${(to.x - from.x) * (y - from.y) > (to.y - from.y) * (x - from.x)}`;
    groups[side] = [...(groups[side] ?? []), views[i].name];
  }
  const sides = Object.values(groups);
  if (sides.length > (state.frame?.scene.groups ?? 1)) {
    return act("partition", ...sides.flatMap((names) => ["/", ...names]).slice(1));
  }
  return mayDo(["partition"]) && notify({ key: "stroke.one-side" }, { brief: true });
}

/** @param {import("./cluster.js").ClusterView} view */
export function listen(view) {
  const { svg } = view;
  /** @param {Stroke} [stroke] */
  const show = (stroke) => {
    view.stroke = stroke;
    view.draw();
  };
  /** @type {Stroke | undefined} */
  let stroke;
  /** @type {DOMStringMap} */
  let pressed = {};
  /** @param {PointerEvent} event */
  const point = ({ clientX, clientY }) => {
    const { left, top } = svg.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  const isLong = (/** @type {Stroke} */ { from, to }) => Math.hypot(to.x - from.x, to.y - from.y) > shortest;

  svg.onpointerdown = (event) => {
    const target = /** @type {Element} */ (event.target);
    const message = view.messageAt(point(event));
    if (event.button || target.closest("[data-heal]")) return;
    pressed = message ? { message: String(message) } : thingAt(target);
    // A message would have moved on by the time that a click is complete.
    if (pressed.message) interrupt();
    stroke = { from: point(event), to: point(event), node: Number(pressed.node ?? 0) };
    svg.setPointerCapture(event.pointerId);
  };
  svg.onpointermove = (event) => {
    if (!stroke) return;
    stroke.to = point(event);
    if (isLong(stroke) && mayDo([stroke.node ? "cut" : "partition"])) show(stroke);
  };
  svg.onpointerup = svg.onpointercancel = (event) => {
    if (!stroke) return;
    const lifted = event.type === "pointerup";
    if (lifted && !isLong(stroke)) pick(pressed);
    else if (pressed.message) resumeAfterMessage();
    if (lifted && isLong(stroke) && view.placement) finish(stroke, view.placement);
    stroke = undefined;
    show();
  };
  svg.onclick = (event) => {
    if (/** @type {Element} */ (event.target).closest("[data-heal]")) act("heal");
    else if (!event.detail) pick(thingAt(event.target));
  };
}
