// What the course's commands in site/session answer, and what its views share.

/** @typedef {[string, string]} Both a text in English and in Chinese */

/**
 * @typedef {object} Step
 * @property {number} events
 * @property {number} time
 * @property {Both} text
 * @property {Both[]} [body]
 * @property {{text: Both, right: boolean}[]} [choices]
 * @property {{label: Both, nodes?: string[], values?: string[]}[]} [rows]
 * @property {{nodes?: string[], clients?: string[], first: number, last: number, state: boolean, messages: string, check: string}} focus
 */

/** @typedef {{script: string, contrasted: boolean, caption: Both, steps: Step[]}} LessonRun */
/** @typedef {{title: Both, runs: LessonRun[], first: number}} Lesson */

/** @typedef {{id: string, title: Both, source: string, minutes: number}} LessonEntry */
/** @typedef {{id: string, says: Both, answer: string, because: Both, lesson: string, refusal?: string}} Claim */
/** @typedef {{id: string, title: Both, task: Step, hint: Both, allowed: string[], start: string, solution: string}} Challenge */
/** @typedef {{groups: {title: Both, lessons: LessonEntry[]}[], claims: Claim[], challenges: Challenge[]}} Contents */
/** @typedef {{standing: "solved" | "unsolved" | "refused", reason: Both, event: number, time: number}} Judgement */

/**
 * @typedef {object} Course
 * @property {Contents} contents
 * @property {URLSearchParams} fields of the address
 * @property {boolean} restored whether the run on the screen came back from before a reload
 * @property {(fragment: string) => void} go
 */

/**
 * One of the tab's views. It touches the page only from start to stop.
 * @typedef {object} View
 * @property {() => unknown} start
 * @property {() => void} stop
 * @property {() => void} draw
 * @property {() => void} [frame] after each frame
 * @property {() => void} [acted] after the reader has done something to the run
 * @property {(key: string) => boolean} [key] returns whether it took the key
 */

export {};
