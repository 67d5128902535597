// The settings of the shown run, as a form.

import { $, h } from "../dom.js";
import { act, play, send, state } from "../player.js";
import { say, t } from "../words.js";
import { closeDialog, openDialog } from "./dialog.js";
import { complain, errorText } from "./notice.js";

/** @import { Setting } from "../types.js" */

/** These come first; the others are folded away. */
const common = [
  "nodes",
  "seed",
  "timeout",
  "heartbeat",
  "pre-vote",
  "check-quorum",
  "backtracking",
  "reads",
  "delay",
  "loss",
  "write-rate",
  "snapshot-threshold",
];

/** @param {Setting} setting */
function field({ name, value, choices, meaning }) {
  const options = choices?.map((choice) => h("option", { selected: choice === value }, choice));
  const control = options ? h("select", { name }, options) : h("input", { name, value, spellcheck: "false" });
  return h("label.setting", null, h("code", null, name), control, h("small", null, say(meaning).replaceAll("`", "")));
}

/** @param {Setting[]} settings */
function groups(settings) {
  return [true, false].map((live) =>
    h(
      "fieldset",
      null,
      h("legend", null, t(live ? "settings.live" : "settings.fixed")),
      settings.filter((s) => s.live === live).map(field),
    ),
  );
}

export async function settingsDialog() {
  /** @type {Setting[] | undefined} */
  const settings = await state.engine.send("settings").catch(complain);
  if (!settings) return;
  const clocks = state.frame?.scene.nodes.map(({ name, clock }) => ({ name, rate: String(clock ?? 100) })) ?? [];
  let problem = "";

  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ ($("#settings-form")));
    try {
      const { branched } = await send("configure", { changes: settings.map(({ name }) => [name, form.get(name)]) });
      for (const node of state.frame?.scene.nodes ?? []) {
        const rate = form.get(node.name);
        if (rate && Number(rate) !== (node.clock ?? 100)) await act("clock", node.name, `${rate}%`);
      }
      closeDialog();
      if (branched) play();
    } catch (error) {
      problem = say(errorText(error));
      draw();
    }
  };
  const draw = openDialog("settings", () =>
    h(
      "form",
      { id: "settings-form", onsubmit },
      groups(common.flatMap((name) => settings.filter((s) => s.name === name))),
      h(
        "fieldset.clocks",
        null,
        h("legend", null, t("settings.clocks")),
        clocks.map(({ name, rate }) =>
          h("label", null, name, h("input", { name, type: "number", min: 1, max: 1000, value: rate })),
        ),
      ),
      h(
        "details",
        null,
        h("summary", null, t("settings.more")),
        groups(settings.filter((s) => !common.includes(s.name))),
      ),
      h(
        "div.buttons",
        null,
        h("p.problems", { role: "alert" }, problem),
        h("button.primary", { id: "apply" }, t("settings.apply")),
      ),
    ),
  );
}
