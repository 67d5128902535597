// Experiments have a Worker of their own, since only the full engine knows them.

import { Engine, toWorker } from "../engine.js";

/** @type {Engine | undefined} */
let engine;

/** @param {string} name of a command of experiments @param {object} [args] */
export function ask(name, args) {
  if (!engine || engine.ended) engine = new Engine(toWorker("full"));
  return engine.send(`experiment.${name}`, args);
}
