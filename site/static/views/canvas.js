// What the views that paint on a canvas share: its size, and the style sheets' colours and type.

import { refresh } from "../player.js";

const probe = document.body.appendChild(Object.assign(document.createElement("i"), { hidden: true }));
/** @type {Map<string, string>} */
const colours = new Map();

/** The value of a colour's variable, such as "ink", or of the class of a term, such as "term-2". @param {string} name */
export function colour(name) {
  let value = colours.get(name);
  if (!value) {
    const ofTerm = name.startsWith("term-");
    probe.className = ofTerm ? name : "";
    probe.style.color = `var(--${ofTerm ? "term" : name})`;
    value = getComputedStyle(probe).color;
    colours.set(name, value);
  }
  return value;
}

export const typeface = getComputedStyle(probe).fontFamily;

/**
 * Wipes a canvas of some size on the page, and returns a pen that counts in the page's pixels.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 */
export function blankPen(canvas, width, height) {
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(across / width, down / height);
  return pen;
}

function forget() {
  colours.clear();
  refresh();
}
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", forget);
new MutationObserver(forget).observe(document.documentElement, { attributeFilter: ["data-theme"] });
