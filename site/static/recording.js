// Answers commands from what the build has recorded with the Go code, in package
// site/recording. It computes nothing about a run: what was not recorded gets no answer.

import { asset } from "./assets.js";

/** @import { Diagram, Frame, View } from "./types.js" */

/** @typedef {{name: string, args: object, result?: unknown}} Exchange */
/** @typedef {{frame: Frame, logs: Record<number, unknown>, diagrams: Record<number, Diagram>}} Moment */
/** @typedef {{seek?: object, span: number, logIndex: number, moments: Moment[]}} Take */
/** @typedef {{load: Exchange, takes: Take[]}} Run */

/** The recordings that an address needs. @param {string} fragment */
function namesFor(fragment) {
  const [, kind, id] = /^#(lesson|claim)=([\w-]+)/.exec(fragment) ?? [];
  if (id) return ["opening", "course", `${kind}-${id}`];
  return /^#(lessons|claims|challenges|course|teach$)/.test(fragment) ? ["opening", "course"] : ["opening"];
}

/** Equal for arguments that mean the same to Go. @param {object} args */
function meaning(args) {
  return JSON.stringify(
    Object.entries(args)
      .filter(([, value]) => value !== null && value !== "")
      .sort(),
  );
}

/** Returns the key that is nearest to a number. @param {object} byNumber @param {number} wanted */
function nearest(byNumber, wanted) {
  const numbers = Object.keys(byNumber).map(Number);
  return numbers.sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))[0];
}

/** Returns a diagram for another width. @param {Diagram} diagram @param {number} factor @returns {Diagram} */
function stretched(diagram, factor) {
  const x = (/** @type {number} */ recorded) => Math.round(recorded * factor);
  /** @param {number[] | null} numbers @param {number} size of a record @param {number[]} places of its x's */
  const records = (numbers, size, ...places) => numbers?.map((n, i) => (places.includes(i % size) ? x(n) : n)) ?? null;
  const { ticks, bars, traffic, held, cuts, marks } = diagram;
  return {
    ...diagram,
    ticks: records(ticks, 2, 1),
    bars: records(bars, 5, 1, 2),
    traffic: traffic?.map((s) => s && { lines: records(s.lines, 7, 1, 3), bars: records(s.bars, 5, 1, 2) }) ?? null,
    held: held?.map((line) => line.map((n, i) => (i === 1 || i === 3 || i >= 7 ? x(n) : n))) ?? null,
    cuts: records(cuts, 1, 0),
    marks: marks?.map((mark) => ({ ...mark, x: x(mark.x) })) ?? null,
  };
}

/** Fills in what each moment leaves out. @param {Moment[]} moments */
function complete(moments) {
  for (const [i, moment] of moments.entries()) {
    for (const part of /** @type {const} */ (["frame", "logs", "diagrams"])) {
      moment[part] = /** @type {any} */ ({ ...moments[i - 1]?.[part], ...moment[part] });
    }
  }
}

/** A session, as far as it was recorded. */
export class Playback {
  /** @type {Map<string, Promise<void>>} */
  #files = new Map();
  /** @type {Exchange[]} */
  #answers = [];
  /** @type {Run[]} */
  #runs = [];

  /** @type {Run | undefined} */
  #run;
  /** @type {object | undefined} The arguments of the latest seek in that run. */
  #seek;
  /** The time that playing has reached, or 0. */
  #time = 0;
  /** @type {Record<string, string>} The JSON of each part that the page has. */
  #sent = {};

  /** Resolves when the recordings for an address are here, as far as there are any. @param {string} fragment */
  fetch(fragment) {
    for (const name of namesFor(fragment)) {
      if (!this.#files.has(name)) this.#files.set(name, this.#read(name));
    }
    return Promise.all(this.#files.values());
  }

  /** @param {string} name */
  async #read(name) {
    try {
      const text = (await asset(`${name}.bin`)).stream().pipeThrough(new DecompressionStream("gzip"));
      /** @type {{answers: Exchange[], runs: Run[] | null}} */
      const { answers, runs } = await new Response(text).json();
      complete(runs?.flatMap(({ takes }) => takes.flatMap((take) => take.moments)) ?? []);
      this.#answers.push(...answers);
      this.#runs.push(...(runs ?? []));
    } catch {} // The engine will answer.
  }

  /** Carries out a command, if it was recorded. @param {string} name @param {any} args @returns {{result?: unknown} | undefined} */
  answer(name, args) {
    if (name === "frame") return this.#frame(args);
    const matches = (/** @type {Exchange} */ recorded) =>
      recorded.name === name && meaning(recorded.args) === meaning(args);
    const run = this.#runs.findLast(({ load }) => matches(load));
    if (run) {
      [this.#run, this.#seek, this.#time, this.#sent] = [run, undefined, 0, {}];
      return { result: run.load.result };
    }
    const take = this.#run?.takes.find(({ seek }) => seek && matches({ name: "seek", args: seek }));
    if (take) {
      this.#seek = take.seek;
      return {};
    }
    return this.#answers.find(matches);
  }

  /** @param {{advance: number, until?: number, pan: number, view: View}} request */
  #frame({ advance, until, pan, view }) {
    const moments = this.#run?.takes.find(
      ({ seek, span, logIndex }) => seek === this.#seek && span === view.span && logIndex === view.logIndex,
    )?.moments;
    if (!moments || until || pan || view.chain || view.selection.kind || (advance && moments.length === 1)) return;
    // At its end, the recording stands still.
    const now = Math.min(Math.max(this.#time, moments[0].frame.now) + advance, moments[moments.length - 1].frame.now);
    const { frame, logs, diagrams } = moments.findLast((moment) => moment.frame.now <= now) ?? moments[0];
    if (advance) this.#time = now;

    const width = nearest(diagrams, view.width);
    const { saved, run, scene, story, offers, ...always } = frame;
    const news = Object.entries({
      saved,
      run,
      story,
      offers,
      scene: { ...scene, logs: logs[nearest(logs, view.columns)] },
      diagram: stretched(diagrams[width], view.width / width),
    }).filter(([part, content]) => {
      const [before, text] = [this.#sent[part], JSON.stringify(content)];
      this.#sent[part] = text;
      return text !== before;
    });
    return { result: { ...always, now, end: Math.max(frame.end, now), ...Object.fromEntries(news) } };
  }

  /** The commands that bring a new session to where this one is. @returns {Exchange[]} */
  history() {
    if (!this.#run) return [];
    const seek = this.#seek ? [{ name: "seek", args: this.#seek }] : [];
    return [this.#run.load, ...seek, { name: "catch-up", args: { time: this.#time } }];
  }
}
