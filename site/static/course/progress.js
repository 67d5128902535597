// What this browser remembers of the reader's way through the course. Other tabs
// write it too, so it is read anew each time.

import { recall, remember } from "../preferences.js";

/** @typedef {"lesson" | "steps" | "claim" | "challenge"} Kind */

/** What this tab has marked, in case the browser stores nothing. @type {Record<string, string>} */
const own = {};

/** @returns {Record<string, string>} by kind and id, such as "lesson ID" */
const record = () => ({ ...own, ...recall("localStorage", "course") });

/** @param {Kind} kind @param {string} id */
export function done(kind, id) {
  return record()[`${kind} ${id}`];
}

/** @param {Kind} kind @param {string} id @param {string} [how] for a claim, the answer given */
export function markDone(kind, id, how = "done") {
  own[`${kind} ${id}`] = how;
  remember("localStorage", "course", { ...record(), [`${kind} ${id}`]: how });
}

/** Notes a step, counted from 0, that the reader has moved to. A lesson is done once they have moved to each in turn. @param {string} id @param {number} step @param {number} steps */
export function markStep(id, step, steps) {
  if (step > Number(done("steps", id) ?? 0) + 1) return;
  if (step > Number(done("steps", id) ?? 0)) markDone("steps", id, String(step));
  if (step === steps - 1) markDone("lesson", id);
}
