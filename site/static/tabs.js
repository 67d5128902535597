// The tabs, and the address: which of them it names, and which run.

import { app } from "./app.js";
import { $, h, patch } from "./dom.js";
import { defaultSpeed, loadFresh, on, play, programEngine, refresh, select, state } from "./player.js";
import { openFragment, pageAddress } from "./sources.js";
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

/** Changes the address, so that the browser's Back returns to the one before. @param {string} fragment */
function visit(fragment) {
  if (fragment !== location.hash) history.pushState(null, "", fragment || pageAddress());
}

function draw() {
  patch(
    $("#tabs"),
    tabs.map((tab) => {
      const onclick = () => {
        visit(tab.fragment);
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
    patch(app.panel);
    patch(app.stage);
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

/** Leaves a lesson or an experiment for a run that is not theirs, and that has just been loaded. */
export async function enterPlay() {
  const { playing, view } = state;
  const { selection } = view;
  visit("");
  await enter(tabs[0]);
  if (playing) play();
  await select(selection);
}

/** Goes to an address. @param {string} fragment @param {boolean} [restored] whether its run is there already */
export function goTo(fragment, restored) {
  if (!fragment) return enterPlay();
  visit(fragment);
  return route(restored);
}

/** Shows what the address names. @param {boolean} [restored] whether the run is there already */
export async function route(restored = false) {
  const tab = tabs.find(({ claims }) => claims?.test(location.hash)) ?? tabs[0];
  if (tab === tabs[0]) await enter(tab);
  // Back to a link does not undo what the reader has done to its run.
  const shown = restored || (location.hash !== "" && location.hash === state.place?.fragment);
  if (!shown && !(await openFragment(location.hash))) {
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
