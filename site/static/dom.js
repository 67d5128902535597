// Views describe their elements with h, and patch makes the document match. It
// keeps the elements that exist, so a click or the focus survives a frame.
// Text only ever becomes text nodes.

/** @typedef {{tag: string, attributes: Record<string, any>, children: Child[], lazy?: Lazy}} Shape */
/** @typedef {{generation: number, basis: unknown, describe: () => Child}} Lazy */
/** @typedef {Shape | string | number | boolean | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

/** @type {Map<string, {name: string, own: string}>} Each tag that has been used, with its classes taken apart. */
const tags = new Map();

/**
 * Describes an element. The tag may carry classes: "button.primary". An attribute
 * that is false or undefined is left out; `key` tells siblings apart; `on…` is a handler;
 * `paint` is called with the element.
 * @param {string} tag @param {Record<string, any> | null} [attributes] @param {Child[]} children
 * @returns {Shape}
 */
export function h(tag, attributes, ...children) {
  let parts = tags.get(tag);
  if (!parts) {
    const [name, ...names] = tag.split(".");
    parts = { name, own: names.join(" ") };
    tags.set(tag, parts);
  }
  attributes ??= {};
  if (parts.own) attributes.class = attributes.class ? `${parts.own} ${attributes.class}` : parts.own;
  return { tag: parts.name, attributes, children, lazy: undefined };
}

let generation = 0;

/**
 * Gives an element children that are described and drawn only when their basis has changed.
 * @param {Shape} element @param {unknown} basis all that they depend on, short of redrawAll @param {() => Child} describe
 */
export function lazily(element, basis, describe) {
  element.lazy = { generation, basis, describe };
  return element;
}

/** Whether two values of plain data are equal throughout. @param {any} a @param {any} b */
export function same(a, b) {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  if (Array.isArray(a)) {
    if (a.length !== b.length) return false;
    for (let i = 0; i < a.length; i++) if (!same(a[i], b[i])) return false;
    return true;
  }
  for (const name in a) if (!same(a[name], b[name])) return false;
  for (const name in b) if (!(name in a)) return false;
  return true;
}

/** Makes the next patches draw everything, as after a change of language or selection. */
export function redrawAll() {
  generation++;
}

/**
 * A node of the document, and what it was made from.
 * @typedef {object} Drawn
 * @property {ChildNode} node
 * @property {string} tag "" for text
 * @property {string | number} key
 * @property {Shape | string | number} [from]
 */
const svg = "http://www.w3.org/2000/svg";

/**
 * Makes these the children of parent, which has no others. A shape that is the very object drawn last time is passed over.
 * @param {Element & {drawn?: Drawn[]}} parent @param {Child[]} children
 */
export function patch(parent, ...children) {
  const [before, after] = [parent.drawn ?? [], /** @type {Drawn[]} */ ([])];
  /** The first of before that has been neither matched nor set aside. */
  let next = 0;
  /** @type {Drawn[]} Moving a node would take the focus from it, so those in its way are set aside instead. */
  const aside = [];
  /** @param {Child} child @param {number} place among the nested lists, which is the key of a child that has none */
  const visit = (child, place) => {
    if (Array.isArray(child)) {
      for (let i = 0; i < child.length; i++) visit(child[i], place * 1000 - i);
      return;
    }
    if (child === true || (!child && child !== 0)) return;
    const tag = typeof child === "object" ? child.tag : "";
    const key = (typeof child === "object" ? child.attributes.key : undefined) ?? place;
    let found = next;
    while (found < before.length && (before[found].key !== key || before[found].tag !== tag)) found++;
    let drawn = before[found];
    if (drawn) {
      while (next < found) aside.push(before[next++]);
      next++;
    } else {
      const waiting = aside.findIndex((each) => each.key === key && each.tag === tag);
      drawn = waiting < 0 ? { node: create(tag, parent), tag, key } : aside.splice(waiting, 1)[0];
      parent.insertBefore(drawn.node, before[next]?.node ?? null);
    }
    if (drawn.from !== child) update(drawn, child);
    after.push(drawn);
  };
  visit(children, -1);
  for (const { node } of aside) node.remove();
  while (next < before.length) before[next++].node.remove();
  parent.drawn = after;
}

/** @param {string} tag @param {Element} parent @returns {ChildNode} */
function create(tag, parent) {
  if (!tag) return document.createTextNode("");
  return document.createElementNS(tag === "svg" ? svg : parent.namespaceURI, tag);
}

/** @param {Drawn} drawn @param {Shape | string | number} child */
function update(drawn, child) {
  const old = typeof drawn.from === "object" ? drawn.from : undefined;
  drawn.from = child;
  if (typeof child !== "object") {
    drawn.node.nodeValue = String(child);
    return;
  }
  const { attributes, children, lazy } = child;
  const [element, before] = [/** @type {HTMLElement} */ (drawn.node), old?.attributes ?? {}];
  for (const name in before) if (!(name in attributes)) set(element, name, undefined);
  for (const name in attributes) if (attributes[name] !== before[name]) set(element, name, attributes[name]);
  if (!lazy) {
    if (children.length || "drawn" in element) patch(element, children);
  } else if (lazy.generation !== old?.lazy?.generation || !same(lazy.basis, old.lazy.basis)) {
    patch(element, lazy.describe());
  }
}

/** @param {HTMLElement} element @param {string} name @param {any} value */
function set(element, name, value) {
  if (name === "key") return;
  if (name === "paint") value?.(element);
  else if (name === "style") element.style.cssText = value || "";
  // A handler that happened to return false would cancel its event.
  else if (name.startsWith("on"))
    Object.assign(element, { [name]: value ? (/** @type {Event} */ event) => void value(event) : null });
  else if (name === "checked" || name === "selected") Object.assign(element, { [name]: value });
  else if (name === "value" && "value" in element) element.value = value ?? "";
  else if (value === undefined || value === null || (value === false && !name.startsWith("aria-")))
    element.removeAttribute(name);
  else element.setAttribute(name, value);
}

/** Returns an element that the page is known to have. @param {string} selector @param {ParentNode} [within] */
export function $(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** Joins the names whose condition holds. @param {Record<string, unknown>} conditions */
export function classes(conditions) {
  let names = "";
  for (const name in conditions) if (conditions[name]) names += names ? ` ${name}` : name;
  return names;
}

/** The class that gives an element the colour of a term. @param {number} term */
export function termClass(term) {
  return `term-${term && ((term - 1) % 8) + 1}`;
}

/** Guesses the pixels of a label in type of 12px, without asking for a layout. @param {string} text */
export function textWidth(text) {
  return [...text].reduce((sum, letter) => sum + (letter > "\u2e80" ? 12 : 6.6), 0);
}

/** Calls back with an element's size, now and when it changes. @param {Element} element @param {(width: number, height: number) => void} resized */
export function watchSize(element, resized) {
  new ResizeObserver(
    ([{ contentRect }]) => contentRect.width && resized(contentRect.width, contentRect.height),
  ).observe(element);
}

/** @type {Record<string, string>} */
const icons = {
  play: "M5 3l9 5-9 5z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  back: "M12 4L6 8l6 4zM3.5 4h1.6v8H3.5z",
  forward: "M4 4l6 4-6 4zM10.9 4h1.6v8h-1.6z",
  previous: "M8 4L2 8l6 4zM14 4L8 8l6 4z",
  next: "M2 4l6 4-6 4zM8 4l6 4-6 4z",
  theme: "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM8 3v10A5 5 0 018 3z",
};

/** @param {string} name */
export function icon(name) {
  return h(
    "svg.icon",
    { viewBox: "0 0 16 16", "aria-hidden": true },
    h("path", { d: icons[name], "fill-rule": "evenodd" }),
  );
}
