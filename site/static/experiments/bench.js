// An experiment's page: it runs the trials in a worker of its own, a slice at a
// time, and shows the result as it grows. Results are kept while it is hidden.

import { app } from "../app.js";
import { $, h, patch } from "../dom.js";
import { count, say, t } from "../words.js";
import { ask } from "./engine.js";
import { plotView, shape } from "./plot.js";
import { trialName } from "./trial.js";
import { assumptionsForm, resetForm } from "./variant.js";

/** @import { Place } from "./plot.js" */
/** @import { Variant } from "./variant.js" */
/** @import { ExperimentInfo, Outcome, ExperimentTable } from "../types.js" */

/** How long the worker runs trials before it answers, in ms. */
const slice = 400;

export class Bench {
  #experiments;
  /** The one that is shown, if any. @type {Variant | undefined} */
  #variant;
  /** The result so far, by the address of its variant. @type {Map<string, Outcome>} */
  #outcomes = new Map();
  /** The addresses of those that the reader has stopped. @type {Set<string>} */
  #stopped = new Set();
  /** The address at which each experiment was last shown. @type {Map<ExperimentInfo, string>} */
  #addresses = new Map();
  /** Counts the loops of requests. Only the latest goes on. */
  #loop = 0;
  /** @type {{plot: number, place: Place} | undefined} */
  #pointed;
  #width = 0;
  #observer = new ResizeObserver(() => this.#variant && this.#size().width !== this.#width && this.#work());

  /** @param {ExperimentInfo[]} experiments */
  constructor(experiments) {
    this.#experiments = experiments;
  }

  /** @param {Variant} variant */
  show(variant) {
    [this.#variant, this.#pointed] = [variant, undefined];
    this.#addresses.set(variant.experiment, variant.address);
    this.draw();
    resetForm(variant);
    this.#work();
    this.#observer.observe($(".charts", app.stage));
  }

  hide() {
    this.#loop++;
    this.#variant = undefined;
    this.#observer.disconnect();
  }

  /** @param {Variant} variant @param {boolean} running */
  #run({ address }, running) {
    if (running) this.#stopped.delete(address);
    else this.#stopped.add(address);
    this.draw();
    this.#work();
  }

  /** The room for one plot: two abreast where they fit, and as high as the window allows. */
  #size() {
    const plots = $(".charts", app.stage);
    const measures = this.#variant?.experiment.measures.length ?? 1;
    const across = plots.clientWidth >= 700 ? Math.min(measures, 2) : 1;
    const room = (innerHeight - plots.offsetTop - 24) / Math.ceil(measures / across) - 28;
    const width = Math.floor((plots.clientWidth - 16 * (across - 1)) / across);
    return { width, height: Math.round(Math.min(Math.max(room, 240), plots.clientWidth < 700 ? 340 : 0.85 * width)) };
  }

  /** Asks for slices while the experiment runs, and then for the plots with their dots. */
  async #work() {
    const [mine, variant] = [++this.#loop, this.#variant];
    if (!variant) return;
    const { experiment, changes, address } = variant;
    try {
      for (let last = false; !last && mine === this.#loop; ) {
        const [size, known] = [this.#size(), this.#outcomes.get(address)];
        [last, this.#width] = [this.#stopped.has(address) || Boolean(known && known.done === known.total), size.width];
        const request = { id: experiment.id, changes, millis: last ? 0 : known ? slice : 1, ...size };
        this.#outcomes.set(address, await ask("advance", request));
        this.draw();
      }
    } catch (error) {
      this.#stopped.add(address);
      this.draw();
      app.complain(error);
    }
  }

  draw() {
    const variant = this.#variant;
    if (!variant) return;
    const { experiment, changes, address } = variant;
    const outcome = this.#outcomes.get(address);
    const notice = t(Object.keys(changes).length ? "experiments.notice.usual" : "experiments.notice");
    const link = (/** @type {ExperimentInfo} */ each) =>
      h(
        "a",
        { href: this.#addresses.get(each) ?? `#experiment=${each.id}`, "aria-current": each === experiment && "page" },
        say(each.title),
      );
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
          h("div.why", null, h("h3", null, notice), h("p", null, say(experiment.notice))),
          h(
            "p.remark",
            null,
            say(experiment.howToRead),
            t("experiments.hint"),
            h("span.keyboard", null, t("experiments.keys")),
          ),
        ),
        assumptionsForm(variant, () => this.draw()),
        h(
          "section.card.result",
          null,
          h("div.row", null, h("ul.keys", null, experiment.legend.map(key)), this.#progress(variant, outcome)),
          h("div.charts", null, outcome && this.#plots(variant, outcome)),
        ),
        h("div.tables", null, outcome?.tables.map(tableView)),
      ),
    );
  }

  /** @param {Variant} variant @param {Outcome} [outcome] */
  #progress(variant, outcome) {
    const { done = 0, total = 1, trials = 0 } = outcome ?? {};
    const stopped = this.#stopped.has(variant.address);
    const onclick = () => this.#run(variant, stopped);
    return h(
      "div.row",
      { id: "experiment-progress" },
      h("span.remark", null, t("experiments.trials", { count: count(trials) })),
      done < total && [
        h("progress", { value: done / total, "aria-label": t("experiments.progress") }),
        h("button.small", { onclick }, t(stopped ? "experiments.resume" : "experiments.stop")),
      ],
    );
  }

  /** @param {Variant} variant @param {Outcome} outcome */
  #plots(variant, { plots }) {
    const { experiment, address } = variant;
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
        stop: () => this.#run(variant, false),
        name: (place) => {
          const { level, series, seed } = trial(place);
          return trialName(experiment, level, series, seed);
        },
        open: (place) => {
          const { level, series, seed } = trial(place);
          location.hash = `${address}&trial=${experiment.levels[level]},${experiment.series[series]},${seed}`;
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
