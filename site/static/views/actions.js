// The buttons for what the frame offers to do to the selection. Each is a line of script.

import { $, h, patch } from "../dom.js";
import { act, mayDo, on, onChange, state } from "../player.js";
import { phrase, say, t } from "../words.js";
import { closeDialog, openDialog, openMenu } from "./dialog.js";
import { resumeAfterMessage } from "./gestures.js";
import { notify } from "./notice.js";
import { askAboutNode } from "./panel.js";

/** @import { NodeView, Offer, Offers, Scene, Selection } from "../types.js" */

/**
 * @param {string} titleKey @param {import("../dom.js").Child} fields @param {(form: FormData) => string[]} words
 * @param {(form: FormData) => string | false} [objection] the key of what is wrong with the form, if anything is
 */
function ask(titleKey, fields, words, objection) {
  /** @type {string | false | undefined} */
  let problem;
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
    problem = objection?.(form);
    if (problem) return draw();
    closeDialog();
    act(...words(form));
  };
  const draw = openDialog(titleKey, () =>
    h(
      "form",
      { onsubmit },
      h("p", null, t(`${titleKey}.about`)),
      fields,
      h(
        "div.buttons",
        null,
        h("p.problems", { role: "alert" }, problem && t(problem)),
        h("button.primary", { id: "confirm" }, t("confirm")),
      ),
    ),
  );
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
  const ticked = (/** @type {FormData} */ form) => form.getAll("node").map(String);
  ask(
    `ask.${verb}`,
    h("div.row", null, boxes),
    (form) => [verb, ...ticked(form)],
    (form) => {
      const { length } = ticked(form);
      return length ? verb === "partition" && length === boxes.length && "ask.partition.all" : "ask.none";
    },
  );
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

const label = (/** @type {Offer} */ { id, args }) => t(`do.${id}`, args);

/** @param {Offer} offer */
async function run(offer) {
  const { id, words, ask, unable } = offer;
  if (unable) return notify(phrase("unable", { action: label(offer), reason: say(unable) }), { brief: true });
  if (ask) return state.frame && dialogs[id](state.frame.scene, words.slice(1));
  if ((await act(...words)) && state.view.selection.kind === "message") resumeAfterMessage();
}

/** @param {Selection} selection @param {import("../player.js").Frame} frame @returns {Promise<Offers>} */
async function offersFor(selection, { offers }) {
  const { kind, node, peer, event, id } = offers.selection;
  const shown = Object.entries({ kind, node, peer, event, id });
  const current = shown.every(([name, value]) => value === selection[/** @type {keyof Selection} */ (name)]);
  return current ? offers : state.engine.send("offers", selection);
}

/** Does the first of these actions that applies to the selected node, or else to the cluster. @param {string[]} ids */
export async function runAction(...ids) {
  const { frame, view } = state;
  if (!frame) return;
  if (!frame.run.drivable) return notify({ key: "error.no-recipe" });
  const ofNode = view.selection.node && view.selection.kind !== "link";
  const { actions, subject } = await offersFor(ofNode ? view.selection : {}, frame);
  const offers = ids.flatMap((id) => actions.filter((each) => each.id === id || each.id === `${id}-leader`));
  const offer = offers.find(({ unable }) => !unable) ?? offers[0];
  if (offer) return run(offer);
  const missing = ofNode && !subject;
  const reason = t(missing ? "unable.no-node" : ofNode || ids[0] !== "timeout" ? "unable.now" : "unable.select");
  notify(phrase("unable", { action: t(`do.${ids[0]}`), reason }), { brief: true });
}

const identity = (/** @type {Offer} */ { id, args }) => `${id} ${args?.from}`;

/** The buttons that the selection has had since it was made. @type {{selection: string, offers: Offer[]} | undefined} */
let bar;
on("load", () => {
  bar = undefined;
});

/**
 * Keeps each button in its place for as long as the selection lasts, so that none changes its meaning under
 * the pointer or loses the focus. One that is no longer offered stays, and a new one goes to the end.
 * @param {Offers} offers
 */
function steady(offers) {
  const selection = JSON.stringify(offers.selection);
  const fresh = new Map(offers.actions.filter(({ more }) => !more).map((offer) => [identity(offer), offer]));
  const kept = (bar?.selection === selection ? bar.offers : []).map((old) => {
    const offer = fresh.get(identity(old)) ?? { ...old, unable: { key: "unable.now" } };
    fresh.delete(identity(old));
    return offer;
  });
  bar = { selection, offers: [...kept, ...fresh.values()] };
  return bar.offers;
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

/** @param {import("../player.js").Frame} frame */
function draw(frame) {
  const { subject } = frame.offers;
  const allowed = (/** @type {Offer} */ { words }) => mayDo(words);
  const actions = frame.offers.actions.filter(allowed);
  const more = sections.flatMap((section) => {
    const items = actions
      .filter((action) => action.more && sectionOf(action) === section)
      .map((action) => ({
        id: action.id === "cut" ? action.words.join("-") : action.id,
        label: action.unable ? `${label(action)} · ${say(action.unable)}` : label(action),
        unable: Boolean(action.unable),
        run: () => run(action),
      }));
    return items.length ? [t(`do.section.${section}`), ...items] : [];
  });
  if (state.view.selection.kind === "node" && document.documentElement.dataset.tab !== "play") {
    more.unshift({ id: "details", label: t("do.details"), unable: false, run: async () => askAboutNode() });
  }
  patch(
    $("#actions"),
    subject && frame.run.drivable && h("b", null, subject),
    steady(frame.offers)
      .filter(allowed)
      .map((action) =>
        h(
          "button",
          {
            key: identity(action),
            "data-do": action.id,
            "aria-disabled": Boolean(action.unable),
            title: action.unable && say(action.unable),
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
    !frame.run.drivable &&
      !frame.run.reading &&
      h("p.remark", null, t(frame.run.nodes === "program" ? "program.recorded" : "recorded")),
  );
}

onChange(["offers"], draw, failed);
