// A lesson: which step is shown, and the ways from one to another.

import { app } from "../app.js";
import { defaultSpan, state } from "../player.js";
import { pageAddress } from "../sources.js";
import { shareDialog } from "../views/export.js";
import { copyField } from "../views/fields.js";
import { pick, t } from "../words.js";
import { drawLesson } from "./lesson-panel.js";
import { pointAt } from "./parts.js";
import { markStep } from "./progress.js";
import { playOnTo } from "./travel.js";

/** @import { Lesson } from "../types.js" */
/** @import { Course, View } from "./types.js" */

/** A run up to this long fits the diagram whole. */
const wholeSpan = 1_400_000;
/** Logs that a lesson points into are shown whole if they fit in so many columns. */
const mostColumns = 13;

/** @param {Course} course */
export async function openLesson(course) {
  const { fields } = course;
  const link = fields.get("teach") && `#teach=${fields.get("teach")}`;
  return new Walk(
    course,
    await app.send("course.lesson", { id: fields.get("lesson"), claim: fields.get("claim"), link }),
  );
}

/** @implements {View} */
export class Walk {
  /** At a step, on the way to it, on a run of the reader's own, with both runs side by side, or on the closing card. @type {"step" | "playing" | "own" | "both" | "end"} */
  mode = "playing";
  index = 0;
  /** The choice made, by step. @type {Map<number, number>} */
  answers = new Map();
  /** Whether some timers of the reader's own run fire only by hand. */
  manual = false;
  /** The run on the screen, and the session's version as of which that is so. */
  #shown = { run: -1, version: -1 };
  /** Counts the moves, so that one that has been overtaken gives up. */
  #moves = 0;
  #told = "";
  /** The session's version as of which manual is known. */
  #asked = -1;

  /** @param {Course} course @param {Lesson} lesson */
  constructor(course, lesson) {
    const { fields, contents } = course;
    this.course = course;
    this.lesson = lesson;
    this.steps = lesson.runs.flatMap(({ steps }, run) => steps.map((step) => ({ ...step, run })));
    const id = fields.get("lesson") ?? contents.claims.find((claim) => claim.id === fields.get("claim"))?.lesson;
    const path = contents.groups
      .flatMap((group) => group.lessons)
      .filter((each) => each.minutes || !fields.has("short") || each.id === id);
    this.entry = path.find((each) => each.id === id);
    this.following = this.entry && !fields.has("claim") ? path[path.indexOf(this.entry) + 1] : undefined;
    this.home = fields.has("claim")
      ? "#claims"
      : fields.has("teach")
        ? "#teach"
        : fields.has("short")
          ? "#course=short"
          : "#lessons";
  }

  get step() {
    return this.steps[this.index];
  }

  get embedded() {
    return this.course.fields.has("embed");
  }

  get presenting() {
    return this.course.fields.has("present");
  }

  /** Whether the run on the screen is the script's own. */
  get guided() {
    return this.mode !== "own" && this.mode !== "both";
  }

  /** Whether the picture has left the step that the text speaks of. */
  get strayed() {
    const { frame } = app;
    return (
      this.mode === "step" &&
      !(frame?.at === this.step.events && frame.now === this.step.time && frame.version === this.#shown.version)
    );
  }

  async start() {
    const { fields, restored } = this.course;
    const asked = Number.parseInt(fields.get("step") ?? "", 10) - 1;
    this.index = Math.min(Math.max(asked >= 0 ? asked : this.lesson.first, 0), this.steps.length - 1);
    this.#layOut();
    app.share(() => (this.mode === "own" ? undefined : this.#shared()));
    const move = this.#moves;
    const own = fields.has("own") && (restored || (await app.resume(this.#ownFragment())));
    if (move !== this.#moves) return;
    if (own) this.#enter("own");
    else if (fields.has("both") && this.pair) await this.showBoth(restored);
    else await this.#show(this.index);
  }

  stop() {
    this.#moves++;
    [this.mode, this.#asked] = ["own", -1];
    app.pause();
    pointAt();
    delete document.documentElement.dataset.lesson;
  }

  #layOut() {
    app.setLayout(this.embedded ? "embed" : this.presenting ? "presenter" : null);
  }

  /** The address of this lesson, with some fields changed. @param {Record<string, string | number | boolean>} changes */
  fragment(changes) {
    const fields = new Map(this.course.fields);
    for (const [name, value] of Object.entries(changes)) {
      if (value === false) fields.delete(name);
      else fields.set(name, value === true ? "" : String(value));
    }
    return `#${[...fields].map(([name, value]) => (value ? `${name}=${encodeURIComponent(value)}` : name)).join("&")}`;
  }

  /** @param {Walk["mode"]} mode */
  #enter(mode) {
    this.mode = mode;
    app.setFragment(this.fragment({ step: this.index + 1, own: mode === "own", both: mode === "both" }));
    document.documentElement.dataset.lesson = mode === "end" ? "step" : mode;
    this.draw();
  }

  /** The address of the reader's own run from this step. */
  #ownFragment() {
    const { fields } = this.course;
    const name = ["lesson", "claim"].find((each) => fields.get(each)) ?? "teach";
    return `#${name}=${encodeURIComponent(fields.get(name) ?? "")}&step=${this.index + 1}&own`;
  }

  /** Makes the shown run the reader's own. */
  #handOver() {
    app.belong({ kind: "lesson", fragment: this.#ownFragment(), title: this.lesson.title });
    return this.#leave("own");
  }

  /** Leaves the steps for a run that the text does not describe. @param {"own" | "both"} mode */
  #leave(mode) {
    this.#moves++;
    this.#enter(mode);
    return pointAt();
  }

  /** Moves to a step at the reader's wish, which counts towards the lesson's tick. @param {number} index @param {boolean} [play] */
  goTo(index, play = false) {
    // Back to a step that the address named is no move to it.
    if (index !== this.index && this.entry && !this.course.fields.has("claim"))
      markStep(this.entry.id, index, this.steps.length);
    return this.#show(index, play);
  }

  /** Shows a step; with play set, by playing the run up to it. @param {number} index @param {boolean} [play] */
  async #show(index, play = false) {
    const move = ++this.#moves;
    const overtaken = () => move !== this.#moves;
    const step = this.steps[index];
    this.index = index;
    app.pause();
    Object.assign(state.view, { selection: {}, chain: 0 });
    state.highlight = { columns: state.highlight.columns };
    this.#enter("playing");

    let arrived = true;
    if (this.#shown.run !== step.run || this.#shown.version !== app.frame?.version) {
      this.#shown.run = -1;
      await app.loadScript({ text: this.lesson.runs[step.run].script });
      if (overtaken()) return;
      this.#shown = { run: step.run, version: app.frame?.version ?? -1 };
      state.view.span = (app.frame?.end ?? 0) <= wholeSpan ? 0 : defaultSpan;
    } else if (play) {
      arrived = await playOnTo(step);
    }
    // The moment and what is pointed at come in one frame.
    if (arrived && !overtaken()) await state.engine.send("seek", { event: step.events, time: step.time });
    if (overtaken()) return;
    const columns = 1 + Math.max(...this.lesson.runs[step.run].steps.map(({ focus }) => focus.last));
    const unfolded = columns <= mostColumns;
    state.view.logIndex = unfolded ? 0 : step.focus.last;
    await pointAt(step.focus, unfolded ? columns : 0);
    if (overtaken()) return;
    this.#enter("step");
  }

  next() {
    if (this.mode === "end") return this.#startAgain();
    if (this.mode !== "step" || this.strayed) return this.goTo(this.index);
    if (this.index < this.steps.length - 1) return this.goTo(this.index + 1, true);
    if (this.embedded) return this.#startAgain();
    if (this.course.fields.get("teach")) return this.#enter("end");
    return this.course.go(
      this.following ? this.fragment({ lesson: this.following.id, step: false, own: false, both: false }) : this.home,
    );
  }

  #startAgain() {
    this.answers.clear();
    return this.goTo(0);
  }

  back() {
    return this.goTo(this.mode === "end" ? this.index : Math.max(this.index - 1, 0));
  }

  /** @param {number} choice */
  answer(choice) {
    if (!this.answers.has(this.index)) this.answers.set(this.index, choice);
    this.draw();
  }

  async takeOver() {
    app.pause();
    this.#handOver();
    await app.send("course.take-over");
    await app.look({ span: defaultSpan, logIndex: 0 });
  }

  async startTimers() {
    await app.act("set", "timers", "auto");
    app.play();
  }

  /** A run and its contrast, if this step is of either. */
  get pair() {
    const { runs } = this.lesson;
    const first = runs[this.step.run].contrasted ? this.step.run - 1 : this.step.run;
    return runs[first + 1]?.contrasted ? runs.slice(first, first + 2) : undefined;
  }

  /** @param {boolean} [loaded] whether they are on the screen already */
  async showBoth(loaded) {
    const [written, contrasted] = this.pair ?? [];
    this.#leave("both");
    if (loaded) return;
    await app.loadScript({ text: written.script, contrast: true, both: true });
    await app.send("course.name", { captions: [contrasted.caption, written.caption] });
    await app.seek({ time: this.step.time });
  }

  togglePresenter() {
    this.course.fields = new URLSearchParams(this.fragment({ present: !this.presenting }).slice(1));
    this.#layOut();
    this.#enter(this.mode);
  }

  /** @returns {import("../player.js").Shared} */
  #shared() {
    const both = this.mode === "both";
    const fragment = (/** @type {Record<string, string | boolean>} */ changes) =>
      this.fragment({ step: this.index + 1, own: false, present: false, both, ...changes });
    const frame = Object.assign(document.createElement("iframe"), {
      src: pageAddress() + fragment({ step: false, both: false, embed: true, lang: app.language }),
      title: pick(this.lesson.title),
      width: 960,
      height: 540,
    });
    return {
      fragment: fragment(this.course.fields.has("lang") ? { lang: app.language } : {}),
      about: both ? "course.share.both" : "course.share.step",
      more: () => copyField("embed-code", t("course.share.embed"), frame.outerHTML),
    };
  }

  share() {
    shareDialog(this.#shared());
  }

  acted() {
    if (this.mode !== "own") this.#handOver();
  }

  async #askAboutTimers() {
    this.#asked = app.frame?.version ?? -1;
    this.manual = await state.engine.send("course.manual").catch(() => false);
    if (this.#asked >= 0) this.draw();
  }

  frame() {
    if (this.mode === "own" && this.#asked !== app.frame?.version) this.#askAboutTimers();
    for (const mark of document.querySelectorAll("#diagram .mark")) {
      mark.toggleAttribute("data-ahead", Number(mark.getAttribute("data-event")) > (app.frame?.at ?? 0));
    }
    const told = JSON.stringify([
      this.strayed,
      this.mode === "step" || app.frame?.story.latest?.title,
      app.frame?.scene.nodes.length,
    ]);
    if (told !== this.#told) this.draw();
    this.#told = told;
  }

  draw() {
    drawLesson(this);
  }

  /** A clicker sends Page Down and Page Up, or the arrows. @param {string} key */
  key(key) {
    const arrows = this.guided || this.presenting;
    const selected = state.view.selection.kind || state.view.chain;
    if (key === "PageDown" || (arrows && (key === "ArrowRight" || (key === "ArrowDown" && this.presenting))))
      this.next();
    else if (key === "PageUp" || (arrows && (key === "ArrowLeft" || (key === "ArrowUp" && this.presenting))))
      this.back();
    else if (key === "Escape" && this.presenting && !selected) this.togglePresenter();
    else return false;
    return true;
  }
}
