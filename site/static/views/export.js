// The ways out: files, and the link.

import { asset } from "../assets.js";
import { $, h } from "../dom.js";
import { Engine, toWorker } from "../engine.js";
import { pause, refresh, state } from "../player.js";
import { pageAddress, shareLink } from "../sources.js";
import { count, say, t } from "../words.js";
import { download, openDialog } from "./dialog.js";
import { copyField } from "./fields.js";
import { complain, errorText, showProgress } from "./notice.js";

/** Packs the page with the run, in a worker of its own since that takes seconds. */
async function onePage() {
  const engine = new Engine(toWorker("full"));
  const progress = showProgress({ key: "export.packing" }, () => engine.stop());
  try {
    const file = new Blob([await state.engine.send("export.msgpack")]);
    for (let missing = await engine.send("html.file"); missing?.length; ) {
      const [name] = missing;
      missing = await engine.send("html.file", { name }, { file: await asset(name) });
    }
    return await engine.send("html", {}, { file });
  } finally {
    engine.stop();
    progress.end();
  }
}

/** @type {Record<string, string>} */
const files = { msgpack: "trace.msgpack", script: "run.raft", svg: "trace.svg", html: "trace.html" };

/** Resolves to the shown run as a script. @returns {Promise<string>} */
export function shownScript() {
  return state.engine.send("export.script", { skipped: t("script.skipped"), added: t("script.added") });
}

/** @param {string} id */
function save(id) {
  const making = id === "html" ? onePage() : id === "script" ? shownScript() : state.engine.send(`export.${id}`);
  return making.then((file) => download(files[id], file), complain);
}

export function exportItems() {
  const items = Object.keys(files).map((id) => ({ id, label: t(`export.${id}`), run: () => save(id) }));
  return $("#stage").hidden ? items : [t("export.unseen"), ...items];
}

const localRemark = () => location.protocol === "file:" && h("p.remark", null, t("share.local"));

/** Shares something, by default what is on the screen. @param {import("../player.js").Shared} [shared] */
export function shareDialog(shared = state.shared?.()) {
  if (!$("#stage").hidden) shared ??= { fragment: location.hash, about: "share.page" };
  if (!shared) return shareRun();
  openDialog("share", () => [
    copyField("link", t(shared.about), pageAddress() + shared.fragment),
    shared.more?.(),
    localRemark(),
  ]);
}

async function shareRun() {
  pause();
  await refresh();
  let [link, status, exact] = ["", "", false];
  const make = async () => {
    try {
      link = await shareLink(exact);
      status = t("share.length", { count: count(link.length) });
    } catch (error) {
      [link, status] = ["", say(errorText(error))];
    }
  };
  const toggle = async () => {
    exact = !exact;
    await make();
    draw();
  };
  await make();
  const draw = openDialog("share", () => [
    link
      ? copyField("link", t(link.includes("&beside=") ? "share.both" : "share.about"), link, status)
      : h("p", { id: "link-status" }, status),
    !link && h("div.buttons", null, h("button", { id: "share-file", onclick: () => save("msgpack") }, t("share.file"))),
    state.frame?.other && link && !link.includes("&beside=") && h("p.remark", null, t("share.one-of-two")),
    state.frame?.run.nodes === "program" && h("p.remark", null, t("program.share")),
    state.frame?.run.drivable &&
      !state.frame.run.command &&
      h("label", null, h("input", { id: "exact", type: "checkbox", onchange: toggle }), t("share.exact")),
    localRemark(),
  ]);
}
