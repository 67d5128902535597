// Takes snapshots of the session and brings them back, so that neither a reload
// nor a crash of the worker loses it. A snapshot has recipes, and the key of the
// file that was opened. For the session of a user's program, see views/program.js.

import { Engine } from "./engine.js";
import { adopt, loadFresh, on, play, programEngine, select, state } from "./player.js";
import { recall, remember, wasReloaded } from "./preferences.js";
import { keptSource } from "./shelf.js";
import { engineFor, opened, read } from "./sources.js";
import { shareDialog } from "./views/export.js";
import { notify, showProgress } from "./views/notice.js";
import { phrase } from "./words.js";

/** @import { Frame } from "./player.js" */
/** @typedef {ReturnType<typeof snapshot>} Snapshot */

/** @param {Frame} frame */
export function snapshot({ saved, at, now, end, chaos }) {
  const { playing, speed, view, place } = state;
  const { source, runs } = opened;
  return {
    session: { ...saved, at, now, end, chaos },
    sourceKey: source?.key,
    /** Of a file, which may hold several runs. */
    opening: source?.file && { ...source.args, size: source.file.size },
    runs,
    place,
    playing,
    speed,
    span: view.span,
    selection: view.selection,
  };
}

addEventListener("pagehide", () => {
  const { frame } = state;
  if (!frame) return;
  remember("sessionStorage", "session", frame.saved.program ? null : { ...snapshot(frame), fragment: location.hash });
});

/** Shows a session again. If that fails, the one on the screen stays. @param {Snapshot} saved */
export async function restore(saved) {
  const { sourceKey, opening, session, runs, place } = saved;
  const kept = sourceKey === opened.source?.key ? opened.source : await keptSource(sourceKey ?? "");
  const source = kept && { ...kept, args: opening ?? kept.args };
  const engine =
    (session.program && programEngine) ||
    (state.frame || programEngine || source?.file ? engineFor(source) : state.engine);
  const giveUp = () => engine !== state.engine && engine !== programEngine && engine.stop();
  const progress =
    source?.file && state.frame && showProgress(phrase("open.reading", { name: source.args.name ?? "" }), giveUp);
  try {
    if (source) await read(engine, source, progress?.update);
    await engine.send("restore", session);
  } catch (error) {
    giveUp();
    throw error;
  } finally {
    progress?.end();
  }
  await adopt(engine, { source, runs, place, restored: true });
  [state.speed, state.view.span] = [saved.speed, saved.span];
  await select(saved.selection ?? {});
  if (saved.playing) play();
}

/** Resolves to whether it came back. @param {Snapshot | undefined} saved */
async function tryToRestore(saved) {
  return (
    Boolean(saved) &&
    restore(/** @type {Snapshot} */ (saved)).then(
      () => true,
      () => false,
    )
  );
}

/** Brings back what this tab showed before it was reloaded. */
export function restoreAfterReload() {
  const saved = recall("sessionStorage", "session");
  return tryToRestore(saved?.fragment === location.hash && wasReloaded ? saved : undefined);
}

on("death", async () => {
  if (state.engine === programEngine) return;
  if (await tryToRestore(state.frame && { ...snapshot(state.frame), playing: false, selection: {} })) {
    notify({ key: "notice.recovered" }, { action: { key: "share", run: shareDialog } });
  } else {
    state.engine = new Engine();
    await loadFresh();
  }
});
