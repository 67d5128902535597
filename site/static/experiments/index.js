// The Experiments tab. The address says what is shown:
//
//   #experiments, #experiment=ID               an experiment's plots
//   #experiment=ID&trial=LEVEL,SERIES,SEED     one of its trials, in the playground

import { app } from "../app.js";
import { phrase } from "../words.js";
import { Bench } from "./bench.js";
import english from "./en.js";
import { openTrial } from "./trial.js";
import chinese from "./zh.js";

/** @import { ExperimentInfo } from "../types.js" */

app.addStrings({ en: english, zh: chinese });

/** @type {ExperimentInfo[] | undefined} */
let experiments;
/** It lasts as long as the tab is open, so that a result is still there after a look at a trial. @type {Bench | undefined} */
let bench;
/** @type {(() => void) | undefined} */
let draw;
/** Counts the openings, so that a slow one can tell that it has been overtaken. */
let opening = 0;

export async function open() {
  const mine = ++opening;
  const { restored } = app;
  const fields = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  bench?.hide();
  await app.addStyles("experiments/experiments.css");
  experiments ??= /** @type {ExperimentInfo[]} */ (await app.send("experiment.list"));
  const [id, trial] = [fields.get("experiment") ?? experiments[0].id, fields.get("trial")];
  const experiment = experiments.find((each) => each.id === id);
  if (!experiment) app.notify(phrase("experiments.unknown", { id: id.slice(0, 40) }), { error: true });

  const drawTrial = experiment && trial && (await openTrial(experiment, trial, restored).catch(app.complain));
  if (mine !== opening) return;
  app.showStage(!drawTrial);
  if (drawTrial) {
    draw = drawTrial;
  } else {
    bench ??= new Bench(experiments);
    bench.show(experiment ?? experiments[0]);
    draw = () => bench?.draw();
  }
  draw();
}

export function close() {
  opening++;
  bench?.close();
  [bench, draw] = [undefined, undefined];
}

app.on("language", () => draw?.());
