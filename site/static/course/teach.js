// The teacher's desk: write a narrated script, and get a link that plays it as a lesson.

import { app } from "../app.js";
import { $, h } from "../dom.js";
import { Draft } from "../draft.js";
import { Refusal } from "../refusal.js";
import { pageAddress } from "../sources.js";
import { copyField, replacedRemark, selectLine } from "../views/fields.js";
import { errorText } from "../views/notice.js";
import { pick, say, t } from "../words.js";

/** @import { Contents } from "../types.js" */

const statements = {
  say: 'say "…"',
  explain: 'explain "…"',
  ask: 'ask "…", right "…", wrong "…"',
  point: "point S1 C1 entry 2 state",
  row: 'row S1 votes as "…"',
  query: "{S1 commit}",
  expect: "expect leader = S1",
  contrast: "contrast break RULE",
};

/** Returns the function that describes the desk. @param {Contents} contents @param {() => void} draw */
export function teachersDesk({ groups }, draw) {
  let [link, problem] = ["", ""];
  const draft = new Draft("lesson-draft");
  const text = () => draft.text ?? t("course.teach.example");
  const area = () => /** @type {HTMLTextAreaElement} */ ($("#lesson-script"));

  /** @param {() => void} change */
  const edit = (change) => {
    change();
    [link, problem] = ["", ""];
    draw();
  };

  const makeLink = async () => {
    try {
      const sent = text();
      const made = await app.send("course.link", { text: sent, base: pageAddress() });
      if (sent === text()) link = made;
    } catch (error) {
      problem = say(errorText(error));
      if (error instanceof Refusal && error.line) selectLine(area(), error.line);
    }
    draw();
  };

  /** @param {Event} click */
  const startFrom = (click) => {
    /** @param {string} source */
    const take = (source) => {
      edit(() => draft.replace(source));
      area().scrollTop = 0;
    };
    app.openMenu(click, [
      { id: "example", label: t("course.teach.from.example"), run: () => take(t("course.teach.example")) },
      ...groups.flatMap(({ title, lessons }) => [
        pick(title),
        ...lessons.map(({ id, title }) => ({
          id,
          label: pick(title),
          run: () => app.send("course.source", { id }).then(take, app.complain),
        })),
      ]),
    ]);
  };

  return () =>
    h(
      "div.desk",
      null,
      h(
        "section.card",
        null,
        h("label", { for: "lesson-script" }, t("course.teach.about")),
        h("textarea", {
          id: "lesson-script",
          value: text(),
          wrap: "off",
          spellcheck: "false",
          oninput: () => edit(() => draft.edit(area().value)),
        }),
        h("p.verdict.refused", { role: "alert" }, problem),
        link && copyField("lesson-link", t("course.teach.link"), link),
        h(
          "div.buttons",
          null,
          draft.replaced && replacedRemark(() => edit(() => draft.takeUp(draft.replaced))),
          h("button", { id: "start-from", "aria-haspopup": true, onclick: startFrom }, t("course.teach.from")),
          link
            ? h("a.action", { id: "open-lesson", href: link }, t("course.teach.open"))
            : h("button.primary", { id: "make-link", onclick: makeLink }, t("course.teach.make")),
        ),
      ),
      h(
        "section.card",
        null,
        h("h2", null, t("course.teach.words")),
        h(
          "dl",
          null,
          Object.entries(statements).map(([id, usage]) => [
            h("dt", null, h("code", null, usage)),
            h("dd", null, t(`course.teach.${id}`)),
          ]),
        ),
        h("p.remark", null, t("course.teach.more")),
      ),
    );
}
