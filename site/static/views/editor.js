// The script editor. It opens on the draft, or else on the run that is shown.

import { $, h } from "../dom.js";
import { Draft } from "../draft.js";
import { loadScript, play, programEngine, state } from "../player.js";
import { Refusal } from "../refusal.js";
import { enterPlay } from "../tabs.js";
import { say, t } from "../words.js";
import { closeDialog, openDialog } from "./dialog.js";
import { shownScript } from "./export.js";
import { replacedRemark, selectLine } from "./fields.js";
import { errorText } from "./notice.js";

/** @param {string} [shelved] a draft to go on with */
export async function scriptDialog(shelved) {
  let current = await shownScript().catch(() => "");
  const draft = new Draft("script-draft");
  if (shelved) draft.takeUp(shelved);
  const text = () => draft.text ?? current;
  /** @type {{message: string, line?: number}[]} */
  let problems = [];
  /** Whether the text has been run in spite of its problems. */
  let ran = false;
  let running = false;
  const words = await (programEngine ?? state.engine).send("vocabulary");
  const area = () => /** @type {HTMLTextAreaElement} */ ($("#script"));

  /** @param {number} [line] */
  const goTo = (line) => {
    if (!line) return;
    selectLine(area(), line);
    $(".editor .wrong")?.scrollIntoView({ block: "nearest" });
  };
  /** @param {() => void} change */
  const changing = (change) => () => {
    change();
    ran = false;
    draw();
  };
  const watch = () => {
    closeDialog();
    play();
  };
  const run = async () => {
    if (running) return;
    [running, ran, problems] = [true, false, []];
    draw();
    try {
      const sent = text();
      const played = await loadScript({ text: sent, own: true }, programEngine);
      problems = (played.problems ?? []).map(({ text, line = 0, message }) => ({
        message: t("script.problem", { line, problem: text ? say(text) : message }),
        line,
      }));
      [current, ran] = [sent, true];
      if (draft.text === sent) draft.finish();
      await enterPlay();
    } catch (error) {
      problems = [{ message: say(errorText(error)), line: error instanceof Refusal ? error.line : 0 }];
    }
    running = false;
    if (!problems.length) return watch();
    draw();
    goTo(problems[0].line);
  };
  const draw = openDialog("script", () => {
    const lines = text().split("\n");
    const wrong = new Set(problems.map(({ line }) => line));
    return [
      h("label", { for: "script" }, t("script.about")),
      h(
        "div.editor",
        null,
        h(
          "div.gutter",
          { "aria-hidden": true },
          lines.map((_, i) => h("div", { class: wrong.has(i + 1) && "wrong" }, i + 1)),
        ),
        h("textarea", {
          id: "script",
          value: text(),
          rows: Math.max(lines.length + 1, 12),
          wrap: "off",
          spellcheck: "false",
          autofocus: true,
          oninput: changing(() => draft.edit(area().value)),
          onkeydown: (/** @type {KeyboardEvent} */ e) => e.key === "Enter" && (e.ctrlKey || e.metaKey) && run(),
        }),
      ),
      h(
        "div.problems",
        { role: "alert" },
        problems.map(({ message, line }) => h("button.link", { onclick: () => goTo(line) }, message)),
      ),
      h(
        "div.buttons",
        null,
        running && h("progress", { "aria-label": t("script.run") }),
        draft.replaced && replacedRemark(changing(() => draft.takeUp(draft.replaced))),
        ran && h("button", { id: "script-watch", onclick: watch }, t("script.watch")),
        !ran &&
          h(
            "button",
            { id: "script-current", disabled: text() === current, onclick: changing(() => draft.replace(null)) },
            t("script.current"),
          ),
        h(
          "button.primary",
          { id: "run-script", "aria-disabled": running, onclick: run },
          t(programEngine ? "program.run" : "script.run"),
        ),
      ),
      h(
        "details",
        null,
        h("summary", null, t("script.words")),
        h("p.remark", null, t("script.time")),
        h(
          "dl.pairs",
          null,
          words.map((/** @type {import("../types.js").Word} */ word) => [
            h("dt", null, h("code", null, word.usage)),
            h("dd", null, say(word.meaning).replaceAll("`", "")),
          ]),
        ),
      ),
    ];
  });
}
