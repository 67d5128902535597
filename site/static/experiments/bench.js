// An experiment's page: it runs the trials in a worker of its own, a slice at a
// time, and shows the result as it grows.

import { app } from "../app.js";
import { $, h, patch } from "../dom.js";
import { Engine } from "../engine.js";
import { count, say, t } from "../words.js";
import { plotView, shape } from "./plot.js";
import { trialName } from "./trial.js";

/** @import { Place } from "./plot.js" */
/** @import { ExperimentInfo, Outcome, ExperimentTable } from "../types.js" */

/** How long the worker runs trials before it answers, in ms. */
const slice = 400;

export class Bench {
  #worker = new Engine();
  #experiments;
  /** The one that is shown, if any. @type {ExperimentInfo | undefined} */
  #experiment;
  /** @type {Map<ExperimentInfo, Outcome>} */
  #outcomes = new Map();
  #running = false;
  /** Counts the loops of requests. Only the latest goes on. */
  #loop = 0;
  /** @type {{plot: number, place: Place} | undefined} */
  #pointed;
  #width = 0;
  #observer = new ResizeObserver(() => this.#experiment && this.#size().width !== this.#width && this.#work());

  /** @param {ExperimentInfo[]} experiments */
  constructor(experiments) {
    this.#experiments = experiments;
  }

  /** @param {ExperimentInfo} experiment */
  show(experiment) {
    [this.#experiment, this.#pointed] = [experiment, undefined];
    this.#run(true);
    this.#observer.observe($(".charts", app.stage));
  }

  hide() {
    this.#loop++;
    this.#experiment = undefined;
  }

  close() {
    this.hide();
    this.#observer.disconnect();
    this.#worker.stop();
  }

  /** @param {boolean} running */
  #run(running) {
    this.#running = running;
    this.draw();
    this.#work();
  }

  /** The room for one plot: two abreast where they fit, and as high as the window allows. */
  #size() {
    const plots = $(".charts", app.stage);
    const measures = this.#experiment?.measures.length ?? 1;
    const across = plots.clientWidth >= 700 ? Math.min(measures, 2) : 1;
    const room = (innerHeight - plots.offsetTop - 24) / Math.ceil(measures / across) - 28;
    const width = Math.floor((plots.clientWidth - 16 * (across - 1)) / across);
    return { width, height: Math.round(Math.min(Math.max(room, 240), plots.clientWidth < 700 ? 340 : 0.85 * width)) };
  }

  /** Asks for slices while the experiment runs, and then for the plots with their dots. */
  async #work() {
    const [mine, experiment] = [++this.#loop, this.#experiment];
    try {
      for (let last = false; experiment && !last && mine === this.#loop; ) {
        const [size, known] = [this.#size(), this.#outcomes.get(experiment)];
        if (known && known.done === known.total) this.#running = false;
        [last, this.#width] = [!this.#running, size.width];
        const millis = last ? 0 : known ? slice : 1;
        const outcome = await this.#worker.send("experiment.advance", { id: experiment.id, millis, ...size });
        this.#outcomes.set(experiment, outcome);
        this.draw();
      }
    } catch (error) {
      app.complain(error);
    }
  }

  draw() {
    const experiment = this.#experiment;
    if (!experiment) return;
    const outcome = this.#outcomes.get(experiment);
    const link = (/** @type {ExperimentInfo} */ each) =>
      h("a", { href: `#experiment=${each.id}`, "aria-current": each === experiment && "page" }, say(each.title));
    const key = (/** @type {ExperimentInfo["legend"][0]} */ { marker, label }) =>
      h("li", null, h("svg", { viewBox: "-8 -8 16 16", "aria-hidden": true }, shape(marker)), say(label));
    patch(
      app.stage,
      h(
        "div.experiments",
        null,
        h("nav", { "aria-label": t("tab.experiments") }, this.#experiments.map(link)),
        h(
          "section.card.about",
          null,
          h("h2", null, say(experiment.title)),
          h("p", null, say(experiment.setup)),
          h("div.why", null, h("h3", null, t("experiments.notice")), h("p", null, say(experiment.notice))),
          h("p.remark", null, say(experiment.howToRead), t("experiments.hint")),
        ),
        h(
          "section.card.result",
          null,
          h("div.row", null, h("ul.keys", null, experiment.legend.map(key)), this.#progress(outcome)),
          h("div.charts", null, outcome && this.#plots(experiment, outcome)),
        ),
        h("div.tables", null, outcome?.tables.map(tableView)),
      ),
    );
  }

  /** @param {Outcome} [outcome] */
  #progress(outcome) {
    const { done = 0, total = 1, trials = 0 } = outcome ?? {};
    const onclick = () => this.#run(!this.#running);
    return h(
      "div.row",
      { id: "experiment-progress" },
      h("span.remark", null, t("experiments.trials", { count: count(trials) })),
      done < total && [
        h("progress", { value: done / total, "aria-label": t("experiments.progress") }),
        h("button.small", { onclick }, t(this.#running ? "experiments.stop" : "experiments.resume")),
      ],
    );
  }

  /** @param {ExperimentInfo} experiment @param {Outcome} outcome */
  #plots(experiment, { plots }) {
    return plots.map((plot, index) => {
      const trial = (/** @type {Place} */ { column, rank }) => ({
        level: Math.floor(column / experiment.series.length),
        series: column % experiment.series.length,
        seed: plot.dots?.[column][rank].seed ?? 0,
      });
      return plotView(plot, {
        place: this.#pointed?.plot === index ? this.#pointed.place : undefined,
        point: (place) => {
          this.#pointed = place && { plot: index, place };
          this.draw();
        },
        stop: () => this.#run(false),
        name: (place) => {
          const { level, series, seed } = trial(place);
          return trialName(experiment, level, series, seed);
        },
        open: (place) => {
          const { level, series, seed } = trial(place);
          location.hash = `#experiment=${experiment.id}&trial=${experiment.levels[level]},${experiment.series[series]},${seed}`;
        },
      });
    });
  }
}

/** @param {ExperimentTable} table */
function tableView({ title, labels, rows: [head, ...rows] }) {
  /** @param {ExperimentTable["rows"][0]} row @param {string} tag */
  const line = (row, tag) =>
    h(
      "tr",
      null,
      row.map((cell, i) => h(say(cell) ? tag : "td", { class: i >= labels && "number" }, say(cell))),
    );
  return h(
    "section.card",
    { tabindex: 0, "aria-label": t("experiments.table", { title: say(title) }) },
    h(
      "table",
      null,
      h("caption", null, say(title)),
      h("thead", null, line(head, "th")),
      h(
        "tbody",
        null,
        rows.map((row) => line(row, "td")),
      ),
    ),
  );
}
