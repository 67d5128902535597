// The controls of time: play, step, speed, branches.

import { $, h, icon, patch } from "../dom.js";
import { onChange, refresh, send, state, step, togglePlay } from "../player.js";
import { count, milliseconds, say, t } from "../words.js";
import { openMenu } from "./dialog.js";
import { complain, notify } from "./notice.js";
import { zoom } from "./timeline.js";

/** @import { Frame } from "../player.js" */

const speeds = [1 / 200, 1 / 100, 1 / 50, 1 / 25, 1 / 10, 1 / 4, 1, 10];

/** @param {number} speed */
const speedName = (speed) => (speed < 1 ? `1/${Math.round(1 / speed)}×` : `${speed}×`);

/** @param {number} speed */
function setSpeed(speed) {
  state.speed = speed;
  refresh();
}

/** @param {1 | -1} direction */
export function changeSpeed(direction) {
  setSpeed(
    (direction > 0 ? speeds.find((s) => s > state.speed) : speeds.findLast((s) => s < state.speed)) ?? state.speed,
  );
}

/** @param {Event} click */
function speedMenu(click) {
  const items = speeds.map((speed) => ({
    id: speedName(speed),
    label: speedName(speed),
    current: speed === state.speed,
    run: () => setSpeed(speed),
  }));
  openMenu(click, [t("speed.about"), ...items]);
}

/** @param {Frame["run"]} run @param {"branch" | "compare"} command */
function branchItems(run, command) {
  return run.branches.map((name, index) => ({
    id: String(index),
    label: say(name),
    current: command === "branch" && index === run.current,
    run: () => send(command, { index }).catch(complain),
  }));
}

/** @param {Event} click @param {Frame["run"]} run */
function compare(click, run) {
  const others = branchItems(run, "compare").filter((_, index) => index !== run.current);
  if (run.compared >= 0) send("compare", { index: -1 });
  else if (others.length > 1) openMenu(click, [t("compare.with"), ...others]);
  else if (others.length) others[0].run();
  else notify({ key: "branch.about" }, { brief: true });
}

/** @param {string} id @param {import("../dom.js").Child} face @param {() => unknown} onclick */
function square(id, face, onclick) {
  return h("button.square", { id, "aria-label": t(id), title: t(id), onclick }, face);
}

/** @param {Frame} frame */
function draw({ run }) {
  const playing = state.playing ? "pause" : "play";
  patch(
    $("#transport"),
    h(
      "div.row",
      null,
      square("previous-note", icon("previous"), () => step({ back: true, note: true })),
      square("previous-event", icon("back"), () => step({ back: true })),
      h(
        "button.primary",
        { id: "play", "aria-label": t(playing), title: t(playing), onclick: togglePlay },
        icon(playing),
      ),
      square("next-event", icon("forward"), () => step({})),
      square("next-note", icon("next"), () => step({ note: true })),
      h(
        "button.drop",
        { id: "speed", title: t("speed.about"), "aria-haspopup": true, onclick: speedMenu },
        speedName(state.speed),
      ),
    ),
    h("div.clock", null, h("div.island", { id: "clock" })),
    h(
      "div.row",
      null,
      square("zoom-out", "−", () => zoom(2)),
      square("zoom-in", "+", () => zoom(0.5)),
      h("button", { id: "zoom-all", "aria-pressed": !state.view.span, onclick: () => zoom(0) }, t("zoom-all")),
      run.drivable && [
        h(
          "button.drop",
          {
            id: "branch",
            "aria-haspopup": true,
            onclick: (/** @type {Event} */ e) => openMenu(e, [t("branch.about"), ...branchItems(run, "branch")]),
          },
          h("span", null, t("branch", { name: say(run.branches[run.current]) })),
        ),
        h(
          "button",
          { id: "compare", "aria-pressed": run.compared >= 0, onclick: (/** @type {Event} */ e) => compare(e, run) },
          t("compare"),
        ),
      ],
    ),
  );
}

onChange([], draw);

onChange(["now"], ({ run, now, at, events }) => {
  patch(
    $("#clock"),
    h("b", { id: "now" }, run.timed && milliseconds(now)),
    h("span", { id: "position" }, t("position", { at: count(at), events: count(events) })),
  );
});
