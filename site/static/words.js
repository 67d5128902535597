// All wording comes through here. In a string, {name} is a value, and
// {name|one|many} is the word that suits that number. The files of lang/ have the
// page's own words. Those about a run are in the catalogue, trace/words.

import { address } from "./assets.js";
import english from "./lang/en.js";
import englishCatalogue from "./lang/en-catalogue.js";
import englishWork from "./lang/en-work.js";

/** @import { WordsPhrase } from "./types.js" */
/** @typedef {"en" | "zh"} Language */

/** @type {Record<Language, Record<string, string>>} */
const strings = { en: { ...english, ...englishWork, ...englishCatalogue }, zh: {} };

/** @type {Language} */
export let language = "en";

/** @param {Language} to */
export async function loadLanguage(to) {
  if (to === "zh") Object.assign(strings.zh, (await import(address("chinese.js"))).default);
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

/** Words a phrase. One from Go brings its English. @param {WordsPhrase} text @returns {string} */
export function say({ key, args = [], english }) {
  const values = args.map(({ name, value = "", parts }) => [name, parts?.map(say).join(t("comma")) ?? value]);
  return t(key, Object.fromEntries(values), english);
}

/** Makes a phrase, to be worded later. @param {string} key @param {Record<string, string>} values @returns {WordsPhrase} */
export function phrase(key, values) {
  return { key, args: Object.entries(values).map(([name, value]) => ({ name, value })) };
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
