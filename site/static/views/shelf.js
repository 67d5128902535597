// The list of what is on the shelf.

import { $, classes, h, lazily } from "../dom.js";
import { Draft } from "../draft.js";
import { programEngine } from "../player.js";
import { keptSource, releaseSource, shelved } from "../shelf.js";
import { opened } from "../sources.js";
import { goTo } from "../tabs.js";
import { language, pick, t } from "../words.js";
import { keepNow, putBack, remove, reopen } from "../work.js";
import { closeDialog, download, openDialog } from "./dialog.js";
import { scriptDialog } from "./editor.js";
import { complain } from "./notice.js";

/** @import { Item } from "../shelf.js" */

/** Saves the files that were opened, the text that was written, and a script for each branch. @param {Item} item */
export async function downloadItem({ kind, text, snapshot }) {
  if (!snapshot) return download(`${kind}.raft`, text ?? "");
  const source = kind === "file" ? await keptSource(snapshot.sourceKey ?? "") : undefined;
  let offset = 0;
  for (const { name, size } of source?.file
    ? (source.args.files ?? [{ ...source.args, size: source.file.size }])
    : []) {
    download(name ?? "trace", source?.file?.slice(offset, offset + size) ?? "");
    offset += size;
  }
  const { branches, untouched } = snapshot.session;
  if (branches[0].script) download("script.raft", branches[0].script);
  if (source && untouched) return;
  for (const [i, { recipe }] of branches.entries()) {
    if (recipe) download(branches.length > 1 ? `run-${i + 1}.raft` : "run.raft", recipe);
  }
}

/** @param {Item} item */
async function open(item) {
  closeDialog();
  if (item.kind === "script-draft") return scriptDialog(item.text);
  if (item.kind !== "lesson-draft") return reopen(item);
  new Draft(item.kind).takeUp(item.text ?? "");
  await goTo("#teach");
}

/** @param {string} text */
function lineCount(text) {
  let lines = 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

/** What to know an item by. @param {Item} item */
function describe({ kind, text, snapshot }) {
  const { session, place, opening } = snapshot ?? {};
  const lines = (text ?? session?.branches[0].script ?? "").split("\n", 200).filter((line) => line.trim());
  const written = (lines.find((line) => /^title\s/.test(line)) ?? lines[0] ?? "").replace(
    /^(title\s+"?|#\s*)([^"]*).*/,
    "$2",
  );
  const branches = session?.branches.length ?? 0;
  const facts = [
    branches > 1 && t("shelf.branches", { count: branches }),
    opening &&
      new Intl.NumberFormat(language, { style: "unit", unit: "kilobyte" }).format(Math.ceil(opening.size / 1000)),
    text && t("shelf.lines", { count: lineCount(text.trimEnd()) }),
  ];
  const actions = session?.latest?.join(" · ") ?? "";
  const title = (place?.title && pick(place.title)) || opening?.name || written;
  return {
    title: title || actions || t(`shelf.kind.${kind}`),
    facts,
    sample: title && (actions || lines.slice(-3).join(" · ")),
  };
}

export async function shelfDialog() {
  await keepNow();
  const items = await shelved();
  /** A removed item keeps its row while the list is open, so that no other slides under the pointer. @type {Set<Item>} */
  const removed = new Set();
  const dates = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

  /** @param {Item[]} some @param {boolean} gone */
  const setRemoved = async (some, gone) => {
    for (const item of some) {
      if (gone) removed.add(item);
      else removed.delete(item);
    }
    draw();
    await Promise.all(some.map((item) => (gone ? remove(item) : putBack(item))));
  };
  /** @param {Item} item */
  const row = (item) => {
    const { title, facts, sample } = describe(item);
    const gone = removed.has(item);
    const needsProgram = item.snapshot?.session.program && !programEngine;
    /** @param {string} id @param {() => Promise<unknown>} run @param {boolean} [disabled] */
    const button = (id, run, disabled) =>
      h("button.small", { "data-shelf": id, disabled, onclick: () => run().catch(complain) }, t(`shelf.${id}`));
    const toggle = () => setRemoved([item], !gone);
    return [
      h(
        "div",
        null,
        h("b", null, title.slice(0, 200)),
        h("small", null, [t(`shelf.kind.${item.kind}`), ...facts, dates.format(item.when)].filter(Boolean).join(" · ")),
        sample && h("code", null, sample.slice(0, 200)),
        needsProgram && h("small", null, t("shelf.needs-program")),
        item.unsaved && h("small.unsaved", null, t("shelf.unsaved")),
      ),
      h(
        "div.row",
        null,
        gone ? button("put-back", toggle) : button("open", () => open(item), needsProgram),
        button("download", () => downloadItem(item)),
        button("remove", toggle, gone),
      ),
    ];
  };
  const list = () => {
    const allGone = removed.size === items.length;
    const onclick = () =>
      setRemoved(allGone ? items : items.filter((item) => !removed.has(item)), !allGone).catch(complain);
    return [
      h(
        "ul.shelf",
        null,
        items.map((item) => {
          const gone = removed.has(item);
          return lazily(h("li", { "data-kind": item.kind, class: classes({ gone }) }), gone, () => row(item));
        }),
      ),
      items.length > 1 &&
        h(
          "div.buttons",
          null,
          h("button", { id: "shelf-all", onclick }, t(allGone ? "shelf.put-back-all" : "shelf.remove-all")),
        ),
    ];
  };
  const draw = openDialog("shelf", () => [
    h("p.remark", null, t("shelf.about")),
    items.length ? list() : h("p", null, t("shelf.empty")),
  ]);
  const releaseFiles = () => {
    for (const { snapshot } of removed) {
      if (snapshot?.sourceKey && snapshot.sourceKey !== opened.source?.key) releaseSource(snapshot.sourceKey);
    }
  };
  $("#dialog").addEventListener("close", releaseFiles, { once: true });
}
