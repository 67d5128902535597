// All the rules by topic, each with what it prevents.

import { h } from "../dom.js";
import { state } from "../player.js";
import { closeDialog, openDialog } from "../views/dialog.js";
import { addStrings, t } from "../words.js";
import english from "./en.js";
import chinese from "./zh.js";

addStrings({ en: english, zh: chinese });

/** The first rule of each topic, in the order of the catalogue. @type {Record<string, string>} */
const topicStarts = {
  "count-vote-once": "elections",
  "check-previous-entry": "replication",
  "two-phase-reconfig": "membership",
  "confirm-leadership": "reads",
  "sync-before-ack": "storage",
  "review-during-reads": "progress",
};

/** @param {string} current @param {(rule: string) => void} choose */
export function listRules(current, choose) {
  /** @type {{topic: string, ids: string[]}[]} */
  const topics = [];
  for (const { id } of state.catalogue.rules) {
    if (topicStarts[id]) topics.push({ topic: topicStarts[id], ids: [] });
    topics.at(-1)?.ids.push(id);
  }
  /** @param {string} id */
  const choice = (id) => {
    const onclick = () => {
      closeDialog();
      choose(id);
    };
    return h(
      "button",
      { "data-rule": id, "aria-current": id === current, autofocus: id === current, onclick },
      h("b", null, t(`rule.name.${id}`)),
      h("small", null, t(`rule.prevents.${id}`)),
    );
  };
  openDialog("rules.pick", () => [
    h("p.remark", null, t("rules.pick.about")),
    topics.map(({ topic, ids }) => h("section.topic", null, h("h3", null, t(`rules.${topic}`)), ids.map(choice))),
  ]);
}
