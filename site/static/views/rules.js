// The tab "Break a rule": a rule's own scenario with and without it, or a
// search for a failure that nobody wrote down.

import { app } from "../app.js";
import { h, patch } from "../dom.js";
import { Engine, toWorker } from "../engine.js";
import { loadFresh, loadScript, on, play, refresh, state } from "../player.js";
import { listRules } from "../rules/list.js";
import { count, pick, say, t } from "../words.js";
import { complain } from "./notice.js";

/** @import { Frame } from "../player.js" */
/** @import { Played, ScriptRequest, WordsPhrase } from "../types.js" */

let rule = "commit-own-term";
/** @type {Engine | undefined} */
let searcher;
/** @type {{seeds: number, check?: WordsPhrase, before?: number, actions?: number, script?: string} | undefined} */
let found;
/** @type {Played | undefined} The script that is on the screen, if this tab put it there. */
let played;
/** @type {(() => void)[]} */
let listeners = [];

/** @param {ScriptRequest} request */
async function show(request) {
  try {
    played = await loadScript(request);
    // However long the run, it should take about twenty seconds to watch.
    state.speed = 1 / Math.min(Math.ceil(20e6 / (state.frame?.end || 1)), 100);
    state.view.span = 0;
    play();
  } catch (error) {
    complain(error);
  }
}

function stopSearch() {
  searcher?.stop();
  [searcher, found] = [undefined, undefined];
  draw();
}

async function search() {
  const engine = new Engine(toWorker("full"));
  const before = { engine: state.engine, version: state.frame?.version };
  [searcher, found] = [engine, { seeds: 0 }];
  draw();
  /** @param {NonNullable<typeof found>} progress */
  const progress = (progress) => {
    found = progress;
    draw();
  };
  try {
    found = await engine.send("search", { rule }, { progress });
    // The result does not take the place of a run that the reader has begun or changed meanwhile.
    if (state.engine === before.engine && state.frame?.version === before.version) await show({ text: found?.script });
  } catch (error) {
    complain(error);
  }
  engine.stop();
  if (searcher === engine) searcher = undefined;
  draw();
}

function searchStatus() {
  if (!found) return "";
  const args = {
    seeds: count(found.seeds),
    check: found.check ? say(found.check) : "",
    before: found.before ?? 0,
    actions: found.actions ?? 0,
  };
  return t(found.script ? "rules.found" : found.check ? "rules.shrinking" : "rules.searching", args);
}

/** What the script says of the moment shown, or else what just happened. @param {Frame} frame */
function narration(frame) {
  // The script speaks only of its own run, as far as it goes.
  const own = frame.run.current === 0 && frame.at <= (played?.events ?? 0) ? played : undefined;
  const mark = own?.marks?.findLast(({ events }) => events <= frame.at);
  const held = own && frame.at === own.events && !own.violation;
  if (mark || held) return [mark && pick(mark.text), held && t("rules.held")].filter(Boolean).join(t("why.space"));
  return frame.story.latest ? say(frame.story.latest.title) : "";
}

/** @param {string} id */
function choose(id) {
  [rule, played] = [id, undefined];
  app.setFragment(`#rule=${rule}`);
  // The violation on the screen is not this rule's.
  app.select({});
  stopSearch();
}

function draw() {
  const summary = state.catalogue.rules.find(({ id }) => id === rule)?.summary;
  if (!listeners.length || !state.frame || !summary) return;
  /** @param {string} id @param {() => unknown} onclick */
  const button = (id, onclick) =>
    h(
      "button",
      { id: `rule-${id}`, class: id === "without" && "primary", title: t(`rules.${id}.about`), onclick },
      t(`rules.${id}`),
    );
  /** @param {ScriptRequest} request */
  const scenario = (request) => () => {
    stopSearch();
    show({ id: rule, ...request });
  };
  patch(
    app.panel,
    h(
      "div.rules",
      // The rule stays above an answer, unless that is about a run without some other rule.
      { "data-stays": state.frame.scene.broken?.includes(rule) ?? true },
      h(
        "div.title",
        null,
        h("h2", { title: rule }, t(`rule.name.${rule}`)),
        h(
          "button.small.drop",
          { id: "rule", "aria-haspopup": "dialog", onclick: () => listRules(rule, choose) },
          t("rules.all", { count: state.catalogue.rules.length }),
        ),
      ),
      h("p", null, say(summary)),
      h("p.prevents", null, h("b", null, t("rules.prevents")), " ", t(`rule.prevents.${rule}`)),
      h(
        "div.row",
        null,
        button("without", scenario({ contrast: true })),
        button("with", scenario({})),
        button("both", scenario({ contrast: true, both: true })),
        searcher ? button("stop", stopSearch) : button("search", search),
        button("free", () => loadFresh([["break", rule]]).catch(complain)),
      ),
      h(
        "div.why",
        null,
        found && h("p", { id: "search-status" }, searchStatus()),
        found?.script &&
          h("button.small", { id: "rule-found", onclick: () => show({ text: found?.script }) }, t("rules.play-found")),
        h("p", null, played ? narration(state.frame) : !found && t("rules.about")),
      ),
    ),
  );
}

export function open() {
  const named = /^#rule=([\w-]+)/.exec(location.hash)?.[1] ?? state.frame?.scene.broken?.[0];
  rule = state.catalogue.rules.find(({ id }) => id === named)?.id ?? rule;
  if (!listeners.length) {
    listeners = [
      on("frame", (_, fresh) => (fresh.all || fresh.scene) && draw()),
      on("load", () => {
        played = undefined;
      }),
    ];
  }
  return refresh();
}

export function close() {
  for (const stop of listeners.splice(0)) stop();
  stopSearch();
}
