// The tabs, and the address: which of them it names, and which run.

import { app } from "./app.js";
import { $, h, patch } from "./dom.js";
import { defaultSpeed, loadFresh, on, programEngine, refresh, state } from "./player.js";
import { openFragment } from "./sources.js";
import { complain } from "./views/notice.js";
import { showProgram } from "./views/program.js";
import { t } from "./words.js";

/** @typedef {{open: () => unknown, close: () => unknown}} Guest */
/** @typedef {{id: string, fragment: string, claims?: RegExp, load?: () => Promise<Guest>}} Tab */

/** @type {Tab[]} */
const tabs = [
  { id: "play", fragment: "" },
  {
    id: "lessons",
    fragment: "#lessons",
    claims: /^#(lesson|claim|challenge|course|teach)/,
    load: () => import("./course/index.js"),
  },
  { id: "rules", fragment: "#rule", claims: /^#rule/, load: () => import("./views/rules.js") },
  { id: "experiments", fragment: "#experiments", claims: /^#experiment/, load: () => import("./experiments/index.js") },
];

let current = tabs[0];
/** @type {Guest | undefined} */
let guest;

function draw() {
  patch(
    $("#tabs"),
    tabs.map((tab) => {
      const onclick = () => {
        app.setFragment(tab.fragment);
        enter(tab).catch(complain);
      };
      return h(
        "button",
        { id: `tab-${tab.id}`, "aria-current": tab === current && "page", onclick },
        t(`tab.${tab.id}`),
      );
    }),
  );
}

/** @param {Tab} tab */
async function enter(tab) {
  if (tab !== current) {
    guest?.close();
    [current, guest] = [tab, undefined];
    app.panel.replaceChildren();
    app.stage.replaceChildren();
    app.showStage(false);
    app.setLayout(null);
    Object.assign(state, { highlight: {}, allowed: null, shared: null, speed: defaultSpeed });
    state.view.selection = {};
  }
  document.documentElement.dataset.tab = tab.id;
  draw();
  refresh();
  const loaded = await tab.load?.();
  if (tab !== current) return;
  guest = loaded;
  await guest?.open();
}

/** Leaves a lesson or an experiment for a run that is not theirs. */
export function enterPlay() {
  app.setFragment("");
  return enter(tabs[0]);
}

/** Shows what the address names. @param {boolean} [restored] whether the run is there already */
export async function route(restored = false) {
  const tab = tabs.find(({ claims }) => claims?.test(location.hash)) ?? tabs[0];
  if (tab === tabs[0]) await enter(tab);
  if (!restored && !(await openFragment(location.hash))) {
    // The other tabs are about our own Raft.
    const forProgram = programEngine && tab === tabs[0];
    if (forProgram && !state.frame) await showProgram();
    else if (!forProgram && (!state.frame || state.engine === programEngine)) await loadFresh();
  }
  app.restored = restored;
  if (tab !== tabs[0]) await enter(tab).catch(complain);
  app.restored = false;
}

addEventListener("hashchange", () => route());
on("language", draw);
