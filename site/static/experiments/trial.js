// One trial, in the playground.

import { app } from "../app.js";
import { h, patch } from "../dom.js";
import { milliseconds, say, t } from "../words.js";
import { ask } from "./engine.js";

/** @import { ExperimentInfo, TrialScript } from "../types.js" */

/** Says which trial this is. @param {ExperimentInfo} experiment @param {number} level @param {number} series @param {number | string} seed */
export function trialName({ axis, levels, series: all, legend }, level, series, seed) {
  const parts = [
    t("experiments.level", { axis: say(axis), level: levels[level] }),
    all.length > 1 && say(legend[series].label),
    t("experiments.seed", { seed }),
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * Loads a trial at the moment from which it is measured, and resolves to what draws its panel.
 * @param {import("./variant.js").Variant} variant @param {string} name @param {boolean} restored whether its run is there already
 */
export async function openTrial({ experiment, changes, address }, name, restored) {
  /** @type {TrialScript} */
  const trial = await ask("trial", { id: experiment.id, changes, trial: name });
  if (!restored) {
    await app.loadScript({ text: trial.script });
    await app.seek({ time: trial.began });
  }
  const back = () => {
    location.hash = address;
  };
  return () =>
    patch(
      app.panel,
      h(
        "div.trial",
        null,
        h(
          "div.title",
          null,
          h("h2", null, say(experiment.title)),
          h("button.small", { id: "experiment-back", onclick: back }, t("experiments.back")),
        ),
        h(
          "p",
          null,
          trialName(experiment, trial.level, trial.series, trial.seed),
          Object.entries(changes).map(([setting, value]) => ` · ${setting} ${value}`),
        ),
        h(
          "dl",
          null,
          experiment.measures.map((measure, i) =>
            h("div", null, h("dt", null, say(measure)), h("dd", null, trial.figures[i])),
          ),
        ),
        h("p.remark", null, t("experiments.began", { time: milliseconds(trial.began) })),
      ),
    );
}
