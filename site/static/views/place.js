// Where a step of a story is in the opened file, and in the traced program.

import { h } from "../dom.js";
import { say } from "../words.js";

/** @import { Step } from "../types.js" */

/** @param {Step} step @param {Step[]} _story */
export function placeInFile({ line, source }, _story) {
  return (
    (line || source) &&
    h("span.place", null, line && h("small", null, say(line)), " ", source && h("code", null, source))
  );
}
