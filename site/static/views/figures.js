// The things in the picture of a cluster, each drawn around its own origin.

import { h } from "../dom.js";
import { say, t } from "../words.js";
import { naturalRadius } from "./placement.js";

/** @import { ClientView, NodeView } from "../types.js" */

/** @param {string} text @param {number} most */
const clip = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** Says which rules a run has switched off, if any. @param {import("../types.js").Scene} scene */
export function brokenBadge({ broken }) {
  return broken && h("span.broken", null, t("broken", { rules: broken.join(", ") }));
}

/** What a node is doing, in a word or two. @param {NodeView} node */
export function roleWords(node) {
  const idle = node.member && node.role === "follower";
  const role = idle ? node.member : node.role;
  if (node.wiped) return t("role.wiped");
  const extras = [
    node.removed && t("node.removed"),
    node.paused && t("node.paused"),
    node.stuck && t("node.stuck"),
    node.clock && t("node.clock", { rate: node.clock }),
  ];
  return [!(idle && node.removed) && t(`role.${role}`), ...extras].filter(Boolean).join(" · ");
}

/** @param {NodeView} node */
export function nodeFigure(node) {
  const r = naturalRadius;
  const votes = node.votes ?? [];
  const gap = Math.min(8.5, 40 / votes.length);
  const name = clip(node.label, 10);
  return [
    h("circle.halo", { r: r + 11 }),
    node.timer && h("circle.track", { r: r + 5 }),
    h("circle.disc", { r }),
    node.removed && h("line.strike", { x1: -r * 0.9, y1: r * 0.9, x2: r * 0.9, y2: -r * 0.9 }),
    h(
      "text.name",
      { y: votes.length ? -5 : node.role === "unknown" ? 7 : -1, "font-size": Math.min(21, 96 / name.length) },
      name,
    ),
    node.role !== "unknown" && h("text.term", { y: votes.length ? 10 : 16 }, t("node.term", { term: node.term })),
    votes.map((granted, i) =>
      h("circle.vote", {
        class: granted && "granted",
        cx: (i - (votes.length - 1) / 2) * gap,
        cy: 19.5,
        r: gap * 0.36,
      }),
    ),
  ];
}

/** @param {ClientView} client @param {number} width @param {boolean} compact */
export function clientFigure(client, width, compact) {
  const [first, second] = [
    `${/^\d+$/.test(client.name) ? t("client.numbered", { name: client.name }) : client.name}  ${client.op}`,
    say(client.status),
  ].map((line) => clip(line, Math.floor(width / 6.6)));
  const height = compact ? 22 : 36;
  return [
    h("rect", { x: -width / 2, y: -height / 2, width, height, rx: 7 }),
    h("text.name", { y: compact ? 4 : -3 }, first),
    !compact && h("text.status", { y: 12 }, second),
  ];
}
