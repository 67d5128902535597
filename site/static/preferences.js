// What the browser remembers. Storage may be full or forbidden, as in a frame
// of another site, and the page works without it.

import { servesProgram } from "./remote.js";

/**
 * The same address may serve a program one day and our Raft the next, and a tab keeps their runs apart.
 * @param {"localStorage" | "sessionStorage"} where @param {string} name
 */
const keyOf = (where, name) =>
  `raft-playground.${servesProgram && where === "sessionStorage" ? "program." : ""}${name}`;

/** @param {"localStorage" | "sessionStorage"} where @param {string} name */
export function recall(where, name) {
  try {
    return JSON.parse(window[where].getItem(keyOf(where, name)) ?? "null");
  } catch {
    return null;
  }
}

/** @param {"localStorage" | "sessionStorage"} where @param {string} name @param {unknown} value */
export function remember(where, name, value) {
  try {
    // What a tab showed before must not outlive a session that does not fit.
    if (where === "sessionStorage") window[where].removeItem(keyOf(where, name));
    window[where].setItem(keyOf(where, name), JSON.stringify(value));
  } catch {}
}

const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
/** Whether the tab has come back to the page, by a reload or through its history. */
export const wasReloaded = navigation.type !== "navigate";

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
