// The course's front pages: the path, the selection, the claims, the challenges
// and the teacher's desk.

import { app } from "../app.js";
import { classes, h, patch } from "../dom.js";
import { errorText } from "../views/notice.js";
import { cite, pick, say, t } from "../words.js";
import { done, markDone } from "./progress.js";
import { teachersDesk } from "./teach.js";

/** @import { ClaimEntry, Contents, Judgement, LessonEntry } from "../types.js" */
/** @import { Course, View } from "./types.js" */

const pages = {
  path: "#lessons",
  short: "#course=short",
  claims: "#claims",
  challenges: "#challenges",
  teach: "#teach",
};

/** @param {boolean} isDone @param {number} number */
function badge(isDone, number) {
  return isDone ? h("i.badge.done", { role: "img", "aria-label": t("course.done") }, "✓") : h("i.badge", null, number);
}

/** @param {string} page @param {import("../dom.js").Child} [action] */
function intro(page, action) {
  return h("div.intro", null, h("p", null, t(`course.${page}.about`)), action);
}

/** @param {Contents} contents */
function path({ groups }) {
  const all = groups.flatMap((group) => group.lessons);
  const next = all.find(({ id }) => !done("lesson", id));
  const item = (/** @type {LessonEntry} */ lesson) =>
    h(
      "li",
      null,
      h(
        "a",
        { href: `#lesson=${lesson.id}`, class: classes({ upcoming: lesson === next }) },
        badge(Boolean(done("lesson", lesson.id)), all.indexOf(lesson) + 1),
        pick(lesson.title),
      ),
    );
  const label = next && t(next === all[0] ? "course.begin" : "course.continue", { title: pick(next.title) });
  return [
    intro("path", next && h("a.action", { id: "course-begin", href: `#lesson=${next.id}` }, label)),
    h(
      "div.groups",
      null,
      groups.map(({ title, lessons }) =>
        h("section.card", null, h("h2", null, pick(title)), h("ol", null, lessons.map(item))),
      ),
    ),
  ];
}

/** @param {Contents} contents */
function selection({ groups }) {
  const lessons = groups.flatMap((group) => group.lessons).filter(({ minutes }) => minutes);
  let clock = 0;
  const item = (/** @type {LessonEntry} */ { id, title, minutes, source }) => {
    const from = clock;
    clock += minutes;
    return h(
      "li",
      null,
      h(
        "a",
        { href: `#lesson=${id}&short` },
        h("span.minutes", null, t("course.minutes", { from, to: clock })),
        h("b", null, pick(title)),
        h("span.point", null, t(`course.point.${id}`)),
        h("span.section", null, cite(source)),
      ),
    );
  };
  return [
    intro(
      "short",
      h("a.action", { id: "course-present", href: `#lesson=${lessons[0].id}&short&present` }, t("course.present")),
    ),
    h("ol.card.timetable", null, lessons.map(item)),
  ];
}

/** @param {Contents} contents @param {() => void} draw */
function claims({ claims: all }, draw) {
  const item = (/** @type {ClaimEntry} */ { id, says, answer, because, refusal }) => {
    const given = done("claim", id);
    const button = (/** @type {string} */ choice) => {
      const marks = { right: given && choice === answer, wrong: choice === given && choice !== answer };
      const onclick = () => {
        markDone("claim", id, choice);
        draw();
      };
      return h(
        "button.small",
        { "data-answer": choice, class: classes(marks), "aria-pressed": choice === given, onclick },
        marks.right ? "✓ " : marks.wrong && "✗ ",
        t(`course.answer.${choice}`),
      );
    };
    return h(
      "li.card",
      { "data-claim": id },
      h("h2", null, pick(says)),
      h(
        "div.answers",
        null,
        ["true", "false", "depends"].map(button),
        h("a", { href: `#claim=${id}` }, t("course.see")),
      ),
      h("div", { role: "status" }, given && [h("p", null, pick(because)), refusal && h("pre", null, say(refusal))]),
    );
  };
  return [intro("claims"), h("ol.claims", null, all.map(item))];
}

/** @param {Contents} contents @param {() => void} draw */
function challenges({ challenges: all }, draw) {
  const noVerdict = { standing: "", text: () => "" };
  let verdict = noVerdict;
  /** Counts the changes to the form. A verdict is only about what was in it. */
  let edits = 0;
  const oninput = () => {
    edits++;
    verdict = noVerdict;
    draw();
  };
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    const form = Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (event.target)));
    const about = edits;
    const judged = await app.send("course.judge", form).then(
      (/** @type {Judgement} */ { standing, reason }) => ({
        standing,
        text: () => t(`course.standing.${standing}`, { reason: pick(reason) }),
      }),
      (error) => ({ standing: "refused", text: () => say(errorText(error)) }),
    );
    if (about === edits) verdict = judged;
    draw();
  };
  return () => [
    intro("challenges"),
    h(
      "ol.challenges",
      null,
      all.map(({ id, title, task }, i) =>
        h(
          "li",
          null,
          h(
            "a.card",
            { href: `#challenge=${id}` },
            h("h2", null, badge(Boolean(done("challenge", id)), i + 1), pick(title)),
            h("p", null, pick(task.text)),
          ),
        ),
      ),
    ),
    h(
      "form.card",
      { onsubmit, oninput },
      h("h2", null, t("course.confirm")),
      h(
        "div.row",
        null,
        h(
          "select",
          { name: "id", "aria-label": t("course.confirm.which") },
          all.map(({ id, title }) => h("option", { value: id }, pick(title))),
        ),
        h("input", {
          name: "link",
          required: true,
          placeholder: t("course.confirm.link"),
          "aria-label": t("course.confirm.link"),
        }),
        h("button", { id: "confirm-solution" }, t("course.confirm.go")),
      ),
      h("p.verdict", { role: "status", class: verdict.standing }, verdict.text()),
    ),
  ];
}

/** @param {Course} course @returns {View} */
export function openContents({ contents, fields }) {
  const [name] = fields.keys();
  const page =
    fields.get("course") === "short"
      ? "short"
      : (["claims", "challenges", "teach"].find((each) => name && each.startsWith(name)) ?? "path");
  let open = false;
  const draw = () => {
    if (!open) return;
    const tabs = Object.entries(pages).map(([id, href]) =>
      h("a", { href, "aria-current": id === page && "page" }, t(`course.${id}`)),
    );
    patch(
      app.stage,
      h("div.course", { "data-page": page }, h("nav", { "aria-label": t("course.contents") }, tabs), bodies[page]()),
    );
  };
  /** @type {Record<string, () => import("../dom.js").Child>} */
  const bodies = {
    path: () => path(contents),
    short: () => selection(contents),
    claims: () => claims(contents, draw),
    challenges: challenges(contents, draw),
    teach: teachersDesk(contents, draw),
  };
  return {
    start() {
      open = true;
      draw();
    },
    stop() {
      open = false;
    },
    draw,
  };
}
