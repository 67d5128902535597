// The page's one dialog and its one menu.

import { $, h, patch } from "../dom.js";
import { t } from "../words.js";

/** @import { Child } from "../dom.js" */

const dialog = /** @type {HTMLDialogElement} */ ($("#dialog"));
const menu = $("#menu");

/** Returns the function that draws it again. @param {string} titleKey @param {() => Child} body */
export function openDialog(titleKey, body) {
  const draw = () =>
    patch(
      dialog,
      h(
        "div.title",
        null,
        h("h2", { id: "dialog-title" }, t(titleKey)),
        h("button.quiet", { "aria-label": t("close"), onclick: closeDialog }, "×"),
      ),
      h("div.body", { tabindex: 0 }, body()),
    );
  patch(dialog);
  dialog.dataset.name = titleKey;
  draw();
  if (!dialog.open) dialog.showModal();
  return draw;
}

export function closeDialog() {
  dialog.close();
}

/** @typedef {{id: string, label: string, run: () => unknown, current?: boolean, unable?: boolean}} Item One that is unable can be chosen, and then says why. */

/** Opens a menu beside the button that was clicked. A string is a heading. @param {Event} click @param {(Item | string)[]} items */
export function openMenu(click, items) {
  const anchor = /** @type {HTMLElement} */ (click.currentTarget);
  const choose = (/** @type {Item} */ item) => {
    menu.hidePopover();
    item.run();
  };
  patch(menu);
  patch(
    menu,
    items.map((item) =>
      typeof item === "string"
        ? h("p", null, item)
        : h(
            "button",
            {
              "data-item": item.id,
              "aria-current": Boolean(item.current),
              "aria-disabled": Boolean(item.unable),
              onclick: () => choose(item),
            },
            item.label,
          ),
    ),
  );
  menu.showPopover();
  const { right, top, bottom } = anchor.getBoundingClientRect();
  const below = bottom + menu.offsetHeight + 12 < innerHeight;
  menu.style.left = `${Math.max(8, Math.min(right - menu.offsetWidth, innerWidth - menu.offsetWidth - 8))}px`;
  menu.style.top = `${below ? bottom + 4 : Math.max(8, top - menu.offsetHeight - 4)}px`;
  ($("[aria-current=true]", menu) ?? $("button", menu))?.focus();
}

menu.onkeydown = (event) => {
  const buttons = [...menu.querySelectorAll("button")];
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!move) return;
  event.preventDefault();
  buttons.at((buttons.indexOf(/** @type {any} */ (document.activeElement)) + move) % buttons.length)?.focus();
};

/** @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
