// The picture of a cluster: nodes, links, clients and the messages between them.

import { $, classes, h, lazily, patch, termClass, textWidth, watchSize } from "../dom.js";
import { mayDo, on, onChange, refresh, send, state } from "../player.js";
import { reducedMotion } from "../preferences.js";
import { say, t } from "../words.js";
import {
  brokenBadge,
  clientFigure,
  messageClass,
  messageFigure,
  nodeFigure,
  roleWords,
  timerFigure,
} from "./figures.js";
import { listen } from "./gestures.js";
import { complain } from "./notice.js";
import { naturalRadius, place } from "./placement.js";
import { settingsDialog } from "./settings.js";

/** @import { Frame } from "../player.js" */
/** @import { MessageView, Scene } from "../types.js" */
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

/** @typedef {(MessageView | undefined)[]} Seats A message keeps its place in the list, and with that its element. */

/** @param {Seats} seats @param {MessageView[]} messages @returns {Seats} */
function reseat(seats, messages) {
  const unseated = new Map(messages.map((message) => [message.event, message]));
  const kept = seats.map((old) => {
    const message = old && unseated.get(old.event);
    if (message) unseated.delete(message.event);
    return message;
  });
  const newcomers = unseated.values();
  return [...kept.map((message) => message ?? newcomers.next().value), ...newcomers];
}

/** How far the captions stand from the edges of the card, as in cluster.css. */
const captionInset = 8;

class ClusterView {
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
  /** @type {Seats[]} Heartbeats lie under the messages that have a label. */
  layers = [[], []];

  /** @param {HTMLElement} card @param {"scene" | "other"} part */
  constructor(card, part) {
    this.svg = $("svg", card);
    this.part = part;
    this.main = part === "scene";
    watchSize($(".canvas", card), (width, height) => {
      Object.assign(this, { width, height, placement: undefined });
      this.draw();
    });
    on("frame", (/** @type {Frame} */ frame) => {
      card.hidden = !frame[part];
      this.draw();
    });
    const corners = [...card.querySelectorAll(".caption > div")];
    const observer = new ResizeObserver(() => {
      this.corners = corners.map(({ clientWidth, clientHeight }) => ({
        width: clientWidth && clientWidth + captionInset,
        height: clientHeight && clientHeight + captionInset,
      }));
      this.draw();
    });
    for (const corner of corners) observer.observe(corner);
    onChange([part], (frame) => {
      this.svg.ariaLabel = t("cluster");
      this.svg.classList.toggle("drawable", this.main && mayDo(["partition"]));
      patch(corners[0], !frame.other && brokenBadge(frame.scene));
      patch(corners[1], !frame.other && switches(frame));
    });
    if (!this.main) return;
    listen(
      this.svg,
      () => /** @type {Placement} */ (this.placement),
      (stroke) => {
        this.stroke = stroke;
        this.draw();
      },
    );
  }

  /** @param {Scene} scene */
  glide(scene) {
    const target = place(scene, this.width, this.height, this.corners);
    const pull = still ? 1 : 1 - Math.exp(-Math.min(performance.now() - this.drawnAt, 50) / 80);
    this.drawnAt = performance.now();
    cancelAnimationFrame(this.gliding);
    let moving = false;
    target.nodes = target.nodes.map((to, i) => {
      const from = this.placement?.nodes[i];
      if (!from || Math.hypot(to.x - from.x, to.y - from.y) < 1) return to;
      moving = true;
      return between(from, to, pull);
    });
    this.svg.toggleAttribute("data-moving", moving);
    if (moving) this.gliding = requestAnimationFrame(() => this.draw());
    this.placement = target;
    return target;
  }

  draw() {
    const scene = state.frame?.[this.part];
    if (!scene || !state.frame || !this.width) return;
    const at = this.glide(scene);
    const { now } = state.frame;
    const { stroke } = this;
    const wiring = [at.nodes, scene.nodes.map(({ group }) => group), scene.cuts, scene.stalls];
    this.layers = this.layers.map((seats, i) =>
      reseat(seats, scene.messages?.filter(({ label }) => !label === !i) ?? []),
    );
    patch(
      this.svg,
      lazily(h("g"), wiring, () => this.links(scene, at)),
      h(
        "g",
        null,
        at.walls.map((x) => this.wall(x, at)),
      ),
      h(
        "g",
        null,
        scene.nodes.map((_, i) => this.node(scene, i, at, now)),
      ),
      h(
        "g",
        null,
        scene.clients?.map((_, i) => this.client(scene, i, at)),
      ),
      h(
        "g",
        null,
        this.layers.map((seats) =>
          h(
            "g",
            null,
            seats.map((message) => message && this.message(scene, message, at, now)),
          ),
        ),
      ),
      stroke && h("line.stroke", { x1: stroke.from.x, y1: stroke.from.y, x2: stroke.to.x, y2: stroke.to.y }),
    );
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
    const healable = !state.frame?.other && mayDo(["heal"]);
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

  /** @param {Scene} scene @param {number} i @param {Placement} at @param {number} now */
  node(scene, i, at, now) {
    const [node, point] = [scene.nodes[i], at.nodes[i]];
    const { selection } = state.view;
    const selected = this.main && selection.node === i + 1 && selection.kind !== "link";
    const why = this.main ? state.frame?.story.selected : null;
    const marks = {
      selected,
      removed: node.removed,
      lit: state.highlight.nodes?.includes(node.name),
      alarm: why?.alarm && why.nodes?.includes(i + 1),
    };
    const offset = point.y < at.upper ? -at.radius * 1.25 - 8 * at.zoom : at.radius * 1.25 + 16 * at.zoom;
    const transform = moveTo(point, at.radius / naturalRadius);
    const figure = () => {
      const words = roleWords(node);
      const half = (textWidth(`★ ${words}`) * 1.1 * at.zoom) / 2;
      const x = Math.min(Math.max(point.x, half), this.width - half);
      return [
        h(
          "title",
          null,
          [node.name, words, node.role !== "unknown" && t("node.term", { term: node.term })].filter(Boolean).join(", "),
        ),
        h("g", { transform }, nodeFigure(node)),
        (at.radius > 22 || words !== t("role.follower")) &&
          h(
            "text.role",
            { transform: moveTo({ x, y: point.y + offset }, at.zoom) },
            node.role === "leader" ? `★ ${words}` : words,
          ),
      ];
    };
    return h(
      "g.node",
      {
        class: `${node.role} ${termClass(node.term)} ${node.member ?? ""} ${classes(marks)}`,
        "data-node": i + 1,
        ...this.control(selected),
      },
      lazily(h("g"), [node, transform, offset, this.width], figure),
      node.timer && h("g", { transform }, timerFigure(1 - passed(now, ...node.timer))),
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

  /** @param {Scene} scene @param {MessageView} message @param {Placement} at @param {number} now */
  message(scene, message, at, now) {
    const seat = at.clients[scene.clients?.findIndex(({ name }) => name === message.client) ?? -1];
    const [from, to] = [message.from, message.to].map((id) => (id ? at.nodes[id - 1] : seat));
    const faded = (message.state === "lost" || message.state === "unknown") && now > message.due;
    if (!from || !to || faded) return null;
    const along = message.state
      ? message.along
      : message.along + (1 - message.along) * passed(now, message.since, message.due);
    const margin = Math.min((at.radius + 12) / (Math.hypot(to.x - from.x, to.y - from.y) || 1), 0.4);
    const point = between(from, to, margin + along * (1 - 2 * margin), 7 * at.zoom);
    const [sender, receiver] = [message.from, message.to].map((id) => scene.nodes[id - 1]?.name ?? message.client);
    const selected =
      this.main && state.view.selection.kind === "message" && state.view.selection.event === message.event;
    const lit = state.highlight.messages?.some(
      (m) =>
        (m.from ?? sender) === sender && (m.to ?? receiver) === receiver && (m.type ?? message.type) === message.type,
    );
    const element = h("g.message", {
      "data-message": message.event,
      class: `${messageClass(message)} ${classes({ selected, lit })}`,
      transform: moveTo(point, Math.min(at.zoom, at.radius / 22)),
      ...this.control(selected),
      tabindex: this.main && (state.playing ? -1 : 0),
    });
    const angle = Math.round((Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI);
    return lazily(element, [message.event, message.state, angle], () => [
      h("title", null, t("why.message", { type: message.type, from: sender, to: receiver })),
      messageFigure(message, angle),
    ]);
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
on("frame", (/** @type {Frame} */ frame) =>
  document.documentElement.toggleAttribute("data-compare", Boolean(frame.other)),
);
