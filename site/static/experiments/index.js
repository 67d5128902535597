// The Experiments tab. The address says what is shown:
//
//   #experiments, #experiment=ID               an experiment's plots
//   #experiment=ID&trial=LEVEL,SERIES,SEED     one of its trials, in the playground
//
// Each changed assumption follows the id, as in #experiment=ID&delay=5ms..8ms.

import { app } from "../app.js";
import { phrase } from "../words.js";
import { Bench } from "./bench.js";
import english from "./en.js";
import { ask } from "./engine.js";
import { openTrial } from "./trial.js";
import { assuming } from "./variant.js";
import chinese from "./zh.js";

/** @import { ExperimentInfo } from "../types.js" */

app.addStrings({ en: english, zh: chinese });

/** @type {ExperimentInfo[] | undefined} */
let experiments;
/** It outlasts the tab, so that a result is still there after a look at something else. @type {Bench | undefined} */
let bench;
/** The address of the latest plot, to which the tab returns. */
let latest = "";
/** @type {(() => void) | undefined} */
let draw;
/** Counts the openings, so that a slow one can tell that it has been overtaken. */
let opening = 0;

export async function open() {
  const mine = ++opening;
  const { restored } = app;
  if (latest && location.hash === "#experiments") app.setFragment(latest);
  const fields = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  bench?.hide();
  experiments ??= /** @type {ExperimentInfo[]} */ (await ask("list"));
  const [id, trial] = [fields.get("experiment") ?? experiments[0].id, fields.get("trial")];
  const experiment = experiments.find((each) => each.id === id);
  if (!experiment) app.notify(phrase("experiments.unknown", { id: id.slice(0, 40) }), { error: true });

  const changes = Object.fromEntries(
    [...fields].filter(([name]) => !["experiments", "experiment", "trial", "lang"].includes(name)),
  );
  const asked = experiment && (await assuming(experiment, changes).catch(app.complain));
  const variant = asked || (await assuming(experiment ?? experiments[0]));
  const drawTrial = asked && trial && (await openTrial(asked, trial, restored).catch(app.complain));
  if (mine !== opening) return;
  latest = variant.address;
  app.showStage(!drawTrial);
  if (drawTrial) {
    draw = drawTrial;
  } else {
    // Share gives the address, which must not name what was refused.
    app.setFragment(variant.address);
    bench ??= new Bench(experiments);
    bench.show(variant);
    draw = () => bench?.draw();
  }
  draw();
}

export function close() {
  opening++;
  bench?.hide();
  draw = undefined;
}

app.on("language", () => draw?.());
