// Downloads and compiles the Go side. It comes in two sizes: the small engine plays,
// checks and shares runs, and the full one also reads files, searches and runs experiments.

import { asset, discard, Gone, packed } from "./assets.js";
import { Refusal } from "./refusal.js";
import { askToRetry, showProgress, whileLoading } from "./views/loading.js";

/** @typedef {"small" | "full"} Size */
/** @typedef {{module: WebAssembly.Module, script: string}} Wasm script is the address of the Worker that runs it */

/** @type {Record<string, number>} The build fills in the bytes of each engine's file. */
const bytes = /** @type {any} */ (globalThis).engineSizes;

/** @param {string} name */
const script = async (name) => URL.createObjectURL(new Blob([await asset(name)], { type: "text/javascript" }));

/** @param {Size} size @returns {Promise<Wasm>} */
async function compile(size) {
  const name = `${size}-engine.bin`;
  const [file, decoderScript, workerScript] = await Promise.all([
    asset(name, (done) => showProgress(done / bytes[name])),
    script("decoder.js"),
    script("worker.js"),
  ]);
  const decoder = new Worker(decoderScript);
  // In WebKit, the Worker of a page on disk can read no Blob.
  decoder.postMessage(await file.arrayBuffer());
  const { data } = await new Promise((onmessage, onerror) => Object.assign(decoder, { onmessage, onerror }));
  decoder.terminate();
  if (typeof data === "string") {
    await discard(name);
    throw new Error(`${name}: ${data}`);
  }
  return { module: await WebAssembly.compile(data), script: workerScript };
}

/** Nothing works without the first engine, so what the reader has done waits for another try. @param {Size} size */
async function compileFirst(size) {
  for (;;) {
    try {
      return await compile(size);
    } catch (error) {
      console.error(error);
      await askToRetry(error instanceof Gone);
    }
  }
}

/** @type {Promise<Wasm> | undefined} */
let first;
/** @type {Promise<Wasm> | undefined} */
let full;

/** Whether the page is known to need the full engine, which then does the small one's work too. */
const startsFull = Boolean(packed) || /^#(file=|experiment)/.test(location.hash);

/** Resolves to an engine of at least some size. @param {Size} size */
export function loadWasm(size) {
  if (size === "small" || startsFull) {
    first ??= whileLoading(compileFirst(startsFull ? "full" : "small"));
    return first;
  }
  full ??= whileLoading(compile("full")).catch((error) => {
    full = undefined;
    throw new Refusal({ message: String(error), text: { key: error instanceof Gone ? "load.gone" : "load.later" } });
  });
  return full;
}
