// The progress bar that shows while an engine is loading.

import { $, h, patch } from "../dom.js";
import { t } from "../words.js";

const root = document.documentElement;
let tasks = 0;
let share = 0;
/** Whether something that the reader did is waiting. */
let held = false;
/** @type {{gone: boolean, retry: () => void} | undefined} */
let failure;

/** The key of what to say. Before the first picture, that is what the reader is waiting for. */
function status() {
  if (failure) return failure.gone ? "load.gone" : "load.failed";
  if ("ready" in root.dataset) return held ? "load.held" : "load.engine";
  return /^#(run|file)=/.test(location.hash) ? "load.shared" : "load.engine";
}

function draw() {
  root.toggleAttribute("data-loading", tasks > 0);
  const text = t(status());
  patch(
    $("#loading"),
    tasks > 0 && h("p", null, text),
    tasks > 0 &&
      (failure
        ? h("button.small", { id: "retry", onclick: failure.retry }, t(failure.gone ? "load.reload" : "load.retry"))
        : h("progress", { "aria-label": text, value: share })),
  );
}

new MutationObserver(draw).observe(root, { attributeFilter: ["lang", "data-ready"] });

/** Shows the bar until a promise has settled. @template T @param {Promise<T>} promise */
export function whileLoading(promise) {
  if (tasks++ === 0) [share, held] = [0, false];
  draw();
  return promise.finally(() => {
    tasks--;
    draw();
  });
}

/** @param {number} done from 0 to 1 */
export function showProgress(done) {
  share = Math.floor(done * 100) / 100;
  draw();
}

/** Says that the run stands still until the engine is there. */
export function showHeld() {
  held = true;
  draw();
}

export const isHeld = () => held && tasks > 0;

/** Resolves when the reader wants another try, or the network is back. @param {boolean} gone whether only a reload can help */
export async function askToRetry(gone) {
  await new Promise((resolve) => {
    failure = { gone, retry: gone ? () => location.reload() : () => resolve(undefined) };
    addEventListener("online", resolve, { once: true });
    draw();
  });
  failure = undefined;
  showProgress(0);
}
