/** @import { Failure } from "./types.js" */

/** What a command answers when it fails. */
export class Refusal extends Error {
  /** @param {Failure} failure */
  constructor({ message, text, line }) {
    super(message);
    this.text = text;
    this.line = line;
  }
}
