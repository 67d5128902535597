// The Lessons tab. The address says which of its views is shown:
//
//   #lessons, #course=short, #claims, #challenges, #teach    the contents
//   #lesson=ID, #claim=ID, #teach=LINK                       a lesson, with &step=N, &short, &present, &embed, &both, &own
//   #challenge=ID                                            a challenge, with &solution

import { app } from "../app.js";
import { $, patch } from "../dom.js";
import { isShortcut } from "../keys.js";
import { openChallenge } from "./challenge.js";
import { openContents } from "./contents.js";
import english from "./en.js";
import { openLesson } from "./lesson.js";
import chinese from "./zh.js";

/** @import { Contents } from "../types.js" */
/** @import { Course, View } from "./types.js" */

app.addStrings({ en: english, zh: chinese });

/** @type {Contents | undefined} */
let contents;
/** @type {View | undefined} */
let view;
/** Counts the openings, so that a slow one can tell that it has been overtaken. */
let opening = 0;

/** @param {string} fragment */
function go(fragment) {
  location.hash = fragment;
}

export async function open() {
  close();
  const mine = opening;
  const fields = new URLSearchParams(location.hash.slice(1));
  const { restored } = app;
  contents ??= /** @type {Contents} */ (await app.send("course.contents"));
  /** @type {Course} */
  const course = { contents, fields, restored, go };
  const isLesson = fields.get("lesson") || fields.get("claim") || fields.get("teach");
  let made;
  try {
    if (isLesson) made = await openLesson(course);
    else if (fields.get("challenge")) made = openChallenge(course);
  } catch (error) {
    app.complain(error);
  }
  if (mine !== opening) return;
  view = made ?? openContents(course);
  app.showStage(!made);
  await view.start();
  // On a phone, the header would take the room of the logs.
  if (made && mine === opening && !fields.has("embed") && matchMedia("(width < 700px)").matches)
    $("#panel").scrollIntoView({ block: "start" });
}

export function close() {
  opening++;
  view?.stop();
  view = undefined;
  app.share(null);
  app.setLayout(null);
  patch(app.panel);
  patch(app.stage);
}

addEventListener("storage", () => view?.draw());
app.on("language", () => view?.draw());
app.on("frame", () => view?.frame?.());
app.on("action", () => view?.acted?.());
document.addEventListener("keydown", (event) => {
  if (isShortcut(event) && !event.shiftKey && view?.key?.(event.key)) event.preventDefault();
});
