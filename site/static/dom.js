// Views describe their elements with h, and patch makes the document match. It
// keeps the elements that exist, so a click or the focus survives a frame.
// Text only ever becomes text nodes.

/** @typedef {{tag: string, attributes: Record<string, any>, children: Child[], lazy?: Lazy}} Shape */
/** @typedef {{basis: string, describe: () => Child}} Lazy */
/** @typedef {Shape | string | number | boolean | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

/**
 * Describes an element. The tag may carry classes: "button.primary". An attribute
 * that is false or undefined is left out; `key` tells siblings apart; `on…` is a handler.
 * @param {string} tag @param {Record<string, any> | null} [attributes] @param {Child[]} children
 * @returns {Shape}
 */
export function h(tag, attributes, ...children) {
  const dot = tag.indexOf(".");
  attributes ??= {};
  if (dot < 0) return { tag, attributes, children };
  const own = tag.slice(dot + 1).replaceAll(".", " ");
  attributes.class = attributes.class ? `${own} ${attributes.class}` : own;
  return { tag: tag.slice(0, dot), attributes, children };
}

let generation = 0;

/**
 * Gives an element children that are described and drawn only when their basis has changed.
 * @param {Shape} element @param {unknown} basis all that they depend on, short of redrawAll @param {() => Child} describe
 */
export function lazily(element, basis, describe) {
  element.lazy = { basis: `${generation} ${JSON.stringify(basis)}`, describe };
  return element;
}

/** Makes the next patches draw everything, as after a change of language or selection. */
export function redrawAll() {
  generation++;
}

/** @typedef {ChildNode & {drawnKey?: string, drawn?: Shape | string | number}} Drawn A node, with what it was made from. */
const svg = "http://www.w3.org/2000/svg";

/**
 * Makes these the children of parent. A shape that is the very object drawn last time is passed over.
 * @param {Element} parent @param {Child[]} children
 */
export function patch(parent, ...children) {
  /** @type {Drawn | null} The first node that has not been matched. */
  let next = parent.firstChild;
  /** @param {Child} child @param {string} place */
  const visit = (child, place) => {
    if (Array.isArray(child)) {
      for (let i = 0; i < child.length; i++) visit(child[i], `${place}.${i}`);
    } else if (child !== true && (child || child === 0)) {
      const key = typeof child === "object" ? `${child.tag} ${child.attributes.key ?? place}` : place;
      let node = next;
      while (node && node.drawnKey !== key) node = node.nextSibling;
      // Moving a node would take the focus from it, so those in its way go to the end.
      while (node && next && next !== node) {
        /** @type {Drawn} */
        const skipped = next;
        next = skipped.nextSibling;
        parent.append(skipped);
      }
      if (node) next = node.nextSibling;
      else node = parent.insertBefore(create(child, parent), next);
      node.drawnKey = key;
      if (node.drawn !== child) update(node, child);
    }
  };
  visit(children, "");
  while (next) {
    /** @type {Drawn} */
    const stray = next;
    next = stray.nextSibling;
    stray.remove();
  }
}

/** @param {Shape | string | number} child @param {Element} parent @returns {Drawn} */
function create(child, parent) {
  if (typeof child !== "object") return document.createTextNode("");
  return document.createElementNS(child.tag === "svg" ? svg : parent.namespaceURI, child.tag);
}

/** @param {Drawn} node @param {Shape | string | number} child */
function update(node, child) {
  const drawn = typeof node.drawn === "object" ? node.drawn : undefined;
  const before = drawn?.attributes ?? {};
  node.drawn = child;
  if (typeof child !== "object") {
    node.nodeValue = String(child);
    return;
  }
  const { attributes, children, lazy } = child;
  const element = /** @type {HTMLElement} */ (node);
  for (const name in before) if (!(name in attributes)) set(element, name, undefined);
  for (const name in attributes) if (attributes[name] !== before[name]) set(element, name, attributes[name]);
  if (lazy) {
    if (lazy.basis !== drawn?.lazy?.basis) patch(element, lazy.describe());
  } else if (children.length || element.firstChild) patch(element, children);
}

/** @param {HTMLElement} element @param {string} name @param {any} value */
function set(element, name, value) {
  if (name === "key") return;
  if (name === "style") element.style.cssText = value || "";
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
