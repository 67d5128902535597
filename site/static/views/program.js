// The page of "serve --program". The program's session lives on the server, and
// lasts while the page shows something else, such as a link to a run of our Raft.
// The tab keeps its scripts too, in case the server is started anew.

import { $, h, patch } from "../dom.js";
import { adopt, loadFresh, loadScript, on, pause, play, programEngine, select, state } from "../player.js";
import { recall, remember } from "../preferences.js";
import { leave, remote } from "../remote.js";
import { enterPlay } from "../tabs.js";
import { phrase, say, t } from "../words.js";
import { closeDialog, download, openDialog } from "./dialog.js";
import { complain, errorText, notify } from "./notice.js";

/** @import { Engine } from "../engine.js" */
/** @import { Frame } from "../player.js" */
/** @import { Saved, Scenario } from "../types.js" */

const engine = /** @type {Engine} */ (programEngine);

/** @type {{session: Saved, playing: boolean, speed: number, span: number} | undefined} As it was last shown. */
let kept;

/** Takes over what this tab kept before a reload, and looks after it from now on. */
export function start() {
  // It is in storage only between two loads, so that a copy of the tab gets a session of its own.
  const forget = () => remember("sessionStorage", "remote", null);
  const before = recall("sessionStorage", "remote");
  [remote.id, kept] = [before?.id ?? remote.id, before?.kept];
  forget();
  addEventListener("pageshow", forget);
  addEventListener("pagehide", () => {
    remember("sessionStorage", "remote", { id: remote.id, kept });
    leave();
  });
  on("frame", (/** @type {Frame} */ { saved, at, now, end, chaos, run }, fresh) => {
    const { playing, speed, view } = state;
    if (saved.program) kept = { session: { ...saved, at, now, end, chaos }, playing, speed, span: view.span };
    if (fresh.all) draw(run);
  });
  /** @type {Promise<unknown> | undefined} */
  let recovery;
  on("death", async () => {
    if (state.engine !== engine || recovery) return;
    recovery = showProgram().catch(complain);
    await recovery;
    recovery = undefined;
  });
}

/** Shows the program's session: the server's, or else the one that this tab kept, or else a new one. */
export async function showProgram() {
  const before = kept;
  const resumed = await engine.send("resume");
  if (!resumed && !before) return loadFresh([], engine);
  if (!resumed && before) {
    const run = () => before.session.branches.map(({ recipe }, i) => download(`run-${i + 1}.raft`, recipe));
    const action = { key: "program.save-scripts", run };
    try {
      await engine.send("restore", before.session);
      notify({ key: "program.replayed" }, { action });
    } catch (error) {
      await loadFresh([], engine);
      const problem = say(errorText(error));
      return notify(phrase("program.not-replayed", { problem }), { action, error: true });
    }
  }
  await adopt(engine);
  if (before) [state.speed, state.view.span] = [before.speed, before.span];
  if (before?.playing && resumed) play();
}

/** Resolves to whether it opened. @param {Blob} file @param {string} name */
export async function openScript(file, name) {
  pause();
  try {
    const { select: question } = await engine.send("open.script", { name }, { file });
    await adopt(engine, { place: { title: [name, name] } });
    state.view.span = 0;
    await select(question ?? {});
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

/** @param {string} id */
async function playScenario(id) {
  closeDialog();
  const { detour } = await loadScript({ id }, engine);
  await enterPlay();
  // However long the run, it should take about twenty seconds to watch.
  state.speed = 1 / Math.min(Math.ceil(20e6 / (state.frame?.end || 1)), 100);
  state.view.span = 0;
  if (detour) notify(phrase("program.detour", { id, line: String(detour) }));
  play();
}

async function scenariosDialog() {
  /** @type {Scenario[]} */
  const all = await engine.send("scenarios");
  const summary = (/** @type {string} */ id) => state.catalogue.rules.find((rule) => rule.id === id)?.summary;
  const refused = all.flatMap(({ title, refusal }) =>
    refusal ? [h("dt", null, say(title)), h("dd", null, say(refusal))] : [],
  );
  openDialog("program.scenarios", () => [
    h("p", null, t("program.scenarios.about")),
    h(
      "div.choices.scenarios",
      null,
      all.map(({ id, title, refusal }) => {
        const about = summary(id);
        const onclick = () => playScenario(id).catch(complain);
        return (
          !refusal &&
          h("button", { "data-scenario": id, onclick }, h("b", null, say(title)), about && h("small", null, say(about)))
        );
      }),
    ),
    refused.length > 0 &&
      h(
        "details",
        null,
        h("summary", null, t("program.scenarios.refused", { count: refused.length / 2 })),
        h("dl.pairs", null, refused),
      ),
  ]);
}

/** Says whose nodes these are, in place of the tabs. @param {Frame["run"]} run */
function draw({ command, nodes }) {
  const back = () => enterPlay().then(showProgram).catch(complain);
  const scenarios = () => scenariosDialog().catch(complain);
  $("#tabs").hidden = true;
  $("#subject").hidden = false;
  $("#subject").classList.toggle("elsewhere", !command);
  patch(
    $("#subject"),
    command
      ? [
          h("p", null, h("b", null, t("program.nodes")), h("code", { title: command }, command)),
          h("button.small", { id: "scenarios", onclick: scenarios }, t("program.scenarios")),
        ]
      : [
          h("p", null, h("b", null, t(nodes === "ours" ? "program.ours" : "program.recording"))),
          h("button.small", { id: "back-to-program", onclick: back }, t("program.back")),
        ],
  );
}
