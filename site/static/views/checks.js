// The checks, as they stand at the moment shown.

import { $, classes, h, patch } from "../dom.js";
import { onChange, refresh, select, state } from "../player.js";
import { say, t } from "../words.js";

/** @import { Frame } from "../player.js" */

/** @type {Record<string, {name: string, sign: string}>} By the letters of Scene.checks. */
const standings = {
  h: { name: "holds", sign: "✓" },
  l: { name: "later", sign: "✓" },
  v: { name: "violated", sign: "✗" },
  u: { name: "unchecked", sign: "–" },
  d: { name: "doubt", sign: "?" },
  "?": { name: "unknown", sign: "?" },
  r: { name: "reading", sign: "…" },
  n: { name: "silent", sign: "–" },
};
const folded = 6;
let expanded = false;

/** @param {string} letters @param {string} [standing] of the whole run */
function verdict(letters, standing) {
  const number = (/** @type {RegExp} */ pattern) => letters.match(pattern)?.length ?? 0;
  if (number(/r/g)) return h("b.unchecked", null, t("checks.is.reading"));
  if (number(/v/g)) return h("b.violated", null, t("checks.violated", { count: number(/v/g) }));
  if (standing === "failed") return h("b.failed", null, t("verdict.failed"));
  if (number(/\?/g)) return h("b.unknown", null, t("verdict.unknown"));
  if (number(/l/g)) return h("b.later", null, t("checks.so-far"));
  if (standing && standing !== "ok") return h("b", { class: standing }, t(`verdict.${standing}`));
  if (number(/u/g)) return h("b.holds", null, t("checks.some"));
  return h("b.holds", null, t("checks.all"));
}

/** @param {Frame} frame */
function draw({ scene, other, run: { headline } }) {
  const lit = state.highlight.checks ?? [];
  const rows = state.catalogue.checks.flatMap((check, i) => {
    const letters = [scene.checks[i], ...(other ? [other.checks[i]] : [])];
    const rank = lit.includes(check.id) ? -1 : Math.min(...letters.map((letter) => "vl?dhurn".indexOf(letter)));
    return letters.every((letter) => letter === "n") ? [] : [{ ...check, letters, rank }];
  });
  rows.sort((a, b) => a.rank - b.rank);
  const toggle = () => {
    expanded = !expanded;
    refresh();
  };
  /** @param {import("../types.js").Selection} selection */
  const ask = (selection) => {
    expanded = false;
    select(selection);
  };
  const shown = headline ? folded - 1 : folded;
  const card = $("#checks");
  card.classList.toggle("expanded", expanded);
  patch(
    card,
    h("div.title", null, h("h2", null, t("checks")), verdict(scene.checks, headline?.standing)),
    headline &&
      h(
        "button.link",
        { id: "headline", class: headline.standing, onclick: () => ask({ kind: "run" }) },
        h("span", null, say(headline.text)),
        "›",
      ),
    h(
      "ul",
      null,
      rows.slice(0, expanded ? undefined : shown).map(({ id, title, letters }) =>
        h(
          "li",
          { key: id },
          h(
            "button.link",
            {
              "data-check": id,
              class: `${standings[letters[0]].name} ${classes({ lit: lit.includes(id) })}`,
              onclick: () => ask({ kind: "check", id }),
            },
            letters.map((letter) => {
              const { name, sign } = standings[letter];
              return h(
                "i",
                { class: name, role: "img", "aria-label": t(`checks.is.${name}`), title: t(`checks.is.${name}`) },
                sign,
              );
            }),
            h("span", null, say(title)),
            letters[0] === "l" && h("small", null, t("checks.later")),
            letters[0] === "d" && h("small", null, t("checks.doubt")),
          ),
        ),
      ),
    ),
    h(
      "button.link.more",
      { id: "more-checks", "aria-expanded": expanded, onclick: toggle },
      expanded ? t("checks.fewer") : t("checks.more", { count: rows.length - shown }),
    ),
  );
}

onChange([], draw, ({ scene, other }) => scene.checks + other?.checks);
