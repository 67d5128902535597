// The buttons at the top, and the other ways to open a trace: drop and paste.

import { $, h, icon, patch } from "../dom.js";
import { showHelp } from "../keys.js";
import { emit, loadFresh, on, programEngine, refresh } from "../player.js";
import { recall, remember } from "../preferences.js";
import { chooseRun, opened, openFile, openText } from "../sources.js";
import { enterPlay } from "../tabs.js";
import { language, loadLanguage, t } from "../words.js";
import { closeDialog, openDialog, openMenu } from "./dialog.js";
import { scriptDialog } from "./editor.js";
import { exportItems, shareDialog } from "./export.js";
import { openScript } from "./program.js";

const root = document.documentElement;
const picker = /** @type {HTMLInputElement} */ ($("#file"));

/** @param {Promise<boolean>} opening */
async function show(opening) {
  if (await opening) await enterPlay();
}

/** A script is played on the user's program, if there is one. @param {File} file */
function showFile(file) {
  show((programEngine && /\.raft$/i.test(file.name) ? openScript : openFile)(file, file.name));
}

function pasteDialog() {
  const open = () => {
    const { value } = /** @type {HTMLTextAreaElement} */ ($("#pasted"));
    closeDialog();
    show(openText(value));
  };
  openDialog("open.paste", () => [
    h("label", { for: "pasted" }, t("open.paste.about")),
    h("textarea", { id: "pasted", rows: 10, spellcheck: "false", autofocus: true }),
    h("div.buttons", null, h("button.primary", { id: "open-pasted", onclick: open }, t("open"))),
  ]);
}

/** @param {Event} click */
function openItems(click) {
  openMenu(click, [
    { id: "file", label: t("open.file"), run: () => picker.click() },
    { id: "paste", label: `${t("open.paste")}…`, run: pasteDialog },
    ...(opened.runs.length > 1 ? [{ id: "runs", label: `${t("open.choose")}…`, run: chooseRun }] : []),
    { id: "script", label: `${t("script")}…`, run: scriptDialog },
    { id: "new", label: t("open.new"), run: () => show(loadFresh([], programEngine).then(() => true)) },
  ]);
}

async function switchLanguage() {
  await loadLanguage(language === "en" ? "zh" : "en");
  remember("localStorage", "language", language);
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

picker.onchange = () => {
  const [file] = picker.files ?? [];
  if (file) showFile(file);
  picker.value = "";
};

/** @param {DataTransfer | null} data */
function receive(data) {
  const [file] = data?.files ?? [];
  const text = data?.getData("text/plain");
  if (file) showFile(file);
  else if (text) show(openText(text));
}

/** @param {Event} event */
const isTyping = (event) => event.target instanceof Element && event.target.closest("input, textarea");

addEventListener("paste", (event) => isTyping(event) || receive(event.clipboardData));
addEventListener("dragover", (event) => {
  event.preventDefault();
  root.dataset.drop = t("open.drop");
});
addEventListener("dragleave", () => delete root.dataset.drop);
addEventListener("drop", (event) => {
  delete root.dataset.drop;
  if (isTyping(event) && !event.dataTransfer?.files.length) return;
  event.preventDefault();
  closeDialog();
  receive(event.dataTransfer);
});
