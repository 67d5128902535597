// The space-time diagram, which is also the scrubber: a lane for each node,
// time from left to right, a line for each message.

import { $, h, lazily, patch, termClass, textWidth, watchSize } from "../dom.js";
import { defaultSpan, onChange, panDiagram, refresh, seek, state } from "../player.js";
import { milliseconds, say, t } from "../words.js";
import { hideTooltip, showTooltip } from "./tooltip.js";
import { messageStrokes, paintPlain, paths, records } from "./traffic.js";

/** @import { Frame } from "../player.js" */
/** @import { Diagram, Mark } from "../types.js" */

const box = $("#diagram");
patch(
  box,
  h("div.lanes", { "aria-hidden": true }),
  h(
    "div.plot",
    { role: "slider", tabindex: 0, "aria-valuemin": 0 },
    h("canvas", { "aria-hidden": true }),
    h("svg", { "aria-hidden": true }),
    h("div.ahead"),
    h("div.beyond"),
    h("div.playhead"),
  ),
);
const [names, plot, svg] = [".lanes", ".plot", "svg"].map((selector) => $(selector, box));
const canvas = /** @type {HTMLCanvasElement} */ ($("canvas", box));
const roles = ["follower", "pre-candidate", "candidate", "leader", "down", "operation"];
/** Marks that lack room for their names give way in this order. */
const precedence = ["violation", "part", "leader", "fault", "note", "action", "commit"];
/** The sizes of the diagram. Those of its margins and letters grow with the page's type, by unit. */
let [height, unit, topMargin, bottomMargin] = [0, 1, 0, 0];

/** Multiplies the time that the diagram covers; 0 goes between the whole run and the usual view. @param {number} factor */
export function zoom(factor) {
  const { frame, view } = state;
  const span = Math.round((frame?.diagram.span ?? defaultSpan) * factor);
  if (!factor) view.span = view.span ? 0 : defaultSpan;
  else view.span = Math.min(Math.max(span, 2000), Math.max(2 * (frame?.end ?? 0), 4 * defaultSpan));
  refresh();
}

/** @param {number[][]} all @param {(lane: number) => number} y */
function bars(all, y) {
  return paths(
    all.map(([lane, left, right, role, term]) => [
      `bar ${roles[role]} ${termClass(term)}`,
      `M${left} ${y(lane)}H${Math.max(right, left + 1)}`,
    ]),
  );
}

/** @param {number[][]} all @param {(lane: number) => number} y */
function messages(all, y) {
  return paths(all.flatMap((message) => messageStrokes(message, y)));
}

/** @param {Diagram} diagram @param {boolean} timed */
function ruler({ ticks, step }, timed) {
  return records(ticks, 2).map(([time, x]) => {
    const label = !timed ? `#${time / 1000}` : step >= 1e6 ? `${time / 1e6} s` : milliseconds(time, 1);
    return [
      h("line.tick", { x1: x, x2: x, y1: 1, y2: height - bottomMargin }),
      x < state.view.width - 50 * unit && h("text.tick", { x: x + 4, y: 9 * unit }, label),
    ];
  });
}

/** A tick for each mark, and a name for those that have room. @param {Diagram} diagram */
function milestones({ marks }) {
  /** @type {[number, number][]} */
  const taken = [];
  const base = height - bottomMargin;
  const sorted = (marks ?? []).toSorted((a, b) => precedence.indexOf(a.kind) - precedence.indexOf(b.kind));
  const look = (/** @type {Mark} */ { kind, term }) => `mark ${kind} ${term ? termClass(term) : ""}`;
  const names = sorted.flatMap((mark) => {
    if (!mark.text) return [];
    const label = (mark.kind === "violation" ? "✗ " : "") + say(mark.text);
    const width = textWidth(label) * 1.08 * unit;
    const left = Math.max(Math.min(mark.x - width / 2, state.view.width - width), 0);
    if (taken.some(([start, end]) => left < end + 12 && left + width > start - 12)) return [];
    taken.push([left, left + width]);
    return h("text", { class: look(mark), "data-event": mark.event, x: left + width / 2, y: height - 3 }, label);
  });
  const tall = (/** @type {Mark} */ { kind }) => kind === "violation" || kind === "part";
  return [
    paths(sorted.map((mark) => [look(mark), `M${mark.x} ${tall(mark) ? topMargin - 2 : base - 1}V${base + 4}`])),
    names,
  ];
}

/** @type {import("./tooltip.js").Drawing | undefined} */
let drawing;

/** The pixels from one of so many lanes to the next. @param {number} lanes */
const pitchOf = (lanes) => (height - topMargin - bottomMargin) / Math.max(lanes, 1);

/** @param {string[]} lanes @param {number} pitch @param {(lane: number) => number} y */
function laneNames(lanes, pitch, y) {
  const [every, size] = [Math.ceil(9 / pitch), Math.min(12 * unit, Math.max(pitch, 9))];
  return lanes.map(
    (name, i) => i % every === 0 && h("span", { style: `top:${y(i)}px;font-size:${size}px` }, name || t("clients")),
  );
}

/** @param {Frame} frame */
function draw({ diagram, run }) {
  const lanes = diagram.lanes ?? [];
  const strips = diagram.traffic?.filter((strip) => strip !== null) ?? [];
  const pitch = pitchOf(lanes.length);
  const y = (/** @type {number} */ lane) => Math.round(2 * (topMargin + (lane + 0.5) * pitch)) / 2;
  // A tooltip would stay behind when the diagram turns over.
  if (diagram.from !== drawing?.diagram.from || diagram.span !== drawing.diagram.span) hideTooltip();
  drawing = { diagram, strips, y, base: height - bottomMargin };
  const chain = records(diagram.chain, 2);
  const unusual = paintPlain(canvas, state.view.width, height, strips, y);
  plot.classList.toggle("lighting", chain.length > 0);
  patch(
    names,
    lazily(h("div"), lanes, () => laneNames(lanes, pitch, y)),
  );
  patch(
    svg,
    records(diagram.cuts, 2).map(([left, right]) =>
      h("rect.cut", {
        x: left,
        y: topMargin - 2,
        width: Math.max(right - left, 1),
        height: height - topMargin - bottomMargin + 2,
      }),
    ),
    lazily(h("g"), diagram.ticks, () => ruler(diagram, run.timed)),
    h(
      "g.traffic",
      null,
      paths(lanes.map((_, i) => ["lane", `M0 ${y(i)}H${state.view.width}`])),
      h(
        "g",
        null,
        bars(
          [diagram, ...strips].flatMap((part) => records(part.bars, 5)),
          y,
        ),
      ),
      h("g", null, messages([...unusual, ...(diagram.held ?? [])], y)),
    ),
    chain.length > 0 && h("polyline.chain", { points: chain.map(([lane, x]) => `${x},${y(lane)}`).join(" ") }),
    paths(chain.map(([lane, x]) => ["cause", `M${x} ${y(lane)}h0`])),
    lazily(h("g"), diagram.marks, () => milestones(diagram)),
    diagram.dense && h("text.dense", { x: state.view.width - 4, y: 9 * unit }, t("mark.dense")),
  );
}

onChange(["diagram"], draw);
onChange(
  [],
  ({ diagram }) => {
    plot.ariaLabel = t("timeline");
    plot.style.setProperty("--bar", `${Math.min(pitchOf(diagram.lanes?.length ?? 0) * 0.45, 8 * unit)}px`);
  },
  ({ diagram }) => diagram.lanes?.length,
);

const [playhead, ahead, beyond] = [".playhead", ".ahead", ".beyond"].map((selector) => $(selector, plot));
onChange(["now"], ({ now, end, at, events, diagram }) => {
  const shift = (/** @type {number} */ time) =>
    `translateX(${Math.max(((time - diagram.from) / diagram.span) * state.view.width, -10).toFixed(1)}px)`;
  playhead.style.transform = ahead.style.transform = shift(now);
  beyond.style.transform = shift(end);
  [plot.ariaValueNow, plot.ariaValueMax] = [String(at), String(events)];
});

watchSize(plot, (newWidth, newHeight) => {
  unit = Number.parseFloat(getComputedStyle(plot).fontSize) / 14;
  [state.view.width, height, topMargin, bottomMargin] = [Math.round(newWidth), newHeight, 14 * unit, 19 * unit];
  state.view.tickSpacing = Math.round(Math.min(110 * unit, newWidth / 5));
  refresh();
});

/** @type {number | undefined} Where the pointer wants to be, while an earlier seek is under way. */
let wanted;
/** @type {Diagram | undefined} The diagram as it was when the pointer went down. */
let grabbed;

/** @param {PointerEvent} event */
async function scrub({ clientX }) {
  if (!grabbed) return;
  const idle = wanted === undefined;
  wanted = Math.round(grabbed.from + ((clientX - plot.getBoundingClientRect().left) / state.view.width) * grabbed.span);
  if (!idle) return;
  for (let time = Number.NaN; time !== wanted; ) {
    time = wanted;
    await seek({ time }).catch(() => {});
  }
  wanted = undefined;
}

const point = (/** @type {PointerEvent} */ event) => drawing && showTooltip(event, plot, drawing, roles);

plot.onpointerdown = (event) => {
  point(event);
  const mark = /** @type {Element} */ (event.target).closest("[data-event]");
  if (mark) return seek({ event: Number(mark.getAttribute("data-event")), settle: true });
  grabbed = state.frame?.diagram;
  plot.setPointerCapture(event.pointerId);
  return scrub(event);
};
plot.onpointermove = (event) => {
  point(event);
  return scrub(event);
};
// A finger covers what it points at, so its tooltip stays until the next touch.
plot.onpointerleave = ({ pointerType }) => pointerType === "touch" || hideTooltip();
addEventListener("pointerdown", hideTooltip, { capture: true });
addEventListener("scroll", hideTooltip);
plot.onlostpointercapture = () => {
  grabbed = undefined;
};
plot.addEventListener(
  "wheel",
  (event) => {
    const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    // Where the page itself scrolls, the wheel is the page's.
    if (!sideways && !event.ctrlKey && document.documentElement.scrollHeight > innerHeight) return;
    event.preventDefault();
    if (sideways) panDiagram(event.deltaX / state.view.width);
    else zoom(Math.exp(Math.sign(event.deltaY) * 0.15));
  },
  { passive: false },
);
