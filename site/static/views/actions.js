// The buttons for what the frame offers to do to the selection. Each is a line of script.

import { $, h, patch } from "../dom.js";
import { act, mayDo, onChange, select, state } from "../player.js";
import { t } from "../words.js";
import { closeDialog, openDialog, openMenu } from "./dialog.js";
import { resumeAfterMessage } from "./gestures.js";
import { notify } from "./notice.js";
import { askAboutNode } from "./panel.js";

/** @import { NodeView, Offer, Offers, Scene, Selection } from "../types.js" */

/** @param {string} titleKey @param {import("../dom.js").Child} fields @param {(form: FormData) => string[]} words */
function ask(titleKey, fields, words) {
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const line = words(new FormData(/** @type {HTMLFormElement} */ (event.target)));
    closeDialog();
    act(...line);
  };
  const submit = h("div.buttons", null, h("button.primary", { id: "confirm" }, t("confirm")));
  openDialog(titleKey, () => h("form", { onsubmit }, h("p", null, t(`${titleKey}.about`)), fields, submit));
}

/** Asks for some nodes, and does the verb to them. @param {string} verb @param {Scene} scene @param {(node: NodeView) => boolean} checked */
function askNodes(verb, scene, checked) {
  const boxes = scene.nodes.map((node) =>
    h(
      "label",
      null,
      h("input", { type: "checkbox", name: "node", value: node.name, checked: checked(node) }),
      node.name,
    ),
  );
  ask(`ask.${verb}`, h("div.row", null, boxes), (form) => [verb, ...form.getAll("node").map(String)]);
}

/** @param {string[]} at */
function askRequest(at) {
  const fields = h(
    "div.row",
    null,
    h(
      "select",
      { name: "op", "aria-label": t("ask.request.op") },
      ["put", "append", "get"].map((op) => h("option", null, op)),
    ),
    h("input", { name: "key", value: "x", required: true, "aria-label": t("ask.request.key") }),
    h("input", { name: "value", value: "1", "aria-label": t("ask.request.value") }),
  );
  ask("ask.request", fields, (form) => {
    const [op, key, value] = ["op", "key", "value"].map((name) => String(form.get(name)));
    return [op, key, ...(op === "get" ? [] : [value]), ...at];
  });
}

/** The dialogs of the offers that ask. @type {Record<string, (scene: Scene, rest: string[]) => void>} */
const dialogs = {
  request: (_, at) => askRequest(at),
  partition: (scene) => askNodes("partition", scene, () => false),
  voters: (scene) => askNodes("voters", scene, (node) => !node.member && !node.removed),
};

/** @param {Offer} offer */
async function run({ id, words, ask }) {
  if (ask) return state.frame && dialogs[id](state.frame.scene, words.slice(1));
  if ((await act(...words)) && state.view.selection.kind === "message") {
    resumeAfterMessage();
    if (id === "drop") select({});
  }
}

/** Does the first of these actions that the selection has. @param {string[]} ids */
export async function runAction(...ids) {
  const { frame, view, engine } = state;
  if (!frame) return;
  if (!frame.run.drivable) return notify({ key: "error.no-recipe" });
  const { kind, node, peer, event, id } = frame.offers.selection;
  const shown = Object.entries({ kind, node, peer, event, id });
  const current = shown.every(([name, value]) => value === view.selection[/** @type {keyof Selection} */ (name)]);
  /** @type {Offers} */
  const { actions } = current ? frame.offers : await engine.send("offers", view.selection);
  const [offer] = ids.flatMap((id) => actions.filter((each) => each.id === id || each.id === `${id}-leader`));
  if (offer) run(offer);
}

/** The headings of the menu, each with the actions under it. The first takes the rest. @type {Record<string, string[]>} */
const headings = {
  node: [],
  network: ["cut", "partition", "heal"],
  members: ["transfer", "add", "remove", "wipe", "voters"],
  clients: ["request"],
};
const sections = Object.keys(headings);
const sectionOf = (/** @type {Offer} */ { id }) =>
  sections.find((section) => headings[section].includes(id)) ?? sections[0];

/** @param {import("../player.js").Frame} frame */
const failed = ({ scene }) => scene.checks[state.catalogue.checks.findIndex(({ id }) => id === "program")] === "v";

onChange(["scene", "offers"], (frame) => {
  const { subject } = frame.offers;
  const actions = frame.offers.actions.filter(({ words }) => mayDo(words));
  const label = (/** @type {Offer} */ { id, args }) => t(`do.${id}`, args);
  const more = sections.flatMap((section) => {
    const items = actions
      .filter((action) => action.more && sectionOf(action) === section)
      .map((action) => ({
        id: action.id === "cut" ? action.words.join("-") : action.id,
        label: label(action),
        run: () => run(action),
      }));
    return items.length ? [t(`do.section.${section}`), ...items] : [];
  });
  if (state.view.selection.kind === "node" && document.documentElement.dataset.tab !== "play") {
    more.unshift({ id: "details", label: t("do.details"), run: async () => askAboutNode() });
  }
  patch(
    $("#actions"),
    subject && frame.run.drivable && h("b", null, subject),
    actions
      .filter((action) => !action.more)
      .map((action, i) =>
        h(
          "button",
          {
            key: `${action.id} ${i}`,
            "data-do": action.id,
            disabled: Boolean(action.disabled),
            onclick: () => run(action),
          },
          label(action),
        ),
      ),
    more.length > 0 &&
      h(
        "button.square",
        {
          id: "more",
          "aria-label": t("do.more"),
          title: t("do.more"),
          "aria-haspopup": true,
          onclick: (/** @type {Event} */ e) => openMenu(e, more),
        },
        "⋯",
      ),
    frame.run.drivable && failed(frame) && h("p.remark", null, t("program.stopped")),
    !frame.run.drivable && h("p.remark", null, t(frame.run.nodes === "program" ? "program.recorded" : "recorded")),
  );
});
