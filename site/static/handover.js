// The page's first session. Until its Worker has started, recordings answer for it.
// The first command that they cannot answer stops the run: it waits, with all that
// follow, and the Worker carries them out at that same moment of the run.

import { toWorker } from "./engine.js";
import { Playback } from "./recording.js";
import { showHeld, whileLoading } from "./views/loading.js";

/** @import { Command, Transport } from "./engine.js" */

/** These do not depend on the moment, so the run need not stop for them. */
const timeless = ["describe", "vocabulary"];

/** The id of the commands that bring the Worker up to date. */
const repeated = -1;

/** @param {() => void} done is called when the Worker has taken over @returns {Transport} */
export const throughRecordings = (done) => async (receive) => {
  const playback = new Playback();
  /** @type {Command[]} */
  const queue = [];
  /** @type {Command[]} */
  const aside = [];
  /** @type {Awaited<ReturnType<Transport>> | undefined} */
  let successor;
  /** Whether the Worker has been given the run, which then must not change until it takes over. */
  let given = false;

  async function answer() {
    await playback.fetch(location.hash);
    while (queue.length && !successor) {
      const [command] = queue;
      if (given && command.name !== "frame") return;
      const reply = playback.answer(command.name, JSON.parse(command.args));
      if (!reply && !timeless.includes(command.name)) return showHeld();
      queue.shift();
      if (reply) receive({ id: command.id, reply: JSON.stringify(reply) });
      else aside.push(command);
    }
  }
  answer();

  /** @type {((value?: unknown) => void)[]} */
  const awaited = [];
  const starting = toWorker("small")((reply) => (reply.id === repeated ? awaited.shift()?.() : receive(reply)));
  const takeOver = starting.then(async (worker) => {
    /** @param {import("./recording.js").Exchange} command */
    const repeat = ({ name, args }) =>
      new Promise((done) => {
        awaited.push(done);
        worker.postMessage({ id: repeated, name, args: JSON.stringify(args) });
      });
    // Go takes a while to start and to make the run. The recording plays on meanwhile, and leaves only a short way.
    given = true;
    await Promise.all([...playback.history(), playback.catchUp()].map(repeat));
    repeat(playback.catchUp());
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
