// A challenge: its start, only the allowed actions, and the judge looking on.

import { app } from "../app.js";
import { h, patch } from "../dom.js";
import { state } from "../player.js";
import { Refusal } from "../refusal.js";
import { copyField } from "../views/fields.js";
import { pick, t } from "../words.js";
import { latestNews } from "./parts.js";
import { markDone } from "./progress.js";

/** @import { Judgement } from "../types.js" */
/** @import { Course, View } from "./types.js" */

/** The judge plays the whole run again, so it waits this many times as long as it last took. */
const restPerWork = 10;
const clockRates = [10, 50, 100, 200];

/** @param {Course} course @returns {View} */
export function openChallenge({ contents, fields, restored, go }) {
  const index = contents.challenges.findIndex(({ id }) => id === fields.get("challenge"));
  const challenge = contents.challenges[index];
  if (!challenge) throw new Refusal({ message: "", text: { key: "course.error.challenge" } });
  const { id, task } = challenge;

  /** @type {Judgement | undefined} */
  let judgement;
  /** Whether the run is the reader's own or the built-in solution. @type {"trying" | "solution" | "stopped"} */
  let mode = fields.has("solution") ? "solution" : "trying";
  let hinted = false;
  /** What the judge was last asked about, and when it may be asked again. */
  const asked = { about: "", notBefore: Number.POSITIVE_INFINITY };
  /** @type {number | undefined} */
  let timer;

  /** @param {typeof mode} as */
  const address = (as) => `#challenge=${id}${as === "solution" ? "&solution" : ""}`;

  /** @param {typeof mode} as */
  async function load(as) {
    asked.notBefore = Number.POSITIVE_INFINITY;
    await app.loadScript({ text: as === "solution" ? challenge.solution : challenge.start });
    await app.seek({ event: task.events, time: task.time });
    if (mode === "stopped") return;
    app.belong({ kind: "attempt", fragment: address(as), title: challenge.title });
    app.setFragment(address(as));
    [mode, judgement, asked.notBefore] = [as, undefined, 0];
    draw();
    if (as === "solution") app.play();
  }

  async function judge() {
    clearTimeout(timer);
    const { frame } = app;
    const about = `${frame?.version} ${frame?.at}`;
    if (!frame || mode === "stopped" || about === asked.about || frame.now < task.time) return;
    const began = performance.now();
    if (began < asked.notBefore) {
      timer = setTimeout(judge, 100);
      return;
    }
    Object.assign(asked, { about, notBefore: Number.POSITIVE_INFINITY });
    const wasSolved = judgement?.standing === "solved";
    const own = state.place?.fragment === address("trying");
    judgement = await app.send("course.judge", { id }).catch(() => undefined);
    asked.notBefore = performance.now() + (performance.now() - began) * restPerWork;
    if (/** @type {string} */ (mode) === "stopped") return;
    if (judgement?.standing === "solved" && !wasSolved) {
      // Only a run that began as this challenge's start is the reader's own doing.
      if (own) markDone("challenge", id);
      if (app.playing) await app.seek({ event: judgement.event, settle: true });
      await app.select({});
    }
    draw();
  }

  async function shareSolution() {
    const link = await app.link();
    app.openDialog("course.solution.link", () => [
      copyField("solution-link", t("course.solution.about"), link),
      h("p", null, t("course.solution.confirm"), " ", h("code", null, `raft-replay challenge ${id} LINK`)),
    ]);
  }

  /** The page sets clocks among its settings, which a challenge locks. @param {Event} click */
  function offerClocks(click) {
    const items = (app.frame?.scene.nodes ?? []).flatMap(({ name, clock }) =>
      clockRates.map((rate) => ({
        id: `${name}-${rate}`,
        label: t("course.clock", { node: name, rate }),
        current: rate === (clock || 100),
        run: () => app.act("clock", name, `${rate}%`),
      })),
    );
    app.openMenu(click, items);
  }

  function status() {
    if (judgement?.standing === "solved") {
      const following = contents.challenges[index + 1];
      return h(
        "div.verdict.solved",
        null,
        h("b", null, `✓ ${t(mode === "solution" ? "course.solution.shown" : "course.solved")}`),
        h(
          "button.small",
          { id: "solution-share", onclick: () => shareSolution().catch(app.complain) },
          t("course.solution.link"),
        ),
        following &&
          h("button.small", { onclick: () => go(`#challenge=${following.id}`) }, t("course.challenge.following")),
      );
    }
    if (judgement?.standing === "refused") return h("p.verdict.refused", null, `✗ ${pick(judgement.reason)}`);
    return h(
      "p.news",
      { "aria-hidden": true },
      (app.frame?.at ?? 0) > task.events ? latestNews() : t("course.challenge.begin"),
    );
  }

  function draw() {
    const toggleHint = () => {
      hinted = !hinted;
      draw();
    };
    const more = [
      { id: "solution", label: t("course.solution.show"), run: () => load("solution") },
      { id: "home", label: t("course.challenge.home"), run: () => go("#challenges") },
    ];
    const allowed = challenge.allowed.map((verb) => t(`course.verb.${verb}`)).join(t("course.comma"));
    patch(
      app.panel,
      h(
        "div.lesson.challenge",
        { "data-standing": judgement?.standing },
        h(
          "div.bar",
          null,
          h("h2", null, pick(challenge.title)),
          h(
            "div.controls",
            null,
            h(
              "button.square",
              {
                id: "lesson-more",
                "aria-label": t("course.more"),
                "aria-haspopup": true,
                onclick: (/** @type {Event} */ e) => app.openMenu(e, more),
              },
              "⋯",
            ),
            challenge.allowed.includes("clock") &&
              h("button", { id: "clocks", "aria-haspopup": true, onclick: offerClocks }, t("course.clocks")),
            h("button", { id: "hint", "aria-pressed": hinted, onclick: toggleHint }, t("course.hint")),
            h("button", { id: "challenge-reset", onclick: () => load("trying") }, t("course.again")),
          ),
        ),
        h(
          "div.telling",
          null,
          h("h3", null, pick(task.text)),
          hinted ? h("p.hint", null, pick(challenge.hint)) : h("p", null, task.body?.map(pick)),
          h("p.remark", null, t("course.allowed", { verbs: allowed })),
        ),
        h("div", { role: "status" }, status()),
      ),
    );
  }

  return {
    async start() {
      await app.allow((words) => challenge.allowed.includes(words[0]) && (app.frame?.now ?? 0) >= task.time);
      if (restored || (await app.resume(address(mode)))) asked.notBefore = 0;
      else if (mode !== "stopped") await load(mode);
      if (mode === "stopped") return;
      draw();
      await judge();
    },
    stop() {
      mode = "stopped";
      clearTimeout(timer);
      app.allow(null);
    },
    draw,
    frame() {
      // A challenge with a broken rule trips warnings on the way to its goal.
      const { stop, check } = app.frame ?? {};
      if (stop === "violation" && state.catalogue.checks.find((each) => each.id === check)?.class === "warning") {
        app.select({});
        app.play();
      }
      judge();
    },
  };
}
