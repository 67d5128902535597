// The picture of a cluster: nodes, links, clients and the messages between them.

import { $, classes, h, lazily, patch, same, termClass, textWidth, watchSize } from "../dom.js";
import { mayDo, on, onChange, refresh, send, state } from "../player.js";
import { reducedMotion } from "../preferences.js";
import { say, t } from "../words.js";
import { brokenBadge, clientFigure, nodeFigure, roleWords } from "./figures.js";
import { listen } from "./gestures.js";
import { paint, reach } from "./motion.js";
import { complain } from "./notice.js";
import { naturalRadius, place } from "./placement.js";
import { settingsDialog } from "./settings.js";

/** @import { Frame } from "../player.js" */
/** @import { MessageView, NodeView, Scene } from "../types.js" */
/** @import { Flight } from "./motion.js" */
/** @import { Placement, Point } from "./placement.js" */

// Asking the browser anew for each figure would be slow.
let still = reducedMotion.matches;
reducedMotion.onchange = ({ matches }) => {
  still = matches;
  refresh();
};

/** @param {Point} at @param {number} scale */
const moveTo = ({ x, y }, scale) => `translate(${x.toFixed(1)} ${y.toFixed(1)}) scale(${scale.toFixed(2)})`;

/** @param {Point} from @param {Point} to @param {number} share @param {number} [aside] pixels to the right of the way */
function between(from, to, share, aside = 0) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const off = aside / (Math.hypot(dx, dy) || 1);
  return { x: from.x + dx * share - dy * off, y: from.y + dy * share + dx * off };
}

/** The share of a wait that has passed: in coarse steps for a reader who wants no motion. @param {number} now @param {number} start @param {number} end */
function passed(now, start, end) {
  const share = end > start ? Math.min(Math.max((now - start) / (end - start), 0), 1) : 1;
  return still ? Math.min(Math.floor(share * 3) + 0.5, 3) / 3 : share;
}

/** What a node looks like, whenever its timer may end. @param {NodeView} node */
const looks = (node) => ({ ...node, timer: Boolean(node.timer) });

/** How far the captions stand from the edges of the card, as in cluster.css. */
const captionInset = 8;

export class ClusterView {
  width = 0;
  height = 0;
  /** @type {Placement | undefined} With the nodes where they are now, on the way to their places. */
  placement;
  /** @type {import("./gestures.js").Stroke | undefined} */
  stroke;
  drawnAt = 0;
  gliding = 0;
  /** @type {import("./placement.js").Corner[]} */
  corners = [];
  /** @type {{basis: unknown, placement: Placement} | undefined} Where the nodes are heading. */
  target;
  /** @type {Flight[]} */
  flights = [];

  /** @param {HTMLElement} card @param {"scene" | "other"} part */
  constructor(card, part) {
    this.svg = $("svg", card);
    this.canvas = Object.assign(document.createElement("canvas"), { ariaHidden: "true" });
    this.svg.after(this.canvas);
    this.part = part;
    this.main = part === "scene";
    watchSize($(".canvas", card), (width, height) => {
      Object.assign(this, { width, height, placement: undefined });
      this.draw();
    });
    on("picture", () => this.draw());
    const corners = [...card.querySelectorAll(".caption > div")];
    const observer = new ResizeObserver(() => {
      this.corners = corners.map(({ clientWidth, clientHeight }) => ({
        width: clientWidth && clientWidth + captionInset,
        height: clientHeight && clientHeight + captionInset,
      }));
      this.draw();
    });
    for (const corner of corners) observer.observe(corner);
    onChange([], (frame) => {
      card.hidden = !frame[part];
      this.svg.ariaLabel = t("cluster");
      this.svg.classList.toggle("drawable", this.main && mayDo(["partition"]));
      patch(corners[0], !frame.other && brokenBadge(frame.scene));
      patch(corners[1], !frame.other && switches(frame));
    });
    if (this.main) listen(this);
  }

  /** @param {Scene} scene */
  glide(scene) {
    const { width, height, corners } = this;
    const basis = [width, height, corners, scene.order, scene.nodes.map(({ group }) => group), scene.clients?.length];
    if (!this.target || !same(basis, this.target.basis)) {
      this.target = { basis, placement: place(scene, width, height, corners) };
    }
    const target = this.target.placement;
    const pull = still ? 1 : 1 - Math.exp(-Math.min(performance.now() - this.drawnAt, 50) / 80);
    this.drawnAt = performance.now();
    if (this.placement === target) return target;
    cancelAnimationFrame(this.gliding);
    let moving = false;
    const nodes = target.nodes.map((to, i) => {
      const from = this.placement?.nodes[i];
      if (!from || Math.hypot(to.x - from.x, to.y - from.y) < 1) return to;
      moving = true;
      return between(from, to, pull);
    });
    this.svg.toggleAttribute("data-moving", moving);
    if (moving) this.gliding = requestAnimationFrame(() => this.draw());
    this.placement = moving ? { ...target, nodes } : target;
    return this.placement;
  }

  draw() {
    const scene = state.picture?.[this.part];
    if (!scene || !state.picture || !this.width) return;
    const at = this.glide(scene);
    const { now, story } = state.picture;
    const timers = scene.nodes.flatMap(({ timer }, i) =>
      timer ? { ...at.nodes[i], scale: at.radius / naturalRadius, left: 1 - passed(now, timer[0], timer[1]) } : [],
    );
    // Heartbeats lie under the messages that have a label.
    this.flights = (scene.messages ?? [])
      .flatMap((message) => this.flight(scene, message, at, now) ?? [])
      .sort((a, b) => Number(!b.message.label) - Number(!a.message.label));
    // Painting a letter has the browser style the page, so it waits until the other views have drawn.
    queueMicrotask(() => paint(this.canvas, this.width, this.height, timers, this.flights));

    const { stroke } = this;
    const alarmed = (this.main && story.selected?.alarm && story.selected.nodes) || [];
    patch(
      this.svg,
      lazily(h("g"), [at, scene.nodes.map(({ group }) => group), scene.cuts, scene.stalls], () => [
        this.links(scene, at),
        at.walls.map((x) => this.wall(x, at)),
      ]),
      lazily(h("g"), [at, scene.nodes.map(looks), alarmed], () =>
        scene.nodes.map((node, i) => this.node(node, i + 1, at, alarmed.includes(i + 1))),
      ),
      lazily(h("g"), [at, scene.clients], () => scene.clients?.map((_, i) => this.client(scene, i, at))),
      h("g", null, this.handles(scene)),
      stroke && h("line.stroke", { x1: stroke.from.x, y1: stroke.from.y, x2: stroke.to.x, y2: stroke.to.y }),
    );
  }

  /** The event of the topmost message at a point. @param {Point} point */
  messageAt({ x, y }) {
    const hit = (/** @type {Flight} */ f) =>
      Math.abs(f.y - y) <= 14 * f.scale && Math.hypot(f.x - x, f.y - y) <= reach(f.message) * f.scale;
    return this.flights.findLast(hit)?.message.event;
  }

  /** The attributes of something that can be selected. @param {boolean} selected */
  control(selected) {
    return this.main ? { role: "button", tabindex: 0, "aria-pressed": selected } : {};
  }

  /** @param {Scene} scene @param {Placement} at */
  links(scene, { nodes, radius }) {
    const { kind, node, peer } = state.view.selection;
    const ends = (/** @type {Point} */ a, /** @type {Point} */ b) => ({
      x1: a.x.toFixed(),
      y1: a.y.toFixed(),
      x2: b.x.toFixed(),
      y2: b.y.toFixed(),
    });
    const cuts = new Set(scene.cuts?.map(String));
    const wires = nodes.flatMap((a, i) =>
      nodes.slice(i + 1).map((b, k) => {
        const j = i + 1 + k;
        if (nodes.length > 12 || scene.nodes[i].group !== scene.nodes[j].group) return null;
        const selected = this.main && kind === "link" && node === i + 1 && peer === j + 1;
        const severed = cuts.has(`${i + 1},${j + 1}`) && cuts.has(`${j + 1},${i + 1}`);
        const link = `${i + 1}-${j + 1}`;
        return h(
          "g.wire",
          { key: link, "data-link": link, class: classes({ selected, severed }) },
          h("line.reach", ends(a, b)),
          h("line", ends(a, b)),
        );
      }),
    );
    // A route that is out of order ends in a bar, short of its receiver.
    const stubs = /** @type {const} */ (["cuts", "stalls"]).map((fault) =>
      scene[fault]?.slice(0, 72).map(([from, to]) => {
        const [a, b] = [nodes[from - 1], nodes[to - 1]];
        if (!a || !b) return null;
        const start = (radius + 8) / Math.hypot(b.x - a.x, b.y - a.y);
        const [p, q, left, right] = [
          between(a, b, start, 5),
          between(a, b, 0.52, 5),
          between(a, b, 0.52, -1),
          between(a, b, 0.52, 11),
        ];
        return h("g.stub", { class: fault }, h("line.way", ends(p, q)), h("line", ends(left, right)));
      }),
    );
    return [wires, stubs];
  }

  /** @param {number} x @param {Placement} at */
  wall(x, { floor, middle, nodes, zoom }) {
    const room = (/** @type {number} */ y) =>
      Math.min(...nodes.map((node) => Math.hypot(node.x - x, node.y - y)), 90 * zoom);
    const [y] = [middle, 56 * Math.max(zoom, 1), floor - 30 * zoom].sort((a, b) => room(b) - room(a));
    const healable = !state.picture?.other && mayDo(["heal"]);
    const half = healable ? 42 : 24;
    return h(
      "g.wall",
      null,
      h("line", { x1: x, x2: x, y1: 40 * zoom, y2: floor - 8 * zoom }),
      h(
        "g",
        {
          transform: moveTo({ x, y }, zoom),
          ...(healable && { "data-heal": true, role: "button", tabindex: 0 }),
        },
        h("rect", { x: -half, y: -12, width: 2 * half, height: 24, rx: 12 }),
        h("text", { y: 4.5 }, t(healable ? "wall.heal" : "wall")),
      ),
    );
  }

  /** @param {NodeView} node @param {number} id @param {Placement} at @param {boolean} alarm */
  node(node, id, at, alarm) {
    const point = at.nodes[id - 1];
    const { selection } = state.view;
    const selected = this.main && selection.node === id && selection.kind !== "link";
    const marks = { selected, alarm, removed: node.removed, lit: state.highlight.nodes?.includes(node.name) };
    const offset = point.y < at.upper ? -at.radius * 1.25 - 8 * at.zoom : at.radius * 1.25 + 16 * at.zoom;
    const words = roleWords(node);
    const half = (textWidth(`★ ${words}`) * 1.1 * at.zoom) / 2;
    const x = Math.min(Math.max(point.x, half), this.width - half);
    const term = node.role !== "unknown" && t("node.term", { term: node.term });
    return h(
      "g.node",
      {
        class: `${node.role} ${termClass(node.term)} ${node.member ?? ""} ${classes(marks)}`,
        "data-node": id,
        ...this.control(selected),
      },
      h("title", null, [node.name, words, term].filter(Boolean).join(", ")),
      h("g", { transform: moveTo(point, at.radius / naturalRadius) }, nodeFigure(node)),
      (at.radius > 22 || words !== t("role.follower")) &&
        h(
          "text.role",
          { transform: moveTo({ x, y: point.y + offset }, at.zoom) },
          node.role === "leader" ? `★ ${words}` : words,
        ),
    );
  }

  /** @param {Scene} scene @param {number} i @param {Placement} at */
  client(scene, i, at) {
    const client = (scene.clients ?? [])[i];
    const selected = this.main && state.view.selection.kind === "client" && state.view.selection.id === client.name;
    const element = h("g.client", {
      "data-client": client.name,
      class: classes({ waiting: client.waiting, selected, lit: state.highlight.nodes?.includes(client.name) }),
      transform: moveTo(at.clients[i], at.zoom),
      ...this.control(selected),
    });
    const [width, compact] = [at.clientWidth / at.zoom, this.height < 260];
    return lazily(element, [client, width, compact], () => [
      h("title", null, `${client.name} ${client.op} ${say(client.status)}`),
      clientFigure(client, width, compact),
    ]);
  }

  /**
   * Where a message is, if it can be seen.
   * @param {Scene} scene @param {MessageView} message @param {Placement} at @param {number} now @returns {Flight | undefined}
   */
  flight(scene, message, at, now) {
    const end = (/** @type {number} */ id) =>
      id ? at.nodes[id - 1] : at.clients[scene.clients?.findIndex(({ name }) => name === message.client) ?? -1];
    const [from, to] = [end(message.from), end(message.to)];
    const faded = (message.state === "lost" || message.state === "unknown") && now > message.due;
    if (!from || !to || faded) return;
    const along = message.state
      ? message.along
      : message.along + (1 - message.along) * passed(now, message.since, message.due);
    const margin = Math.min((at.radius + 12) / (Math.hypot(to.x - from.x, to.y - from.y) || 1), 0.4);
    const { x, y } = between(from, to, margin + along * (1 - 2 * margin), 7 * at.zoom);
    return { message, x, y, angle: Math.atan2(to.y - from.y, to.x - from.x), scale: Math.min(at.zoom, at.radius / 22) };
  }

  /**
   * Under each message that stands still lies an element, for the keyboard and a screen reader.
   * One that is selected or lit keeps it while it moves, as its ring.
   * @param {Scene} scene
   */
  handles(scene) {
    const { selection } = state.view;
    const chosen = this.main && selection.kind === "message" && selection.event;
    if (state.playing && !chosen && !state.highlight.messages) return null;
    return this.flights.map((flight) => {
      const { event, type, client, ...message } = flight.message;
      const [from, to] = [message.from, message.to].map((id) => scene.nodes[id - 1]?.name ?? client);
      const selected = chosen === event;
      const lit = state.highlight.messages?.some(
        (m) => (m.from ?? from) === from && (m.to ?? to) === to && (m.type ?? type) === type,
      );
      if (state.playing && !selected && !lit) return null;
      return h(
        "circle.message",
        {
          key: event,
          "data-message": event,
          class: classes({ selected, lit }),
          r: reach(flight.message),
          transform: moveTo(flight, flight.scale),
          ...this.control(selected),
        },
        h("title", null, t("why.message", { type, from, to })),
      );
    });
  }
}

/** @param {Frame} frame */
function switches(frame) {
  const chaos = () => send("chaos", { on: !frame.chaos }).catch(complain);
  return [
    mayDo(["set"]) && h("button.small", { id: "settings", onclick: settingsDialog }, t("settings")),
    mayDo(["chaos"]) &&
      h(
        "button.small.switch",
        { id: "chaos", role: "switch", "aria-checked": frame.chaos, title: t("chaos.about"), onclick: chaos },
        t("chaos"),
      ),
  ];
}

new ClusterView($("#cluster"), "scene");
new ClusterView($("#other-cluster"), "other");
onChange([], (frame) => document.documentElement.toggleAttribute("data-compare", Boolean(frame.other)));
