// Keyboard shortcuts, and what holds for every button. The table is also the list that the help shows.

import { $ } from "./dom.js";
import { seek, select, state, step, togglePlay } from "./player.js";
import { runAction } from "./views/actions.js";
import { pickMessage } from "./views/gestures.js";
import { helpDialog } from "./views/help.js";
import { zoom } from "./views/timeline.js";
import { changeSpeed } from "./views/transport.js";

function nextMessage() {
  const moving = state.frame?.scene.messages?.filter((message) => message.state !== "lost") ?? [];
  const next = moving[(moving.findIndex(({ event }) => event === state.view.selection.event) + 1) % moving.length];
  if (next) pickMessage(next.event);
}

/** Selects a node by its place in the logs. One that does not exist offers nothing to do. @param {string} key */
function selectNode(key) {
  return select({ kind: "node", node: state.frame?.scene.order[Number(key) - 1] ?? Number(key) });
}

/** @type {{id: string, label: string, keys: string[], run: (key: string) => unknown}[]} */
const shortcuts = [
  { id: "play", label: "Space", keys: [" "], run: togglePlay },
  { id: "event", label: "← →", keys: ["ArrowLeft", "ArrowRight"], run: (key) => step({ back: key === "ArrowLeft" }) },
  {
    id: "note",
    label: "⇧← ⇧→",
    keys: ["Shift ArrowLeft", "Shift ArrowRight"],
    run: (key) => step({ back: key === "ArrowLeft", note: true }),
  },
  {
    id: "ends",
    label: "Home End",
    keys: ["Home", "End"],
    run: (key) => seek({ time: key === "End" ? state.frame?.end : 0 }),
  },
  { id: "speed", label: "[ ]", keys: ["[", "]"], run: (key) => changeSpeed(key === "]" ? 1 : -1) },
  { id: "zoom", label: "− +", keys: ["-", "+", "="], run: (key) => zoom(key === "-" ? 2 : 0.5) },
  { id: "node", label: "1…9", keys: [..."123456789"], run: selectNode },
  { id: "message", label: "M", keys: ["m"], run: nextMessage },
  { id: "write", label: "W", keys: ["w"], run: () => runAction("write") },
  { id: "read", label: "R", keys: ["r"], run: () => runAction("read") },
  { id: "crash", label: "C", keys: ["c"], run: () => runAction("crash", "restart") },
  { id: "timeout", label: "T", keys: ["t"], run: () => runAction("timeout") },
  { id: "isolate", label: "I", keys: ["i"], run: () => runAction("isolate") },
  { id: "partition", label: "P", keys: ["p"], run: () => runAction("partition") },
  { id: "heal", label: "H", keys: ["h"], run: () => runAction("heal") },
  { id: "close", label: "Esc", keys: ["Escape"], run: () => select({}) },
  { id: "help", label: "?", keys: ["?"], run: showHelp },
];

export function showHelp() {
  helpDialog(shortcuts);
}

/** Whether a key is the page's to act on, and not a field's, a dialog's or the browser's. @param {KeyboardEvent} event */
export function isShortcut({ target, defaultPrevented, ctrlKey, metaKey, altKey }) {
  const typing = /** @type {Element} */ (target).closest("input, textarea, select");
  const covered = document.querySelector("dialog[open], :popover-open, [data-preview]");
  return !(typing || covered || defaultPrevented || ctrlKey || metaKey || altKey);
}

addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  const { key } = event;
  if (!isShortcut(event) || !$("#stage").hidden) return;
  if ((key === " " || key === "Enter") && target.closest("button, a, summary, [role=button]")) {
    if (target instanceof SVGElement) {
      event.preventDefault();
      target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    }
    return;
  }
  const name = key.length === 1 ? key.toLowerCase() : event.shiftKey ? `Shift ${key}` : key;
  const shortcut = shortcuts.find(({ keys }) => keys.includes(name));
  if (shortcut) {
    event.preventDefault();
    // Held down, this key would crash and restart a node by turns.
    if (!event.repeat || shortcut.id !== "crash") shortcut.run(key);
  }
});

// A button that was clicked with a pointer gives the focus up, or Space would press it again.
addEventListener("click", (event) => {
  const focused = document.activeElement;
  if (event.detail && focused?.matches("button, [role=button]") && !focused.closest("dialog, [popover]")) {
    /** @type {HTMLElement} */ (focused).blur();
  }
});

/** What the latest click was on. @type {{control: Element | null, label?: string | null}} */
let clicked = { control: null };

// The second click of a double click is meant for what the first one was on, and not for what has taken its place.
addEventListener(
  "click",
  (event) => {
    const control = /** @type {Element} */ (event.target).closest("button, a");
    const label = control?.textContent;
    if (event.detail < 2) clicked = { control, label };
    else if (control && (control !== clicked.control || label !== clicked.label)) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);
