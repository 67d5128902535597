// A text that the reader is writing. The browser remembers the one being edited,
// and the shelf has it and every one that it has replaced.

import { on, state } from "./player.js";
import { recall, remember } from "./preferences.js";
import { shelve, unshelve } from "./shelf.js";
import { warnUnsaved } from "./work.js";

/** @import { Item } from "./shelf.js" */

/** Where each kind is remembered. A script's draft belongs to the tab's run. */
const places = /** @type {const} */ ({
  "script-draft": ["sessionStorage", "draft"],
  "lesson-draft": ["localStorage", "lesson-draft"],
});

export class Draft {
  /** What the reader has typed, or null. @type {string | null} */
  text;
  /** What replace has put aside, until the next edit. @type {string | null} */
  replaced = null;
  /** Whether the shelf has failed to take it. */
  unsaved = false;
  /** The item that an edit takes the place of. @type {string | undefined} */
  #key;

  /** @param {keyof typeof places} kind */
  constructor(kind) {
    this.kind = kind;
    this.text = recall(places[kind][0], places[kind][1]);
    this.#key = this.#item()?.key;
  }

  /** @returns {Item | undefined} */
  #item() {
    const { kind, text } = this;
    return text?.trim() ? { key: `${kind} ${text}`, kind, when: Date.now(), text } : undefined;
  }

  /** @param {string | null} text */
  #set(text) {
    this.text = text;
    remember(places[this.kind][0], places[this.kind][1], text);
  }

  /** @param {string} text */
  edit(text) {
    // To paste over a text, or to delete most of it, is to begin another.
    if (alike(this.text ?? "", text)) this.replaced = null;
    else this.replace(null);
    this.#set(text);
    this.#shelve();
  }

  async #shelve() {
    const [item, earlier] = [this.#item(), this.#key];
    this.#key = item?.key;
    if (!item) return;
    const saved = await shelve(item, earlier);
    if (!saved && !this.unsaved) warnUnsaved(item);
    this.unsaved = !saved;
  }

  /** Starts from another text, or from none, and leaves this one on the shelf. @param {string | null} text */
  replace(text) {
    if (this.#item()) this.replaced = this.text;
    this.#shelve();
    this.#set(text);
    this.#key = undefined;
  }

  /** Goes on with a text that is on the shelf. @param {string | null} text */
  takeUp(text) {
    this.replace(text);
    [this.#key, this.replaced] = [this.#item()?.key, null];
  }

  /** Takes the text off the shelf, once a run has it. */
  finish() {
    const key = this.#item()?.key;
    if (key) unshelve(key);
    this.#set(null);
    this.#key = undefined;
  }
}

/** Whether an edit leaves at least half of a text as it was, at its start and its end. @param {string} before @param {string} after */
function alike(before, after) {
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (start + end < most && before.at(-1 - end) === after.at(-1 - end)) end++;
  return before.length < 20 || 2 * (start + end) >= before.length;
}

// The editor opens on the run that is shown. Only a reload brings back the same run.
on("leave", (/** @type {import("./player.js").Origin} */ { restored }) => {
  if (!restored || state.frame) new Draft("script-draft").replace(null);
});
