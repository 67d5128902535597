// Answers commands from what the build has recorded with the Go code, in package
// site/recording. It computes nothing about a run: what was not recorded gets no answer.

import { asset } from "./assets.js";

/** @import { Diagram, Frame, View } from "./types.js" */

/** @typedef {{name: string, args: object, result?: unknown}} Exchange */
/** @typedef {{frame: Frame, logs: Record<number, unknown>, rulers: Record<number, Pick<Diagram, "ticks" | "step">>}} Moment */
/** @typedef {{seek?: object, span: number, logIndex: number, moments: Moment[]}} Take */
/** @typedef {{load: Exchange, takes: Take[]}} Run */

/** The recordings that an address needs. @param {string} fragment */
function namesFor(fragment) {
  const [, kind, id] = /^#(lesson|claim|scenario)=([\w-]+)/.exec(fragment) ?? [];
  if (kind === "scenario") return ["opening", `scenario-${id}`];
  if (id) return ["opening", "course", `${kind}-${id}`];
  return /^#(lessons|claims|challenges|course|teach$)/.test(fragment) ? ["opening", "course"] : ["opening"];
}

/** Equal for arguments that mean the same to Go. @param {object} args */
function meaning(args) {
  return JSON.stringify(
    Object.entries(args)
      .filter(([, value]) => value !== null && value.length !== 0)
      .sort(),
  );
}

/** Returns the key that is nearest to a number. @param {object} byNumber @param {number} wanted */
function nearest(byNumber, wanted) {
  const numbers = Object.keys(byNumber).map(Number);
  return numbers.sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))[0];
}

/** @param {number[] | null} numbers @param {number} factor @param {(i: number) => boolean} isX */
const scaled = (numbers, factor, isX) => numbers?.map((n, i) => (isX(i) ? Math.round(n * factor) : n)) ?? null;

/** Scales a recorded diagram to a width. @param {Diagram} diagram @param {Moment["rulers"]} rulers @param {number} width @returns {Diagram} */
function fitted(diagram, rulers, width) {
  const [factor, ruler] = [width / nearest(rulers, Number.MAX_SAFE_INTEGER), nearest(rulers, width)];
  const bars = (/** @type {number[] | null} */ all) => scaled(all, factor, (i) => i % 5 === 1 || i % 5 === 2);
  const lines = (/** @type {number[] | null} */ all) => scaled(all, factor, (i) => i % 7 === 1 || i % 7 === 3);
  return {
    ...diagram,
    step: rulers[ruler].step,
    ticks: scaled(rulers[ruler].ticks, width / ruler, (i) => i % 2 === 1),
    bars: bars(diagram.bars),
    traffic: diagram.traffic?.map((strip) => strip && { lines: lines(strip.lines), bars: bars(strip.bars) }) ?? null,
    held: diagram.held?.map((line) => scaled(line, factor, (i) => i === 1 || i === 3 || i >= 7) ?? []) ?? null,
    cuts: scaled(diagram.cuts, factor, () => true),
    marks: diagram.marks?.map((mark) => ({ ...mark, x: Math.round(mark.x * factor) })),
  };
}

/** Fills in what each moment leaves out. @param {Moment[]} moments */
function complete(moments) {
  for (const [i, moment] of moments.entries()) {
    for (const part of /** @type {const} */ (["frame", "logs", "rulers"])) {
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
      /** @type {{answers: Exchange[] | null, runs: Run[] | null}} */
      const { answers, runs } = await new Response(text).json();
      complete(runs?.flatMap(({ takes }) => takes.flatMap((take) => take.moments)) ?? []);
      this.#answers.push(...(answers ?? []));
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
    const { frame, logs, rulers } = moments.findLast((moment) => moment.frame.now <= now) ?? moments[0];
    if (advance) this.#time = now;

    const { saved, run, scene, story, offers, diagram, ...always } = frame;
    const news = Object.entries({
      saved,
      run,
      story,
      offers,
      scene: { ...scene, logs: logs[nearest(logs, view.columns)] },
      diagram: diagram && fitted(diagram, rulers, view.width),
    }).filter(([part, content]) => {
      const [before, text] = [this.#sent[part], JSON.stringify(content)];
      this.#sent[part] = text;
      return text !== before;
    });
    return { result: { ...always, now, end: Math.max(frame.end, now), ...Object.fromEntries(news) } };
  }

  /** The commands that give a new session this one's run. @returns {Exchange[]} */
  history() {
    if (!this.#run) return [];
    return this.#seek ? [this.#run.load, { name: "seek", args: this.#seek }] : [this.#run.load];
  }

  /** The command that then plays it on to this one's moment. @returns {Exchange} */
  catchUp() {
    return { name: "catch-up", args: { time: this.#time } };
  }
}
