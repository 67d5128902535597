// What can be done to the selection: each button is a line of script.

import { $, h, patch } from "../dom.js";
import { act, mayDo, onChange, select, state } from "../player.js";
import { t } from "../words.js";
import { closeDialog, openDialog, openMenu } from "./dialog.js";
import { resumeAfterMessage } from "./gestures.js";
import { askAboutNode } from "./panel.js";

/** @import { Frame } from "../player.js" */
/** @import { NodeView, Scene } from "../types.js" */
/** @typedef {{id: string, words: string[], args?: Record<string, string>, ask?: () => void, more?: boolean}} Action */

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

/** @param {Scene} scene @param {string[]} at @returns {Action[]} */
function requests(scene, at) {
  return [
    { id: "write", words: ["put", "x", String(scene.calls + 1), ...at] },
    { id: "read", words: ["get", "x", ...at] },
    { id: "request", words: ["put"], ask: () => askRequest(at), more: true },
  ];
}

/** @param {Scene} scene @returns {Action[]} */
function clusterActions(scene) {
  const broken = scene.groups > 1 || scene.cuts || scene.stalls;
  const name = `S${scene.nodes.length + 1}`;
  return [
    { id: "partition", words: ["partition"], ask: () => askNodes("partition", scene, () => false), more: true },
    ...(broken ? [{ id: "heal", words: ["heal"], more: Boolean(state.view.selection.node) }] : []),
    ...(scene.nodes.length < 9 ? [{ id: "add", words: ["add", name], args: { node: name }, more: true }] : []),
    {
      id: "voters",
      words: ["voters"],
      ask: () => askNodes("voters", scene, (node) => !node.member && !node.removed),
      more: true,
    },
  ];
}

/** @param {Scene} scene @param {NodeView} node @returns {Action[]} */
function nodeActions(scene, node) {
  const { name, role, member, removed, wiped } = node;
  /** @param {string} id @param {unknown} applies @param {boolean} [more] @param {string[]} words */
  const when = (id, applies, more = false, words = [id, name]) =>
    applies ? [{ id, words, more, args: { node: name } }] : [];
  const [up, running] = [role !== "down", role !== "down" && !node.paused];
  return [
    ...requests(scene, ["at", name]),
    ...when("crash", up),
    ...when("restart", !wiped, up),
    ...when("isolate", true),
    ...when("resume", node.paused),
    ...when("timeout", running && role !== "leader" && !member),
    ...when("heartbeat", running && role === "leader", true),
    ...when("promote", member === "learner" && !removed),
    ...when("add", removed || member === "outside"),
    ...when("wipe", removed && !wiped, true),
    ...when("pause", running, role !== "leader"),
    ...when("transfer", up && role !== "leader" && !member && !removed, true),
    ...when("snapshot", running, true),
    ...when("remove", !removed && member !== "outside", true),
    ...when(node.stuck ? "unstick" : "stick", true, true, ["disk", name, node.stuck ? "working" : "stuck"]),
    ...scene.nodes
      .filter((other) => other !== node)
      .map((other) => ({
        id: "cut",
        words: ["cut", name, other.name],
        args: { from: name, to: other.name },
        more: true,
      })),
    ...clusterActions(scene),
  ];
}

/** @param {Scene} scene @param {number} a @param {number} b @returns {Action[]} */
function linkActions(scene, a, b) {
  return [
    [a, b],
    [b, a],
  ].map(([i, j]) => {
    const [from, to] = [scene.nodes[i - 1], scene.nodes[j - 1]];
    const listed = [...(scene.cuts ?? []), ...(scene.stalls ?? [])].some((route) => route[0] === i && route[1] === j);
    const id = listed || from.group !== to.group ? "mend" : "cut";
    return { id, words: [id, from.name, to.name], args: { from: from.name, to: to.name } };
  });
}

/** Returns what is selected, by name, and its actions. @param {Frame} frame @returns {[string, Action[]]} */
function available({ scene, story }) {
  const { kind, node = 0, peer = 0, id = "" } = state.view.selection;
  const [selected, leader] = [scene.nodes[node - 1], scene.nodes[scene.leader - 1]];
  const message = story.selected?.message;
  if (kind === "message" && message) {
    const verbs = [story.selected?.held ? "release" : "hold", "drop", "duplicate", "deliver"];
    return [`${message[0]} → ${message[1]}`, verbs.map((verb) => ({ id: verb, words: [verb, ...message] }))];
  }
  if (kind === "link" && selected && scene.nodes[peer - 1]) return ["", linkActions(scene, node, peer)];
  if (kind === "client" && scene.clients?.some((client) => client.name === id && client.waiting)) {
    return [id, [{ id: "retry", words: ["retry", id] }, ...clusterActions(scene)]];
  }
  if (selected) return [selected.name, nodeActions(scene, selected)];
  const onLeader = ["crash", "isolate"].map((verb) => ({
    id: `${verb}-leader`,
    words: leader ? [verb, leader.name] : [],
  }));
  return ["", [...requests(scene, []), ...onLeader, ...clusterActions(scene)]];
}

/** @param {Action} action */
async function run({ words, ask }) {
  if (ask) return ask();
  if (words.length && (await act(...words)) && state.view.selection.kind === "message") {
    resumeAfterMessage();
    if (words[0] === "drop") select({});
  }
}

/** Does the first of these actions that the selection has. @param {string[]} ids */
export function runAction(...ids) {
  const all = state.frame ? available(state.frame)[1] : [];
  const [action] = ids.flatMap((id) => all.filter((each) => each.id === id || each.id === `${id}-leader`));
  if (action) run(action);
}

/** The headings of the menu, each with the actions under it. The first takes the rest. @type {Record<string, string[]>} */
const headings = {
  node: [],
  network: ["cut", "partition", "heal"],
  members: ["transfer", "add", "remove", "wipe", "voters"],
  clients: ["request"],
};
const sections = Object.keys(headings);
const sectionOf = (/** @type {Action} */ { id }) =>
  sections.find((section) => headings[section].includes(id)) ?? sections[0];

onChange(["scene", "story"], (frame) => {
  const [subject, all] = available(frame);
  const actions = all.filter(({ id, words }) => mayDo(words.length ? words : [id.split("-")[0]]));
  const label = (/** @type {Action} */ { id, args }) => t(`do.${id}`, args);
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
            disabled: !action.words.length,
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
    !frame.run.drivable && h("p.remark", null, t("recorded")),
  );
});
