// The panel beside the picture, during a lesson.

import { app } from "../app.js";
import { classes, h, patch } from "../dom.js";
import { pageAddress } from "../sources.js";
import { cite, pick, say, t } from "../words.js";
import { latestNews, nodeRows } from "./parts.js";

/** @import { Walk } from "./lesson.js" */

/** @param {Walk} walk @param {Event} click */
function openMore(walk, click) {
  const items = [
    walk.pair && { id: "both", label: t("course.both"), run: () => walk.showBoth() },
    {
      id: "present",
      label: t(walk.presenting ? "course.present.end" : "course.present"),
      run: () => walk.togglePresenter(),
    },
    { id: "share", label: `${t("course.share")}…`, run: () => walk.share() },
    { id: "home", label: t("course.home"), run: () => walk.course.go(walk.home) },
  ];
  app.openMenu(
    click,
    items.filter((item) => item !== undefined),
  );
}

/** @param {Walk} walk */
function nextLabel(walk) {
  if (walk.mode === "playing") return t("course.skip");
  if (walk.mode === "end") return t("course.again");
  if (walk.mode !== "step" || walk.strayed) return t("course.return");
  if (walk.step.choices) return t("course.show");
  if (walk.index < walk.steps.length - 1) return t("course.next");
  return t(walk.embedded ? "course.again" : walk.following ? "course.following" : "course.finish");
}

/** @param {Walk} walk */
function bar(walk) {
  const { guided } = walk;
  // The second click of a double click would pass a question, or leave the lesson, unread.
  const next = (/** @type {MouseEvent} */ click) =>
    click.detail < 2 || nextLabel(walk) === t("course.next") ? walk.next() : undefined;
  return h(
    "div.bar",
    null,
    h("h2", null, pick(walk.lesson.title) || t("course.untitled")),
    h("span.count", { id: "lesson-count" }, `${walk.index + 1} / ${walk.steps.length}`),
    h(
      "div.controls",
      null,
      walk.embedded
        ? h(
            "a",
            {
              id: "lesson-full",
              href: pageAddress() + walk.fragment({ embed: false, step: walk.index + 1 }),
              target: "_blank",
            },
            t("course.full"),
          )
        : h(
            "button.square",
            {
              id: "lesson-more",
              "aria-label": t("course.more"),
              title: t("course.more"),
              "aria-haspopup": true,
              onclick: (/** @type {Event} */ e) => openMore(walk, e),
            },
            "⋯",
          ),
      guided &&
        !walk.embedded &&
        h(
          "button",
          { id: "take-over", title: t("course.take-over.about"), onclick: () => walk.takeOver() },
          t("course.take-over"),
        ),
      guided &&
        h(
          "button",
          { id: "lesson-back", disabled: walk.index === 0 && walk.mode !== "end", onclick: () => walk.back() },
          t("course.back"),
        ),
      h("button.primary", { id: "lesson-next", onclick: next }, nextLabel(walk)),
    ),
  );
}

/** @param {Walk} walk */
function question(walk) {
  const { choices = [] } = walk.step;
  const chosen = walk.answers.get(walk.index);
  const answered = chosen !== undefined;
  return [
    h(
      "div.answers",
      null,
      choices.map(({ text, right }, i) => {
        const marks = { right: answered && right, wrong: i === chosen && !right };
        return h(
          "button",
          { "data-choice": i, class: classes(marks), "aria-pressed": i === chosen, onclick: () => walk.answer(i) },
          marks.right ? "✓ " : marks.wrong && "✗ ",
          pick(text),
        );
      }),
    ),
    h("p.remark", null, t(!answered ? "course.predict" : choices[chosen].right ? "course.right" : "course.wrong")),
  ];
}

/** @param {Walk} walk */
function closingCard({ steps, answers }) {
  const questions = steps.filter(({ choices }) => choices).length;
  const right = [...answers].filter(([step, choice]) => steps[step].choices?.[choice].right).length;
  return [
    h("h3", null, t("course.end.title")),
    answers.size > 0 && h("p", null, t("course.end.score", { right, questions })),
    h("p", null, t("course.end.about"), " ", h("a", { id: "lesson-course", href: "#lessons" }, t("course.end.more"))),
  ];
}

/** @param {Walk} walk */
function telling(walk) {
  const { text, body, choices, rows, problems } = walk.step;
  switch (walk.mode) {
    case "playing":
      return h("p.news", { "aria-hidden": true }, app.playing && latestNews());
    case "step":
      return [
        problems &&
          h(
            "p.script-problems",
            null,
            h("b", null, t("course.problems")),
            problems.map((each) => each.text && h("span", null, say(each.text))),
          ),
        h("h3", null, pick(text)),
        body && h("p", null, body.map(pick).join(t("why.space"))),
        rows && nodeRows(rows),
        choices && question(walk),
      ];
    case "end":
      return closingCard(walk);
    default:
      return [
        h("h3", null, t(`course.${walk.mode}.title`)),
        h(
          "p",
          null,
          t(`course.${walk.mode}.about`),
          walk.mode === "own" &&
            walk.manual && [
              t("why.space"),
              t("course.manual"),
              " ",
              h("button.link", { id: "start-timers", onclick: () => walk.startTimers() }, t("course.timers")),
            ],
        ),
        h("p.news", { "aria-hidden": true }, latestNews()),
      ];
  }
}

/** The runs, and under each a dot for each of its steps. @param {Walk} walk */
function footer(walk) {
  const { runs } = walk.lesson;
  const dots = (/** @type {number} */ run) =>
    walk.steps.map(
      (step, i) => step.run === run && h("i", { class: classes({ past: i <= walk.index, ask: step.choices }) }),
    );
  /** @param {import("../types.js").LessonRun} run @param {number} i */
  const tab = (run, i) => {
    const onclick = () => walk.goTo(walk.steps.findIndex((step) => step.run === i));
    const caption = pick(run.caption) || t(run.contrasted ? "course.contrasted" : "course.written");
    return h(
      "button.run",
      { "data-run": i, "aria-current": i === walk.step.run, onclick },
      caption,
      runs.length < 5 && h("span.dots", null, dots(i)),
    );
  };
  return h(
    "div.runs",
    null,
    runs.length > 1 ? runs.map(tab) : h("span.dots", null, dots(0)),
    runs.length < 4 && h("span.section", null, cite(walk.entry?.source ?? "")),
  );
}

/** @param {Walk} walk */
export function drawLesson(walk) {
  patch(
    app.panel,
    h(
      "div.lesson",
      { "data-mode": walk.mode },
      bar(walk),
      h("div.telling", { class: classes({ strayed: walk.strayed }), "aria-live": "polite" }, telling(walk)),
      footer(walk),
    ),
  );
}
