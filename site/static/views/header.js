// The buttons at the top, and the other ways to open a trace: drop and paste.

import { $, h, icon, patch } from "../dom.js";
import { showHelp } from "../keys.js";
import { emit, loadFresh, on, programEngine, refresh } from "../player.js";
import { recall, remember } from "../preferences.js";
import { chooseRun, opened, openFiles, openText } from "../sources.js";
import { enterPlay } from "../tabs.js";
import { loadWasm } from "../wasm.js";
import { language, loadLanguage, t } from "../words.js";
import { closeDialog, openDialog, openMenu } from "./dialog.js";
import { exportItems, shareDialog } from "./export.js";
import { complain } from "./notice.js";

const root = document.documentElement;
const books = "M1 13h14v1.6H1zM2.5 3h2.4v9H2.5zM6 1.5h2.4V12H6zM9.2 4.2l2.2-.7 2.5 7.8-2.2.7z";
const picker = /** @type {HTMLInputElement} */ ($("#file"));

/** Resolves to whether it opened. @param {Promise<boolean>} opening */
async function show(opening) {
  if (await opening) await enterPlay();
  return opening;
}

const scriptDialog = () => import("./editor.js").then((editor) => editor.scriptDialog()).catch(complain);
const shelfDialog = () => import("./shelf.js").then((shelf) => shelf.shelfDialog()).catch(complain);

/** What is in the field stays there until it has opened, so that a mistake in it can be mended. */
let pasted = "";

function pasteDialog() {
  const oninput = () => {
    pasted = /** @type {HTMLTextAreaElement} */ ($("#pasted")).value;
  };
  const open = async () => {
    const text = pasted;
    closeDialog();
    if ((await show(openText(text))) && text === pasted) pasted = "";
  };
  openDialog("open.paste", () => [
    h("label", { for: "pasted" }, t("open.paste.about")),
    h("textarea", { id: "pasted", value: pasted, oninput, rows: 10, spellcheck: "false", autofocus: true }),
    h("div.buttons", null, h("button.primary", { id: "open-pasted", onclick: open }, t("open"))),
  ]);
}

/** The engine that reads files can load while the reader is still choosing them. If that fails, it says so then. */
const expectFiles = () => loadWasm("full").catch(() => {});

function pickFiles() {
  picker.click();
  expectFiles();
}

/** @param {Event} click */
function openItems(click) {
  openMenu(click, [
    { id: "file", label: t("open.file"), run: pickFiles },
    { id: "paste", label: `${t("open.paste")}…`, run: pasteDialog },
    ...(opened.runs.length > 1 ? [{ id: "runs", label: `${t("open.choose")}…`, run: chooseRun }] : []),
    { id: "script", label: `${t("script")}…`, run: scriptDialog },
    { id: "new", label: t("open.new"), run: () => show(loadFresh([], programEngine).then(() => true)) },
  ]);
}

async function switchLanguage() {
  await loadLanguage(language === "en" ? "zh" : "en");
  remember("localStorage", "language", language);
  remember("sessionStorage", "language", language);
  emit("language");
  refresh();
}

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  remember("localStorage", "theme", root.dataset.theme);
}
root.dataset.theme = recall("localStorage", "theme") ?? "";

on("language", () => {
  const other = language === "en" ? { lang: "zh-Hans", name: "中文" } : { lang: "en", name: "EN" };
  patch(
    $("#tools"),
    h("button", { id: "open", "aria-haspopup": true, onclick: openItems }, t("open")),
    h(
      "button",
      { id: "export", "aria-haspopup": true, onclick: (/** @type {Event} */ e) => openMenu(e, exportItems()) },
      t("export"),
    ),
    h(
      "button",
      { id: "shelf", "aria-label": t("shelf"), title: t("shelf.about.short"), onclick: shelfDialog },
      h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: books })),
      h("span", null, t("shelf")),
    ),
    h("button.primary", { id: "share", onclick: () => shareDialog() }, t("share")),
    h("button", { id: "language", lang: other.lang, onclick: switchLanguage }, other.name),
    h(
      "button.square",
      { id: "theme", "aria-label": t("theme"), title: t("theme"), onclick: switchTheme },
      icon("theme"),
    ),
    h("button.square", { id: "help", "aria-label": t("help"), title: t("help"), onclick: showHelp }, "?"),
  );
});

picker.multiple = true;
picker.onchange = () => {
  if (picker.files?.length) show(openFiles([...picker.files]));
  picker.value = "";
};

/** @param {DataTransfer | null} data */
function receive(data) {
  const text = data?.getData("text/plain");
  if (data?.files.length) show(openFiles([...data.files]));
  else if (text) show(openText(text));
}

/** @param {Event} event */
const isTyping = (event) => event.target instanceof Element && event.target.closest("input, textarea");

addEventListener("paste", (event) => isTyping(event) || receive(event.clipboardData));
addEventListener("dragover", (event) => {
  event.preventDefault();
  root.dataset.drop = t("open.drop");
});
addEventListener("dragenter", ({ dataTransfer }) => dataTransfer?.types.includes("Files") && expectFiles());
addEventListener("dragleave", () => delete root.dataset.drop);
addEventListener("drop", (event) => {
  delete root.dataset.drop;
  if (isTyping(event) && !event.dataTransfer?.files.length) return;
  event.preventDefault();
  closeDialog();
  receive(event.dataTransfer);
});
