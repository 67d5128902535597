// The state of the page, and the loop that asks for frames: one at a time.

import { redrawAll } from "./dom.js";
import { Engine } from "./engine.js";
import { throughRecordings } from "./handover.js";
import { servesProgram, toServer } from "./remote.js";
import { isHeld } from "./views/loading.js";
import { complain, notify } from "./views/notice.js";
import { count, phrase } from "./words.js";

/** @import { Catalogue, Diagram, Frame as FreshFrame, Played, ScriptRequest, Selection, View } from "./types.js" */
/** @import { Extras } from "./engine.js" */

/**
 * A frame with the parts that it left out filled in from the frames before.
 * @typedef {FreshFrame & Required<Pick<FreshFrame, "saved" | "run" | "scene" | "story" | "diagram" | "offers">>} Frame
 */

/**
 * What to point at. A field that is left out of an entry or a message matches any.
 * @typedef {object} Highlight
 * @property {string[]} [nodes] names of nodes or clients
 * @property {{node?: string, index?: number}[]} [entries]
 * @property {{node?: string}[]} [states] state machines
 * @property {{from?: string, to?: string, type?: string}[]} [messages]
 * @property {string[]} [checks]
 * @property {number} [columns] how many places of the logs to show unfolded, even if they get narrow
 */

/**
 * What Share gives in place of the run.
 * @typedef {object} Shared
 * @property {string} fragment of the link
 * @property {string} about the key of a sentence that says what the link opens
 * @property {() => import("./dom.js").Child} [more] for the dialog
 */

/**
 * What a run belongs to: the address that opened it, or a lesson or a challenge.
 * @typedef {{fragment?: string, kind?: "lesson" | "attempt", title?: [string, string]}} Place
 */

/**
 * Where a run comes from.
 * @typedef {object} Origin
 * @property {import("./sources.js").Source} [source] if it came as events
 * @property {import("./types.js").RunChoice[] | null} [runs] those that are in the source
 * @property {Place} [place]
 * @property {boolean} [restored] whether it was shown before
 */

export const defaultSpan = 600_000;
export const defaultSpeed = 1 / 25;

/** The session of the user's program, if the server runs one. It lasts as long as the page. */
export const programEngine = servesProgram ? new Engine(toServer) : undefined;

export const state = {
  engine: programEngine ?? new Engine(throughRecordings(() => refresh())),
  /** @type {Frame | undefined} The latest frame, with every part filled in. */
  frame: undefined,
  /** @type {Frame | undefined} What the views draw: that frame, or else a preview of a file that is being opened. */
  picture: undefined,
  /** @type {Catalogue} */
  catalogue: { checks: [], rules: [] },
  /** @type {View} */
  view: { selection: {}, columns: 8, logIndex: 0, width: 900, tickSpacing: 110, span: defaultSpan, chain: 0 },
  playing: false,
  /** Simulated time per real time. */
  speed: defaultSpeed,
  /** @type {Highlight} */
  highlight: {},
  /** @type {((words: string[]) => boolean) | null} */
  allowed: null,
  /** @type {(() => Shared | undefined) | null} */
  shared: null,
  /** @type {Place | undefined} */
  place: undefined,
};

/** @typedef {"picture" | "frame" | "language" | "action" | "leave" | "load" | "death"} Topic */
/** @type {Record<Topic, Set<(...args: any[]) => void>>} */
const listeners = {
  picture: new Set(),
  frame: new Set(),
  language: new Set(),
  action: new Set(),
  leave: new Set(),
  load: new Set(),
  death: new Set(),
};

/** Returns the function that stops listening. @param {Topic} topic @param {(...args: any[]) => void} listener */
export function on(topic, listener) {
  listeners[topic].add(listener);
  return () => void listeners[topic].delete(listener);
}

/** @param {Topic} topic @param {unknown[]} args */
export function emit(topic, ...args) {
  for (const listener of [...listeners[topic]]) listener(...args);
}

/**
 * Draws a view whenever the page's own state is new, or one of the parts of a frame that it names.
 * @param {(keyof Frame)[]} parts @param {(frame: Frame) => void} draw
 * @param {(frame: Frame) => unknown} [detail] a string, a number or the like from another part, whose change counts too
 */
export function onChange(parts, draw, detail) {
  /** @type {unknown} */
  let drawn;
  on("picture", (frame, fresh) => {
    const before = drawn;
    drawn = detail?.(frame);
    if (fresh.all || drawn !== before || parts.some((part) => part in fresh)) draw(frame);
  });
}

let ready = false;
let busy = false;
/** Whether a frame is wanted, and whether the page's own state has changed, so that all of it must be drawn. */
let [wanted, stale] = [false, false];
let previewing = false;
let lastTick = 0;
let pan = 0;
/** @type {{event: number, done: (reached: boolean) => void} | undefined} */
let goal;
/** @type {(() => void)[]} */
let waiting = [];

/** Has everything drawn again, and resolves when it is. @returns {Promise<void>} */
export function refresh() {
  stale = true;
  return catchUp();
}

/** Has what changed in the session drawn, and resolves when it is. @returns {Promise<void>} */
function catchUp() {
  wanted = true;
  const drawn = new Promise((resolve) => waiting.push(() => resolve(undefined)));
  if (!state.playing) nextFrame();
  return drawn;
}

/** @param {number} time */
function tick(time) {
  requestAnimationFrame(tick);
  const playing = state.playing && !previewing;
  if (!playing) lastTick = time;
  if (busy && isHeld()) drawAhead();
  if (busy || !(playing || wanted || stale)) return;
  // A tab that was hidden, or a slow frame, must not make the run leap.
  const elapsed = Math.min(time - lastTick, 100);
  lastTick = time;
  nextFrame(playing ? Math.max(1, Math.round(elapsed * 1000 * state.speed)) : 0);
}
requestAnimationFrame(tick);

let drawnAhead = "";

/** While a frame waits for the engine to load, this shows what the reader has pressed or selected. */
function drawAhead() {
  const asked = `${state.playing} ${waiting.length}`;
  if (!state.frame || asked === drawnAhead) return;
  drawnAhead = asked;
  if (!previewing) draw(state.frame, { all: true });
  emit("frame", state.frame, { all: true });
}

/** Plays on for some microseconds, and draws the result. @param {number} [advance] */
export async function nextFrame(advance = 0) {
  if (busy || !ready) return;
  const { engine } = state;
  const [all, answered, aim] = [stale, waiting, goal];
  const view = { ...state.view, columns: Math.max(state.view.columns, state.highlight.columns ?? 0) };
  const request = { advance, until: goal?.event, pan, view };
  [busy, wanted, stale, waiting, pan] = [true, false, false, [], 0];
  try {
    /** @type {FreshFrame} */
    const fresh = await engine.send("frame", request);
    if (engine !== state.engine) return;
    const frame = /** @type {Frame} */ ({ ...state.frame, stop: undefined, ...fresh });
    frame.diagram = completed(frame.diagram, state.frame?.diagram);
    if (frame.run.compared < 0) frame.other = undefined;
    state.frame = frame;
    if (frame.stop && aim === goal) stopped(frame);
    const news = { ...fresh, all: all || "run" in fresh };
    if (!previewing) draw(frame, news);
    emit("frame", frame, news);
  } catch (error) {
    state.playing = false;
    complain(error);
  } finally {
    busy = false;
    for (const resolve of answered) resolve();
  }
}

/** @param {Frame} frame @param {Partial<Frame> & {all: boolean}} news */
function draw(frame, news) {
  state.picture = frame;
  if (news.all) redrawAll();
  emit("picture", frame, news);
}

/**
 * Shows a whole frame of a file that is being opened, or without one the session again.
 * A preview can only be looked at: the session is still the one that the page acts on and keeps.
 * @param {Frame} [frame]
 */
export function preview(frame) {
  if (!frame && !previewing) return;
  previewing = Boolean(frame);
  document.documentElement.toggleAttribute("data-preview", previewing);
  for (const card of document.querySelectorAll("main > .card")) card.toggleAttribute("inert", previewing);
  if (frame) draw(frame, { all: true });
  else stale = true;
}

/** Fills in what a diagram has left out. @param {Diagram} diagram @param {Diagram} [before] @returns {Diagram} */
function completed(diagram, before = diagram) {
  if (diagram === before) return diagram;
  const traffic = diagram.traffic?.map((strip, i) => strip ?? before.traffic?.[i] ?? null) ?? null;
  return { ...diagram, traffic, marks: diagram.marks ?? before.marks };
}

/** @param {Frame} frame */
function stopped(frame) {
  if (frame.stop === "end" && goal && frame.at < goal.event && frame.run.drivable) return;
  goal?.done(frame.stop === "reached");
  pause();
  if (frame.stop === "violation") select({ kind: "check", id: frame.check });
  if (frame.stop === "limit") notify(phrase("stop.limit", { limit: count(frame.run.limit) }));
}

export function play() {
  state.playing = true;
  refresh();
}

export function pause() {
  state.playing = false;
  goal?.done(false);
  goal = undefined;
  stale = true;
}

export async function togglePlay() {
  if (state.playing) return pause();
  const { frame } = state;
  if (state.view.selection.kind === "check") select({});
  if (frame && !frame.run.drivable && frame.at === frame.events) await seek({ time: 0 });
  play();
}

/**
 * Plays up to an event, through any violation, and pauses there. Resolves to false if interrupted.
 * @param {number} event
 * @returns {Promise<boolean>}
 */
export async function playTo(event) {
  pause();
  await refresh();
  if (event <= (state.frame?.at ?? 0)) return seek({ event }).then(() => true);
  return new Promise((done) => {
    goal = { event, done };
    play();
  });
}

/** Sends a command, and resolves once its effect is drawn. @param {string} name @param {object} [args] @param {Extras} [extras] */
export async function send(name, args, extras) {
  // The worker takes them in order, so the frame need not wait for the answer.
  const [result] = await Promise.all([state.engine.send(name, args, extras), refresh()]);
  return result;
}

/** @param {{event?: number, time?: number, settle?: boolean}} to */
export async function seek(to) {
  if (state.playing) pause();
  await Promise.all([state.engine.send("seek", to), catchUp()]);
}

/** @param {{back?: boolean, note?: boolean}} how */
export function step(how) {
  pause();
  if (state.view.selection.kind === "check" || state.view.selection.kind === "event") state.view.selection = {};
  state.view.chain = 0;
  return send("step", how).catch(complain);
}

/** @param {Selection} selection */
export function select(selection) {
  Object.assign(state.view, { selection, chain: 0 });
  return refresh();
}

/** @param {number} widths of the diagram */
export function panDiagram(widths) {
  pan += widths;
  refresh();
}

/** @param {string[]} words */
export function mayDo(words) {
  return Boolean(state.frame?.run.drivable) && (state.allowed?.(words) ?? true);
}

/** Does a line of script at the moment shown, and resolves to whether it applied. @param {string[]} words */
export async function act(...words) {
  if (!mayDo(words)) {
    notify({ key: state.frame?.run.drivable ? "error.not-allowed" : "error.no-recipe" });
    return false;
  }
  try {
    const { branched, refused } = await send("act", { words });
    if (refused) notify(refused);
    else if (branched) notify({ key: "notice.branched" }, { brief: true });
    emit("action", words);
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

/**
 * Shows the run that an engine has just been given.
 * @param {Engine} engine @param {Origin} [origin]
 */
export async function adopt(engine, origin = {}) {
  emit("leave", origin);
  preview();
  state.place = origin.place;
  if (engine !== state.engine && state.engine !== programEngine) state.engine.stop();
  state.engine = engine;
  engine.ondeath = () => emit("death");
  pause();
  Object.assign(state.view, { selection: {}, chain: 0, logIndex: 0, span: origin.source?.file ? 0 : defaultSpan });
  ready = true;
  emit("load", origin);
  await refresh();
}

/** An engine for a run of our own Raft. */
const ourEngine = () => (state.engine === programEngine ? new Engine() : state.engine);

/** Starts a fresh cluster. @param {string[][]} [setup] */
export async function loadFresh(setup, engine = ourEngine()) {
  pause();
  await engine.send("new", { setup });
  await adopt(engine);
  play();
}

/** Shows the start of a script's run, paused. @param {ScriptRequest} request @returns {Promise<Played>} */
export async function loadScript(request, engine = ourEngine()) {
  pause();
  const played = await engine.send("script", request);
  await adopt(engine);
  return played;
}
