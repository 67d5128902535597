// The one place where the page speaks up: errors, remarks and progress.

import { $, h, patch } from "../dom.js";
import { Refusal } from "../refusal.js";
import { phrase, say, t } from "../words.js";

/** @import { WordsPhrase } from "../types.js" */

const box = $("#notice");
/** @type {object | undefined} What the box is showing. */
let owner;

/** @param {object} [notice] only if it is still this one */
function dismiss(notice = owner) {
  if (notice === owner) patch(box);
}

/** @param {WordsPhrase} text @param {{brief?: boolean, error?: boolean, action?: {key: string, run: () => unknown}}} [options] */
export function notify(text, { brief, error, action } = {}) {
  owner = text;
  const act = () => {
    if (brief) dismiss();
    action?.run();
  };
  patch(
    box,
    h(
      "div",
      { class: error && "error" },
      h("p", null, say(text)),
      action && h("button", { onclick: act }, t(action.key)),
      h("button.quiet", { "aria-label": t("close"), onclick: () => dismiss() }, "×"),
    ),
  );
  if (brief) setTimeout(() => dismiss(text), action ? 10_000 : 5000);
}

/** @param {unknown} error @returns {WordsPhrase} */
export function errorText(error) {
  if (error instanceof Refusal && error.text) return error.text;
  return phrase("plain", { text: error instanceof Error ? error.message : String(error) });
}

/** Shows an error, unless it only says that something was cancelled. @param {unknown} error */
export function complain(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  const text = errorText(error);
  const slight = text.key === "error.idle" || text.key === "error.nothing-next";
  notify(text, { error: !slight, brief: slight });
}

/** @param {WordsPhrase} text @param {() => void} cancel */
export function showProgress(text, cancel) {
  owner = text;
  /** @param {number} [share] */
  const update = (share) =>
    owner === text &&
    patch(
      box,
      h(
        "div.progress",
        null,
        h("p", null, say(text)),
        h("progress", { "aria-label": say(text), ...(share ? { value: share } : {}) }),
        h("button", { id: "cancel", onclick: cancel }, t("cancel")),
      ),
    );
  update();
  return { update, end: () => dismiss(text) };
}
