// Where a step of a story is in the opened file, and in the traced program.

import { h } from "../dom.js";
import { opened } from "../sources.js";
import { say, t } from "../words.js";
import { complain } from "./notice.js";

/** @import { Step } from "../types.js" */

/** The step's line leads to the file's own text, if the page has that. @param {Step} step @param {Step[]} story */
export function placeInFile(step, story) {
  const { line, source } = step;
  const onclick = () => import("./lines.js").then(({ linesDialog }) => linesDialog(step, story)).catch(complain);
  return (
    (line || source) &&
    h(
      "span.place",
      null,
      line &&
        (opened.source?.text
          ? h("button.link", { "data-lines": step.event, title: t("lines.show"), onclick }, say(line))
          : h("small", null, say(line))),
      " ",
      source && h("code", null, source),
    )
  );
}
