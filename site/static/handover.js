// The page's first session. Until its Worker has started, recordings answer for it.
// The first command that they cannot answer stops the run: it waits, with all that
// follow, and the Worker carries them out at that same moment of the run.

import { toWorker } from "./engine.js";
import { Playback } from "./recording.js";
import { showHeld, whileLoading } from "./views/loading.js";

/** @import { Command, Transport } from "./engine.js" */

/** These do not depend on the moment, so the run need not stop for them. */
const timeless = ["describe", "vocabulary"];

/** The ids of commands whose answers the page does not wait for. */
const [greeting, repeated] = [-1, -2];

/** @param {() => void} done is called when the Worker has taken over @returns {Transport} */
export const throughRecordings = (done) => async (receive) => {
  const playback = new Playback();
  /** @type {Command[]} */
  const queue = [];
  /** @type {Command[]} */
  const aside = [];
  /** @type {Awaited<ReturnType<Transport>> | undefined} */
  let successor;

  async function answer() {
    await playback.fetch(location.hash);
    while (queue.length && !successor) {
      const [command] = queue;
      const reply = playback.answer(command.name, JSON.parse(command.args));
      if (!reply && !timeless.includes(command.name)) return showHeld();
      queue.shift();
      if (reply) receive({ id: command.id, reply: JSON.stringify(reply) });
      else aside.push(command);
    }
  }
  answer();

  /** @type {(value?: unknown) => void} */
  let greeted;
  const starting = toWorker("small")((answer) => (answer.id === greeting ? greeted() : receive(answer)));
  const takeOver = starting.then(async (worker) => {
    // Go takes a while to start, and the recording plays on meanwhile.
    await new Promise((resolve) => {
      greeted = resolve;
      worker.postMessage({ id: greeting, name: "catalogue", args: "{}" });
    });
    for (const { name, args } of playback.history()) {
      worker.postMessage({ id: repeated, name, args: JSON.stringify(args) });
    }
    for (const command of [...aside, ...queue]) worker.postMessage(withoutAdvance(command));
    successor = worker;
  });
  whileLoading(takeOver).then(done);

  return {
    postMessage(command) {
      if (successor) return successor.postMessage(command);
      queue.push(command);
      answer();
    },
    terminate: () => void takeOver.then(() => successor?.terminate()),
  };
};

/** A frame that had to wait must not move the run on before the reader's next action. @param {Command} command */
function withoutAdvance(command) {
  if (command.name !== "frame") return command;
  return { ...command, args: JSON.stringify({ ...JSON.parse(command.args), advance: 0 }) };
}
