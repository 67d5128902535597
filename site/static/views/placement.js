// Where things go in the picture of a cluster: nodes on a ring, the sides of a
// partition beside each other, clients along the bottom.

/** @import { Scene } from "../types.js" */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{nodes: Point[], clients: Point[], radius: number, zoom: number, middle: number, upper: number, floor: number, walls: number[], clientWidth: number}} Placement */

// A node above the line `upper` has its label on top.

/** The radius at which a node is drawn at its natural size. */
export const naturalRadius = 33;
const mostColumns = 4;

/** @param {number} count @param {Point} centre @param {number} rx @param {number} ry @param {number} turn of the first, from the top */
function ring(count, centre, rx, ry, turn) {
  const angles = Array.from({ length: count }, (_, i) => (2 * Math.PI * i) / count + turn);
  const [xs, ys] = [angles.map(Math.sin), angles.map((angle) => -Math.cos(angle))];
  /** Stretches the values to reach from -1 to 1. @param {number[]} values */
  const fill = (values) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return values.map((value) => (high - low < 0.01 ? 0 : (2 * (value - low)) / (high - low) - 1));
  };
  const [across, down] = [fill(xs), fill(ys)];
  return angles.map((_, i) => ({ x: centre.x + rx * across[i], y: centre.y + ry * down[i] }));
}

/** @typedef {{width: number, height: number}} Corner The room that a caption takes at the top, from its side. */

/**
 * Keeps the nodes clear of the captions, by starting below them if need be.
 * @param {Scene} scene @param {number} width @param {number} height @param {Corner[]} corners left and right
 */
export function place(scene, width, height, corners) {
  const usual = placeBelow(scene, width, height, 0);
  const [across, up] = [Math.max(usual.radius * 1.25, 44 * usual.zoom), labelReach(usual.radius, usual.zoom)];
  const covering = corners.filter((corner, right) =>
    usual.nodes.some(({ x, y }) => (right ? width - x : x) - across < corner.width && y - up < corner.height),
  );
  return covering.length ? placeBelow(scene, width, height, Math.max(...covering.map((c) => c.height))) : usual;
}

/** How far a node's label reaches from its centre, up or down. @param {number} radius @param {number} zoom */
const labelReach = (radius, zoom) => radius * 1.25 + 20 * zoom;

/** @param {Scene} scene @param {number} width @param {number} height @param {number} ceiling @returns {Placement} */
function placeBelow(scene, width, height, ceiling) {
  const zoom = Math.min(Math.max(Math.min(width / 540, height / 400), 0.8), 1.8);
  const clients = scene.clients ?? [];
  const compact = height < 260;
  const floor = scene.nodes.length ? height - (compact ? 32 : 46) * zoom : 0;
  const split = scene.groups > 1 && scene.groups <= mostColumns && scene.nodes.length <= 12;
  const columns = Array.from({ length: split ? scene.groups : 1 }, (_, group) =>
    scene.order.map((id) => id - 1).filter((i) => !split || scene.nodes[i].group === group),
  );
  const weights = columns.map(({ length }) => (length < 3 ? 1 : 1.2 + length / 5));
  const unit = width / weights.reduce((sum, weight) => sum + weight);
  const top = Math.max(ceiling, (compact ? 2 : 6) * zoom);
  let radius = Math.min(naturalRadius * zoom, (floor - ceiling) / 8.5, scene.nodes.length > 6 ? 26 * zoom : Infinity);
  const middle = (floor + top) / 2;
  const ry = (floor - top) / 2 - labelReach(radius, zoom);
  // A low ring is wider, and has no room for a label between two nodes.
  const low = ry < 90;

  /** @type {Point[]} */
  const nodes = [];
  /** @type {number[]} */
  const walls = [];
  let left = 0;
  columns.forEach((members, i) => {
    const room = unit * weights[i];
    const stretch = (members.length === 4 ? 1.1 : 1.45) * (low ? 1.4 : 1);
    const rx = Math.min(room / 2 - radius - 30 * zoom, ry * stretch);
    const turn = members.length === 4 ? -Math.PI / 4 : members.length === 2 && !split ? -Math.PI / 2 : 0;
    const points = ring(members.length, { x: left + room / 2, y: middle }, rx, ry, turn);
    for (const [j, member] of members.entries()) nodes[member] = points[j];
    if (i > 0) walls.push(left);
    left += room;
  });
  for (const [i, a] of nodes.entries()) {
    for (const b of nodes.slice(0, i)) radius = Math.min(radius, Math.hypot(a.x - b.x, a.y - b.y) * 0.36);
  }

  const perRow = Math.max(Math.min(clients.length, nodes.length ? 5 : 4), 1);
  const clientWidth = Math.min(150 * zoom, (width - 12) / perRow - 6);
  const seats = clients.map((_, i) => ({
    x: width / 2 + ((i % perRow) - (perRow - 1) / 2) * (clientWidth + 6),
    y: nodes.length ? (floor + height) / 2 : (70 + Math.floor(i / perRow) * 54) * zoom,
  }));
  return { nodes, clients: seats, radius, zoom, middle, upper: middle - (low ? 1 : radius), floor, walls, clientWidth };
}
