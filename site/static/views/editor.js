// The script editor. It opens on the run that is shown.

import { $, h } from "../dom.js";
import { Refusal } from "../engine.js";
import { loadScript, on, play, programEngine, state } from "../player.js";
import { recall, remember } from "../preferences.js";
import { enterPlay } from "../tabs.js";
import { say, t } from "../words.js";
import { closeDialog, openDialog } from "./dialog.js";
import { selectLine } from "./fields.js";
import { errorText } from "./notice.js";

/** What the reader typed. It is offered again until they move on to another run. */
const keepDraft = (/** @type {string | null} */ text) => remember("sessionStorage", "draft", text);
on("action", () => keepDraft(null));

export async function scriptDialog() {
  const current = await state.engine.send("export.script").catch(() => "");
  /** @type {string} */
  let text = recall("sessionStorage", "draft") ?? current;
  /** @type {{message: string, line?: number}[]} */
  let problems = [];
  let running = false;
  const words = await (programEngine ?? state.engine).send("vocabulary");
  const area = () => /** @type {HTMLTextAreaElement} */ ($("#script"));

  /** @param {number} [line] */
  const goTo = (line) => {
    if (!line) return;
    selectLine(area(), line);
    $(".editor .wrong")?.scrollIntoView({ block: "nearest" });
  };
  /** @param {string} to */
  const edit = (to) => {
    text = to;
    keepDraft(text);
    draw();
  };
  const run = async () => {
    if (running) return;
    [running, problems] = [true, []];
    draw();
    try {
      problems = (await loadScript({ text }, programEngine)).failures ?? [];
      await enterPlay();
    } catch (error) {
      problems = [{ message: say(errorText(error)), line: error instanceof Refusal ? error.line : 0 }];
    }
    running = false;
    if (problems.length) {
      draw();
      return goTo(problems[0].line);
    }
    closeDialog();
    play();
  };
  const draw = openDialog("script", () => {
    const lines = text.split("\n");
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
          value: text,
          rows: Math.max(lines.length + 1, 12),
          wrap: "off",
          spellcheck: "false",
          autofocus: true,
          oninput: () => edit(area().value),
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
        text !== current && h("button", { id: "script-current", onclick: () => edit(current) }, t("script.current")),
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
