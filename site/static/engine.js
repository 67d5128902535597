// The Go side, in a Worker or on the server. Commands are those of site/session.

import { Refusal } from "./refusal.js";
import { loadWasm } from "./wasm.js";

/** @typedef {{file?: Blob, progress?: (progress: any) => void}} Extras */

/** @typedef {{id: number, name: string, args: string, file?: Blob | ArrayBuffer}} Command */
/** @typedef {{id: number, died?: string, progress?: string, reply: string | Uint8Array}} Answer */
/** @typedef {(receive: (answer: Answer) => void) => Promise<{postMessage(command: Command): void, terminate(): void}>} Transport */

/** A Worker of its own, with an engine of at least some size. @param {import("./wasm.js").Size} size @returns {Transport} */
export const toWorker = (size) => async (receive) => {
  const { module, script } = await loadWasm(size);
  const worker = new Worker(script);
  worker.onmessage = ({ data }) => receive(data);
  worker.postMessage(module);
  return worker;
};

/** One session, by default in a Worker with the small engine. */
export class Engine {
  /** @type {Map<number, Extras & {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #calls = new Map();
  #count = 0;
  /** @type {Error | undefined} */
  #ended;
  #worker;

  /** Called if the session is lost: the Go program has ended by itself, or the server was started anew. */
  ondeath = () => {};

  constructor(transport = toWorker("small")) {
    this.#worker = transport((answer) => this.#receive(answer));
    this.#worker.catch((error) => this.stop(error));
  }

  /** Whether it has been stopped, or has failed. */
  get ended() {
    return Boolean(this.#ended);
  }

  /**
   * Resolves to the command's result, or to the bytes of a file.
   * @param {string} name @param {object} [args] @param {Extras} [extras]
   * @returns {Promise<any>}
   */
  async send(name, args = {}, extras = {}) {
    // In WebKit, the Worker of a page on disk can read no Blob.
    const file = extras.file && location.protocol === "file:" ? await extras.file.arrayBuffer() : extras.file;
    if (this.#ended) throw this.#ended;
    const command = { id: ++this.#count, name, args: JSON.stringify(args), file };
    return new Promise((resolve, reject) => {
      this.#calls.set(command.id, { ...extras, resolve, reject });
      this.#worker.then((worker) => this.#ended || worker.postMessage(command)).catch(reject);
    });
  }

  /** Ends the Worker, whatever it is doing. @param {Error} [reason] for the commands under way */
  stop(reason = new DOMException("stopped", "AbortError")) {
    this.#ended = reason;
    this.#worker.then((worker) => worker.terminate()).catch(() => {});
    for (const call of this.#calls.values()) call.reject(reason);
    this.#calls.clear();
  }

  /** @param {Answer} answer */
  #receive({ id, died, progress, reply }) {
    const call = this.#calls.get(id);
    if (died) {
      this.stop(new Refusal({ message: died, text: { key: "error.died" } }));
      this.ondeath();
    } else if (progress) {
      call?.progress?.(JSON.parse(progress));
    } else {
      this.#calls.delete(id);
      const { result, error } = typeof reply === "string" ? JSON.parse(reply) : { result: reply, error: null };
      if (error) call?.reject(new Refusal(error));
      else call?.resolve(result);
      if (error?.text?.key === "error.program.no-run" && !this.#calls.size) this.ondeath();
    }
  }
}
