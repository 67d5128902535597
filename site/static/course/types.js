// What the course's views share.

/** @import { Contents } from "../types.js" */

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
