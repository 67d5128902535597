// Keeps the session, so that neither a reload nor a crash of the worker loses it.
// Recipes go in the tab's own storage, and an opened file in the browser's database.
// For the session of a user's program, see views/program.js.

import { Engine } from "./engine.js";
import { adopt, loadFresh, on, play, programEngine, state } from "./player.js";
import { recall, remember } from "./preferences.js";
import { discard, takeDown } from "./shelf.js";
import { opened, read } from "./sources.js";
import { shareDialog } from "./views/export.js";
import { notify } from "./views/notice.js";

/** @import { Frame } from "./player.js" */
/** @import { Source } from "./sources.js" */

on("load", (/** @type {{source?: Source}} */ { source }) => {
  if (opened.source?.key && source !== opened.source) discard(opened.source.key);
  opened.source = source;
  if (!source) opened.runs = [];
});

/** @param {Frame} frame */
function snapshot({ saved, at, now, end, chaos }) {
  const { playing, speed, view } = state;
  const session = { ...saved, at, now, end, chaos };
  return {
    fragment: location.hash,
    session,
    sourceKey: opened.source?.key,
    runs: opened.runs,
    playing,
    speed,
    span: view.span,
  };
}

addEventListener("pagehide", () => {
  const { frame } = state;
  if (frame) remember("sessionStorage", "session", frame.saved.program ? null : snapshot(frame));
});

/** Resolves to whether it came back. @param {ReturnType<typeof snapshot> | null | undefined} saved */
async function restore(saved) {
  if (!saved) return false;
  const engine = state.frame || programEngine ? new Engine() : state.engine;
  try {
    const source = opened.source ?? (saved.sourceKey ? await takeDown(saved.sourceKey) : undefined);
    if (source) await read(engine, source);
    await engine.send("restore", saved.session);
    [opened.source, opened.runs] = [source, saved.runs];
    await adopt(engine, { source });
  } catch {
    return false;
  }
  [state.speed, state.view.span] = [saved.speed, saved.span];
  if (saved.playing) play();
  return true;
}

/** Brings back what this tab showed before it was reloaded. */
export function restoreAfterReload() {
  const saved = recall("sessionStorage", "session");
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return restore(saved?.fragment === location.hash && navigation.type !== "navigate" ? saved : null);
}

on("death", async () => {
  if (state.engine === programEngine) return;
  const saved = state.frame && snapshot(state.frame);
  if (await restore(saved && { ...saved, playing: false })) {
    notify({ key: "notice.recovered" }, { action: { key: "share", run: shareDialog } });
  } else {
    state.engine = new Engine();
    await loadFresh();
  }
});
