// What the page offers to the tabs that start on demand.
//
// Choosing Lessons or Experiments, or a fragment that starts #lesson, #claim,
// #challenge, #course, #teach or #experiment, imports course/index.js or
// experiments/index.js and calls its open(); again whenever the fragment
// changes to another of its own. It reads location.hash itself. Leaving calls
// close(), after which the page undoes the panel, stage, highlight, allow,
// share, layout and speed. A fresh cluster is running behind until the tab loads a run.
// After a reload the run and the moment are back before open is called, and
// app.restored is true.
//
// Add a style sheet to styles/all.css.
// A style attribute is forbidden by the page's policy, except through h.
// Shortcuts ignore a key event on which preventDefault was called.

import { $ } from "./dom.js";
import * as player from "./player.js";
import { pageAddress, shareLink } from "./sources.js";
import { openDialog, openMenu } from "./views/dialog.js";
import { complain, notify } from "./views/notice.js";
import { addStrings, language } from "./words.js";
import { keepSoon, resume } from "./work.js";

/** @import { Highlight, Place, Shared } from "./player.js" */

const { state } = player;

export const app = {
  /** The side panel, the tab's own while it is open. A question about the picture covers it until closed. */
  panel: $("#guest"),
  /** The whole main area, shown in place of the playground by showStage. */
  stage: $("#stage"),
  /** @param {boolean} shown */
  showStage(shown) {
    if (shown) player.pause();
    app.stage.hidden = !shown;
    document.documentElement.toggleAttribute("data-stage", shown);
  },
  /** Sets data-layout on the root element. @param {"presenter" | "embed" | null} layout */
  setLayout(layout) {
    if (layout) document.documentElement.dataset.layout = layout;
    else delete document.documentElement.dataset.layout;
  },
  /** Changes the address without acting on it. @param {string} fragment with its "#" */
  setFragment: (fragment) => history.replaceState(null, "", fragment || pageAddress()),
  /** Whether the run on the screen came back from before a reload. */
  restored: false,

  openDialog,
  openMenu,
  notify,
  /** Shows an error, in the reader's language if Go gave it a key. */
  complain,

  /** addStrings({en: {key: wording}, zh: {…}}) */
  addStrings,
  get language() {
    return language;
  },

  /** on("frame", (frame) => …), on("language", …), on("action", (words) => …), on("load", …); returns the undo. */
  on: player.on,
  get frame() {
    return state.frame;
  },
  get playing() {
    return state.playing;
  },
  /** send(name, args) runs a command of site/session on the shown session. */
  send: player.send,

  /** loadScript({id} or {text}, with contrast, setup, both) resolves to its title and narration. both compares two runs. */
  loadScript: player.loadScript,
  /** Resolves to a link to the moment shown. */
  link: shareLink,
  /**
   * Says what Share gives; where that returns nothing, it gives the run. By default a stage is shared by its address.
   * @param {(() => Shared | undefined) | null} describe
   */
  share(describe) {
    state.shared = describe;
  },
  /** Says what the shown run belongs to, until another is loaded. The shelf opens it at that address. @param {Place} place */
  belong(place) {
    state.place = place;
    keepSoon();
  },
  /** Shows the reader's latest run that belongs to an address, and resolves to whether there is one. @param {string} fragment */
  resume: (fragment) => resume(fragment),
  /** seek({event}), seek({time}), or both, as narration has them. */
  seek: player.seek,
  play: player.play,
  pause: player.pause,
  playTo: player.playTo,
  /** act("crash", "S2") */
  act: player.act,
  /** Opens the answer about something, or with {} closes it. */
  select: player.select,
  /** @param {{speed?: number, span?: number, logIndex?: number}} how simulated time per real time; the diagram's microseconds, 0 for all */
  look({ speed, ...view }) {
    state.speed = speed ?? state.speed;
    Object.assign(state.view, view);
    return player.refresh();
  },
  /** @param {Highlight} highlight */
  highlight(highlight) {
    state.highlight = highlight;
    return player.refresh();
  },
  /**
   * Restricts what the reader can do to some verbs, or by a test of the words; null allows all.
   * Settings and chaos ask as ["set"] and ["chaos"].
   * @param {string[] | ((words: string[]) => boolean) | null} allowed
   */
  allow(allowed) {
    state.allowed = Array.isArray(allowed) ? (words) => allowed.includes(words[0]) : allowed;
    return player.refresh();
  },
};
