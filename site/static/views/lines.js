// The lines of the opened file around a step of a story, with the program's own
// prints among them. They are read when asked for, a screenful or two at a time.

import { $, classes, h } from "../dom.js";
import { pause, seek, state } from "../player.js";
import { opened } from "../sources.js";
import { say, t } from "../words.js";
import { closeDialog, openDialog } from "./dialog.js";
import { complain } from "./notice.js";

/** @import { Excerpt, Step } from "../types.js" */

/** @param {Step} step @param {number} [middle] @returns {Promise<Excerpt>} */
function excerptAt({ event }, middle) {
  const { args, file } = opened.source ?? {};
  return state.engine.send("lines", { ...args, event, middle }, { file });
}

/** @param {Step} step @param {Step[]} story */
export async function linesDialog(step, story) {
  pause();
  let excerpt = await excerptAt(step);
  const steps = story.filter(({ line }) => line);
  /** @param {string} selector @param {ScrollLogicalPosition} block */
  const scrollTo = (selector, block) => $(`.file-lines ${selector}`)?.scrollIntoView({ block, inline: "start" });

  /** @param {Step} to @param {number} [middle] */
  const turn = async (to, middle) => {
    const backwards = middle === excerpt.earlier;
    [excerpt, step] = [await excerptAt(to, middle), to];
    draw();
    if (!middle) scrollTo(".asked", "center");
    else scrollTo(backwards ? "> :last-child" : "> :first-child", "nearest");
  };
  /** @param {"earlier" | "later"} way */
  const more = (way) =>
    excerpt[way] > 0 &&
    h(
      "button.small",
      { id: `lines-${way}`, onclick: () => turn(step, excerpt[way]).catch(complain) },
      t(`lines.${way}`),
    );
  const showMoment = () => {
    closeDialog();
    seek({ event: step.event });
  };

  const draw = openDialog("lines", () => [
    h(
      "ol.file-story",
      null,
      steps.map((each) =>
        h(
          "li",
          null,
          h(
            "button.link",
            { "aria-current": each === step, onclick: () => turn(each).catch(complain) },
            h("small", null, each.line && say(each.line)),
            h("span", null, say(each.text), " ", each.source && h("code", null, each.source)),
          ),
        ),
      ),
    ),
    h(
      "div.file-lines",
      { tabindex: 0, role: "group", "aria-label": excerpt.file },
      more("earlier"),
      excerpt.lines.map(({ number, text, event, other }) => {
        const cited = steps.some((each) => each.event === event);
        return h(
          "div",
          { class: classes({ other, cited, asked: number === excerpt.line }) },
          h("small", null, number),
          h("code", null, text),
        );
      }),
      more("later"),
    ),
    h(
      "div.buttons",
      null,
      h("p.remark", null, h("b", null, excerpt.file), " ", t("lines.about")),
      h("button", { id: "lines-moment", onclick: showMoment }, t("lines.moment")),
    ),
  ]);
  scrollTo(".asked", "center");
}
