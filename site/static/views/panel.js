// The side panel: what just happened, or the answer about the selection. It
// also narrates for a screen reader.

import { $, h, patch } from "../dom.js";
import { on, onChange, programEngine, refresh, select, send, state } from "../player.js";
import { milliseconds, say, t } from "../words.js";
import { complain } from "./notice.js";
import { stepList, whyBox, whyTitle } from "./why.js";

/** @import { Frame } from "../player.js" */
/** @import { Selection } from "../types.js" */

/** What a newcomer might try next. Each goes once it has been done. */
const suggestions = new Set(["put", "crash", "partition", "entry", "past"]);
on("action", (/** @type {string[]} */ [verb]) => {
  suggestions.delete(verb === "isolate" ? "partition" : verb);
  refresh();
});

/** @type {Selection | undefined} A node is selected to act on it, and covers a tab's panel only on request. */
let asked;

export function askAboutNode() {
  asked = state.view.selection;
  refresh();
}

/** @param {import("../dom.js").Child} title @param {(() => unknown)} [close] @param {boolean} [alarm] */
function heading(title, close, alarm) {
  return h(
    "div.title",
    null,
    h("h2", { class: alarm && "alarm" }, title),
    close && h("button.quiet", { id: "close-story", "aria-label": t("close"), onclick: close }, "×"),
  );
}

/** @param {Frame} frame */
function comparison({ story: { parting }, scene, other, run }) {
  if (!other) return null;
  const swap = () => send("branch", { index: run.compared }).catch(complain);
  return h(
    "div.parting",
    null,
    h("h3", null, parting ? t("compare.part", { time: milliseconds(parting.time, 1) }) : t("compare.same")),
    parting && [
      h("p", null, h("b", null, say(scene.name)), " ", say(parting.a.text)),
      h("p", null, h("b", null, say(other.name)), " ", say(parting.b.text)),
    ],
    h(
      "div.row",
      null,
      parting &&
        h("button.small", { id: "go-parting", onclick: () => send("seek", { time: parting.time }) }, t("compare.go")),
      h("button.small", { id: "swap", onclick: swap }, t("compare.swap")),
    ),
  );
}

/** @param {Frame} frame */
function content(frame) {
  const { latest, earlier, selected, chain } = frame.story;
  if (chain && state.view.chain) {
    return [heading(t("why.causes.title"), () => select(state.view.selection)), h("div.why", null, stepList(chain))];
  }
  if (selected) {
    return [heading(whyTitle(selected), () => select({}), selected.alarm), whyBox(selected)];
  }
  const [next] = suggestions;
  const last = frame.run.command ? "scenarios" : programEngine ? "past" : "rules";
  const bare = !latest?.lines && !latest?.tables && !latest?.event;
  return [
    heading(latest ? say(latest.title) : t(frame.scene.nodes.some((node) => node.timer) ? "start.timers" : "start")),
    latest
      ? !bare && whyBox(latest)
      : frame.run.drivable && h("div.why", null, h("p", null, t(frame.run.command ? "program.start" : "start.why"))),
    frame.run.remarks &&
      h("p.remark", null, h("b", null, t("remarks")), " ", frame.run.remarks.map(say).join(t("why.space"))),
    earlier && h("div.earlier", null, stepList(earlier)),
    comparison(frame),
    !frame.other &&
      !frame.run.reading &&
      h("p.try", null, h("b", null, t("try")), " ", t(frame.run.drivable ? `try.${next ?? last}` : "try.trace")),
  ];
}

/** Brings an answer into view, which on a phone may be far from what was tapped. @param {Element} answer */
function reveal(answer) {
  // A lesson that is embedded must not scroll the page around it by itself.
  if (window === window.top || document.hasFocus()) answer.scrollIntoView({ block: "nearest" });
}

let shown = "";
/** @param {Frame} frame */
function draw(frame) {
  const { selection, chain } = state.view;
  if (selection.kind === "entry") suggestions.delete("entry");
  if (frame.run.branches.length > 1) suggestions.delete("past");
  const question = chain || (frame.story.selected && (selection.kind !== "node" || selection === asked));
  const [panel, guest, story] = [$("#panel"), $("#guest"), $("#story")];
  const hosting = document.documentElement.dataset.tab !== "play";
  // A tab may keep its panel above the answer.
  const stacked = Boolean(hosting && question && guest.querySelector("[data-stays]"));
  [guest.hidden, story.hidden] = [!hosting || Boolean(question && !stacked), hosting && !question];
  panel.classList.toggle("stacked", stacked);
  patch(story, content(frame));
  const answering = Boolean(hosting ? question : chain || frame.story.selected);
  const subject = JSON.stringify([frame.offers.selection, chain, answering]);
  if (subject !== shown) {
    story.scrollTop = panel.scrollTop = 0;
    const gist = story.querySelector("[data-harm]") ?? story.querySelector(".why > p") ?? story;
    // The other views have yet to draw this frame, and may move the panel.
    if (answering) queueMicrotask(() => reveal(stacked ? gist : panel));
  }
  shown = subject;
}
// The step that the reader has gone to is marked.
onChange(["story"], draw, ({ at }) => state.playing || at);

// A listener needs time for each sentence, so a running cluster is told in samples.
let toldAt = 0;
const narrator = $("#narrator");
on("frame", (/** @type {Frame} */ { story }) => {
  const why = state.playing ? story.latest : (story.selected ?? story.latest);
  if (!why || (state.playing && performance.now() - toldAt < 2500)) return;
  const text = [why.title, ...(state.playing ? [] : (why.lines ?? []))].map(say).join(" ");
  if (narrator.textContent !== text) [narrator.textContent, toldAt] = [text, performance.now()];
});
