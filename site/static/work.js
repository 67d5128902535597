// The one place that decides what goes on the shelf: any session in which the
// reader has made something. It is written there whenever it changes, since a page
// that is being closed may get no time for that.

import { restore, snapshot } from "./memory.js";
import { on, state } from "./player.js";
import { recall, remember } from "./preferences.js";
import { releaseSource, shelve, shelved, unshelve } from "./shelf.js";
import { opened } from "./sources.js";
import { goTo } from "./tabs.js";
import { complain, notify } from "./views/notice.js";

/** @import { Origin } from "./player.js" */
/** @import { Item } from "./shelf.js" */

/** The least time between two writes, in milliseconds. Under chaos a session changes with every frame. */
const rest = 400;

/** The shown session: whether a frame of it has come, the key that it was last written under, and whether that failed. */
let work = { drawn: false, key: /** @type {string | undefined} */ (undefined), warned: false };
/** The session that was left, until the next has been drawn. @type {{item: Item, saved: Promise<boolean>} | undefined} */
let left;
let [resting, changed] = [false, false];

/** The shown session as an item, if it is the reader's work. @returns {Item | undefined} */
function shownItem() {
  const { frame, place } = state;
  const { source } = opened;
  const ownFile = source?.file && !source.served;
  if (!frame || !work.drawn || (frame.saved.untouched && !ownFile)) return;
  const kind = place?.kind ?? (ownFile ? "file" : frame.saved.branches[0].script ? "script" : "run");
  const key = [kind, place?.kind && place.fragment, source?.file && source.key, frame.saved.id].join(" ");
  return { key, kind, when: Date.now(), snapshot: { ...snapshot(frame), playing: false } };
}

/** Says that an item is only in memory, and offers it as a file. @param {Item} item */
export function warnUnsaved(item) {
  const run = async () => (await import("./views/shelf.js")).downloadItem(item);
  notify({ key: "shelf.not-saved" }, { error: true, action: { key: "shelf.download", run } });
}

/** Writes the shown session, if it is the reader's work. */
function keep() {
  const item = shownItem();
  if (!item || item.key === recall("sessionStorage", "removed")) return;
  const saved = shelve(item, work.key);
  work.key = item.key;
  return { item, saved };
}

/** Writes the shown session now, or else once the last write has had its rest. */
export async function keepSoon() {
  changed = resting;
  const [mine, kept] = [work, resting ? undefined : keep()];
  if (!kept) return;
  resting = true;
  setTimeout(() => {
    resting = false;
    if (changed) keepSoon();
  }, rest);
  if ((await kept.saved) || mine.warned) return;
  mine.warned = true;
  warnUnsaved(kept.item);
}

/** Resolves when the shelf has the shown session as it is now. */
export async function keepNow() {
  await keep()?.saved;
}

/** Takes an item off the shelf. If it is the one on the screen, it stays off until it changes. @param {Item} item */
export function remove({ key }) {
  if (key === work.key) remember("sessionStorage", "removed", key);
  return unshelve(key);
}

/** @param {Item} item */
export function putBack(item) {
  if (item.key === work.key) remember("sessionStorage", "removed", null);
  return shelve(item);
}

on("leave", (/** @type {Origin} */ next) => {
  left = keep() ?? left;
  if (state.frame || !next.restored) remember("sessionStorage", "removed", null);
  const key = opened.source?.key;
  if (key && key !== next.source?.key) releaseSource(key);
  work = { drawn: false, key: undefined, warned: false };
});

on("frame", (_, fresh) => {
  if (!fresh.saved) return;
  work.drawn = true;
  // What it grows into takes the place of the item that it was opened from.
  work.key ??= shownItem()?.key;
  if (left && left.item.key !== work.key) {
    const { item, saved } = left;
    notify(
      { key: "shelf.kept" },
      { brief: true, action: { key: "shelf.back", run: () => reopen(item).catch(complain) } },
    );
    saved.then((done) => done || warnUnsaved(item));
  }
  left = undefined;
  keepSoon();
});

// By now it may have been played further.
addEventListener("pagehide", keepNow);
document.addEventListener("visibilitychange", () => document.hidden && keepNow());

/** Shows a session from the shelf, in the lesson or the challenge that it belongs to. @param {Item} item */
export async function reopen({ snapshot: saved }) {
  if (!saved) return;
  await restore(saved);
  await goTo((saved.place?.kind && saved.place.fragment) || "", true);
}

/** Shows the latest session that belongs to an address, and resolves to whether there is one. @param {string} fragment */
export async function resume(fragment) {
  if (state.place?.fragment === fragment) return true;
  const saved = (await shelved()).find(({ snapshot }) => snapshot?.place?.fragment === fragment)?.snapshot;
  if (saved) await restore(saved).catch(complain);
  return state.place?.fragment === fragment;
}
