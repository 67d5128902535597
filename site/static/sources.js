// The ways in: files, pasted text, links and the address. A file or a link is
// opened by a worker of its own, so that it can be cancelled, and so that the
// run on the screen stays if it fails.

import { packed } from "./assets.js";
import { h } from "./dom.js";
import { Engine, toWorker } from "./engine.js";
import { adopt, loadScript, on, play, preview, programEngine, seek, select, state } from "./player.js";
import { Refusal } from "./refusal.js";
import { keepSource } from "./shelf.js";
import { closeDialog, openDialog } from "./views/dialog.js";
import { complain, notify, showProgress } from "./views/notice.js";
import { openScript } from "./views/program.js";
import { count, phrase, t } from "./words.js";

/** @import { Frame } from "./player.js" */
/** @import { Opened, Opening, RunChoice } from "./types.js" */

/**
 * A file or a link, and the command that opens it.
 * @typedef {object} Source
 * @property {string} command
 * @property {Opening & {link?: string, run?: number, skip?: string[]}} args
 * @property {Blob} [file] several are joined
 * @property {boolean} [served] whether the file is the site's, and not the reader's own
 * @property {boolean} [text] whether its events have their lines in the file
 * @property {string} [key] in the browser's database
 */

/** What the shown run was opened from, if it came as events, and the runs that are in there. */
export const opened = { source: /** @type {Source | undefined} */ (undefined), runs: /** @type {RunChoice[]} */ ([]) };

on("load", (/** @type {import("./player.js").Origin} */ { source, runs }) =>
  Object.assign(opened, { source, runs: runs ?? [] }),
);

const maxBytes = 1 << 30;
/** @type {Engine | undefined} */
let opening;

/** Returns a new engine that can read a source. @param {Source} [source] */
export const engineFor = (source) => new Engine(toWorker(source?.file ? "full" : "small"));

/**
 * Has an engine read a source.
 * @param {Engine} engine @param {Source} source @param {(share: number) => void} [progress]
 * @param {(frame: Frame) => void} [show] gets previews of a long run
 */
export async function read(engine, { command, args, file }, progress, show) {
  if (file && file.size > maxBytes) throw new Refusal({ message: "", text: { key: "error.huge-file" } });
  const view = show && { ...state.view, selection: {}, chain: 0, logIndex: 0, span: 0 };
  const hear = (/** @type {number | Frame} */ news) => (typeof news === "number" ? progress?.(news) : show?.(news));
  return engine.send(command, { ...args, view }, { file, progress: hear });
}

/** Resolves to whether it opened. @param {Source} source */
async function open(source) {
  opening?.stop();
  const engine = engineFor(source);
  opening = engine;
  const progress = showProgress(phrase("open.reading", { name: source.args.name ?? "" }), () => engine.stop());
  // A tab's own panel would speak of another run.
  const show = (/** @type {Frame} */ frame) =>
    (document.documentElement.dataset.tab ?? "play") === "play" && preview(frame);
  try {
    const picked = source.args.run !== undefined;
    /** @type {Opened} */
    let result = await read(engine, source, progress.update, show);
    if (result.instead) {
      source.args.run = result.instead;
      result = await read(engine, source, progress.update, show);
    }
    const { runs, select: question, problem, script, text, digest } = result;
    const {
      file,
      args: { name = "" },
    } = source;
    if (script && file && programEngine) {
      engine.stop();
      progress.end();
      return await openScript(file, name);
    }
    // The same file gets the same key. A script needs none, since its run has its text.
    const key = file ? `${name} ${file.size} ${digest}` : `link ${Math.random()}`;
    const kept = script ? undefined : source.key ? source : await keepSource({ ...source, key, text });
    await engine.send("catalogue"); // which fails if it has been cancelled meanwhile
    opening = undefined;
    progress.end();
    await adopt(engine, { source: kept, runs, place: script ? { title: [name, name] } : undefined });

    if (script) state.view.span = 0;
    await select(question ?? {});
    if (problem) notify({ key: "open.partly", args: [{ name: "problem", parts: [problem] }] }, { error: true });
    if (opened.runs.length > 1 && !picked) chooseRun();
    return true;
  } catch (error) {
    engine.stop();
    progress.end();
    preview();
    complain(error);
    return false;
  }
}

/** Offers the runs of the file that is open, those that went wrong first. */
export function chooseRun() {
  const { source, runs } = opened;
  if (!source) return;
  const choose = (/** @type {number} */ run) => {
    closeDialog();
    open({ ...source, args: { ...source.args, run } });
  };
  openDialog("open.choose", () =>
    h(
      "div.choices",
      null,
      runs.map(({ number, name, group, events, verdict, standing, quote }) => {
        const shown = number === (source.args.run ?? 0);
        const [title, ...details] = [
          name,
          group && !name.includes(`group ${group}`) && t("open.group", { group }),
          t("open.run", { number: number + 1 }),
          t("open.events", { count: count(events) }),
        ].filter(Boolean);
        return h(
          "button",
          { onclick: () => (shown ? closeDialog() : choose(number)), "aria-current": shown, autofocus: shown },
          h("b", null, title),
          h("span", { class: standing }, t(`verdict.${standing}`)),
          h("small", null, details.join(" · ")),
          standing === "failed" && verdict === "violated" && h("span.violated", null, t("verdict.violated")),
          quote && h("code", null, quote),
        );
      }),
    ),
  );
}

/** Opens a trace or a script, or several traces as one run. @param {File[]} files */
export function openFiles(files) {
  const [{ name }] = files;
  if (files.length === 1 && programEngine && /\.raft$/i.test(name)) return openScript(files[0], name);
  if (files.length === 1) return open({ command: "open", args: { name }, file: files[0] });
  // Among events of one time the order of the files decides, and a drop has none.
  const sorted = files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const parts = sorted.map(({ name, size }) => ({ name, size }));
  const args = { name: parts.map(({ name }) => name).join(" + "), files: parts };
  return open({ command: "open", args, file: new Blob(sorted) });
}

/** @param {Blob} file @param {string} name @param {string[]} [skip] checks */
function openSitesFile(file, name, skip) {
  return open({ command: "open", args: { name, skip }, file, served: true });
}

/** @param {string} link */
function openLink(link) {
  return open({ command: "link", args: { link } });
}

/** @param {string} text a link, a trace or a script */
export function openText(text) {
  const isLink = /^\s*(\S*#run=|https?:\/\/)/.test(text);
  return isLink ? openLink(text.trim()) : openFiles([new File([text], "pasted")]);
}

/** The page's address, without a fragment. */
export const pageAddress = () => location.href.split("#")[0];

/** @param {boolean} [exact] whether it must hold the events @returns {Promise<string>} */
export function shareLink(exact = false) {
  return state.engine.send("export.link", { base: pageAddress(), exact });
}

/** @param {string} path @param {string[]} skip */
async function openServed(path, skip) {
  const address = new URL(path, location.href);
  if (address.origin !== location.origin) throw new Refusal({ message: "", text: { key: "error.origin" } });
  const response = await fetch(address).catch((error) => {
    throw new Refusal({ message: String(error), text: phrase("error.unreachable", { path }) });
  });
  if (!response.ok)
    throw new Refusal({ message: "", text: phrase("error.http", { path, status: String(response.status) }) });
  return openSitesFile(await response.blob(), path, skip);
}

/** @param {URLSearchParams} fields */
async function openScenario(fields) {
  await loadScript({ id: fields.get("scenario") ?? "", setup: fields.getAll("break").map((rule) => ["break", rule]) });
  if (!fields.has("at")) play();
  return true;
}

/** Opens the run that a fragment names, and resolves to whether there was one that opened. @param {string} fragment */
export async function openFragment(fragment) {
  const fields = new URLSearchParams(fragment.slice(1).replaceAll("+", "%2B"));
  const own = state.frame ? undefined : packed?.get("trace");
  try {
    let done = false;
    if (fragment.startsWith("#run=")) done = await openLink(fragment);
    else if (fragment.startsWith("#file=")) done = await openServed(fields.get("file") ?? "", fields.getAll("skip"));
    else if (fragment.startsWith("#scenario=")) done = await openScenario(fields);
    else if (own?.size) done = await openSitesFile(own, "trace");
    if (done) state.place = { ...state.place, fragment };
    const at = fields.get("at");
    if (done && at !== null) {
      if (!/^\d{1,15}$/.test(at) || Number(at) > (state.frame?.events ?? 0)) notify(phrase("error.at", { at }));
      else if (opened.source) await select((await state.engine.send("open.at", { event: Number(at) })).select ?? {});
      else await seek({ event: Number(at) });
    }
    return done;
  } catch (error) {
    complain(error);
    return false;
  }
}
