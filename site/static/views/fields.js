// Fields of text that several views have.

import { $, h, patch } from "../dom.js";
import { t } from "../words.js";

/** A field with some text to take away, and the button that copies it. @param {string} id @param {string} label @param {string} text @param {string} [remark] until it is copied */
export function copyField(id, label, text, remark = "") {
  const copy = async () => {
    /** @type {HTMLInputElement} */ ($(`#${id}`)).select();
    const copied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    patch($(`#${id}-status`), t(copied ? "share.copied" : "share.copy-yourself"));
  };
  return h(
    "div.copy-field",
    null,
    h("label", { for: id }, label),
    h(
      "div.row",
      null,
      h("input", { id, readonly: true, value: text }),
      h("button.primary", { id: `${id}-copy`, disabled: !text, autofocus: true, onclick: copy }, t("share.copy")),
    ),
    h("p.remark", { id: `${id}-status`, role: "status" }, remark),
  );
}

/** Puts the focus on a line, counted from 1. @param {HTMLTextAreaElement} area @param {number} line */
export function selectLine(area, line) {
  const lines = area.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  area.focus();
  area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
}

/** Says that a draft has replaced another, and offers that one back. @param {() => void} onclick */
export function replacedRemark(onclick) {
  const back = h("button.link", { id: "draft-back", onclick }, t("draft.back"));
  return h("p.remark.replaced", null, t("draft.replaced"), " ", back);
}
