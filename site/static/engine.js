// The Go side, in a Worker or on the server. Commands are those of site/session.

import { asset } from "./assets.js";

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

// Hosts disagree on the content type of wasm, and compiling insists on it.
const wasm = asset("playground.wasm").then((file) =>
  WebAssembly.compileStreaming(new Response(file.body, { headers: { "content-type": "application/wasm" } })),
);
const script = Promise.all(["wasm_exec.js", "worker.js"].map(async (name) => (await asset(name)).blob())).then(
  (parts) => URL.createObjectURL(new Blob(parts, { type: "text/javascript" })),
);

/** @typedef {{file?: Blob, progress?: (progress: any) => void}} Extras */

/** @typedef {{id: number, name: string, args: string, file?: Blob | ArrayBuffer}} Command */
/** @typedef {{id: number, died?: string, progress?: string, reply: string | Uint8Array}} Answer */
/** @typedef {(receive: (answer: Answer) => void) => Promise<{postMessage(command: Command): void, terminate(): void}>} Transport */

/** @type {Transport} */
async function toWorker(receive) {
  const [module, address] = await Promise.all([wasm, script]);
  const worker = new Worker(address);
  worker.onmessage = ({ data }) => receive(data);
  worker.postMessage(module);
  return worker;
}

/** One session, by default in a Worker of its own. */
export class Engine {
  /** @type {Map<number, Extras & {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #calls = new Map();
  #count = 0;
  /** @type {Error | undefined} */
  #ended;
  #worker;

  /** Called if the session is lost: the Go program has ended by itself, or the server was started anew. */
  ondeath = () => {};

  constructor(transport = toWorker) {
    this.#worker = transport((answer) => this.#receive(answer));
  }

  /**
   * Resolves to the command's result, or to the bytes of a file.
   * @param {string} name @param {object} [args] @param {Extras} [extras]
   * @returns {Promise<any>}
   */
  async send(name, args = {}, extras = {}) {
    const worker = await this.#worker;
    // In WebKit, the Worker of a page on disk can read no Blob.
    const file = extras.file && location.protocol === "file:" ? await extras.file.arrayBuffer() : extras.file;
    if (this.#ended) throw this.#ended;
    const id = ++this.#count;
    worker.postMessage({ id, name, args: JSON.stringify(args), file });
    return new Promise((resolve, reject) => this.#calls.set(id, { ...extras, resolve, reject }));
  }

  /** Ends the Worker, whatever it is doing. @param {Error} [reason] for the commands under way */
  stop(reason = new DOMException("stopped", "AbortError")) {
    this.#ended = reason;
    this.#worker.then((worker) => worker.terminate());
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
