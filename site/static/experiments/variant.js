// An experiment under some assumptions, and the form that changes them.

import { $, classes, h } from "../dom.js";
import { errorText } from "../views/notice.js";
import { say, t } from "../words.js";
import { ask } from "./engine.js";

/** @import { Assumed, ExperimentInfo } from "../types.js" */

/**
 * @typedef {object} Variant
 * @property {ExperimentInfo} experiment
 * @property {Assumed["assumptions"]} assumptions
 * @property {Record<string, string>} changes the values that are not the usual ones, by name
 * @property {string} address
 */

/** @param {ExperimentInfo} experiment @param {Assumed["assumptions"]} assumptions @returns {Variant} */
function variantOf(experiment, assumptions) {
  const changed = assumptions.filter(({ value, usual }) => value !== usual).map(({ name, value }) => [name, value]);
  const address = `#${new URLSearchParams([["experiment", experiment.id], ...changed])}`;
  return { experiment, assumptions, changes: Object.fromEntries(changed), address };
}

/** Fails on a value that Go does not accept. @param {ExperimentInfo} experiment @param {object} [changes] */
export async function assuming(experiment, changes) {
  /** @type {Assumed} */
  const { assumptions } = await ask("assume", { id: experiment.id, changes });
  return variantOf(experiment, assumptions);
}

/** @param {Variant} variant */
function guesses({ experiment, assumptions }) {
  return assumptions.map(
    (guessed) =>
      guessed.guesses &&
      h(
        "div.row.guesses",
        null,
        h("span", null, t("experiments.guesses", { assumption: say(guessed.label) })),
        guessed.guesses.map((value) => {
          const changed = assumptions.map((each) => (each === guessed ? { ...each, value } : each));
          return h(
            "a",
            { href: variantOf(experiment, changed).address, "aria-current": value === guessed.value },
            value,
          );
        }),
      ),
  );
}

/** Why the form was last refused, until another variant is shown. @type {import("../types.js").WordsPhrase | undefined} */
let problem;

/** Replaces what was typed by the assumptions in force. The form must be on the stage. @param {Variant} variant */
export function resetForm({ assumptions }) {
  problem = undefined;
  for (const { name, value } of assumptions) Object.assign($(`.assumptions [name=${name}]`), { value });
}

/** @param {Variant} variant @param {() => void} redraw */
export function assumptionsForm(variant, redraw) {
  const { experiment, assumptions, changes } = variant;
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    const typed = Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (event.target)));
    try {
      location.hash = (await assuming(experiment, typed)).address;
      problem = undefined;
    } catch (error) {
      problem = errorText(error);
    }
    redraw();
  };
  return h(
    "form.card.assumptions",
    { onsubmit, "aria-label": t("experiments.assumptions") },
    h(
      "div.row",
      null,
      h("h3", null, t("experiments.assumptions")),
      assumptions.map(({ name, label, value, usual }) =>
        h(
          "label",
          { key: `${experiment.id} ${name}`, class: classes({ changed: value !== usual }) },
          say(label),
          h("input", { name, value, size: name === "nodes" ? 2 : 10, spellcheck: "false", autocapitalize: "none" }),
        ),
      ),
      h("button.small.primary", { id: "experiment-run" }, t("experiments.run")),
      Object.keys(changes).length > 0 &&
        h("a", { id: "experiment-usual", href: `#experiment=${experiment.id}` }, t("experiments.usual")),
    ),
    h("p.problems", { role: "alert" }, problem && say(problem)),
    experiment.caveat && h("p.remark", null, say(experiment.caveat)),
    guesses(variant),
  );
}
