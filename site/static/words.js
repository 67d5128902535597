// All wording comes through here. In a string, {name} is a value, and
// {name|one|many} is the word that suits that number.

import english from "./lang/en.js";
import englishRaft from "./lang/en-raft.js";

/** @import { Text } from "./types.js" */
/** @typedef {"en" | "zh"} Language */

/** @type {Record<Language, Record<string, string>>} */
const strings = { en: { ...english, ...englishRaft }, zh: {} };

/** @type {Language} */
export let language = "en";

/** @param {Language} to */
export async function loadLanguage(to) {
  if (to === "zh") {
    const files = await Promise.all([
      import("./lang/zh.js"),
      import("./lang/zh-raft.js"),
      import("./lang/zh-checks.js"),
      import("./lang/zh-doubts.js"),
      import("./lang/zh-history.js"),
      import("./lang/zh-input.js"),
      import("./lang/zh-stories.js"),
    ]);
    Object.assign(strings.zh, ...files.map((file) => file.default));
  }
  language = to;
  document.documentElement.lang = to === "zh" ? "zh-Hans" : "en";
}

/** @param {Partial<Record<Language, Record<string, string>>>} more */
export function addStrings(more) {
  Object.assign(strings.en, more.en);
  Object.assign(strings.zh, more.zh);
}

/** @param {string} key @param {Record<string, string | number>} [args] @param {string} [fallback] */
export function t(key, args = {}, fallback = key) {
  const wording = strings[language][key] ?? strings.en[key] ?? fallback;
  if (!wording.includes("{")) return wording;
  return wording.replace(/\{(\w+)(?:\|([^|}]*)\|([^}]*))?\}/g, (_, name, one, many) =>
    many === undefined ? String(args[name] ?? "") : Number(args[name]) === 1 ? one : many,
  );
}

/** Words a sentence that Go sent. @param {Text} text */
export function say(text) {
  return t(text.key, text.args, text.english);
}

/** Picks from a script's English and Chinese. @param {[string, string]} pair */
export function pick([en, zh]) {
  return (language === "zh" && zh) || en;
}

export const count = new Intl.NumberFormat("en").format;

/** @param {number} time in microseconds @param {number} [digits] after the point */
export function milliseconds(time, digits = 0) {
  return `${count(Math.floor(time / 10 ** (3 - digits)) / 10 ** digits)} ms`;
}

/** @param {string} source such as "§5.3" or "thesis §6.4" */
export function cite(source) {
  const [, thesis, section] = /^(thesis )?(.*)$/.exec(source) ?? [];
  return section && t(thesis ? "why.thesis" : "why.paper", { section });
}
