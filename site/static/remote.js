// The way to a session that the server holds, where the nodes are the user's program.

/** @import { Command, Transport } from "./engine.js" */

/** A server that runs a user's program as the nodes says so in the page that it hands out. */
export const servesProgram = "program" in document.documentElement.dataset;

/** The tab's session. */
export const remote = { id: servesProgram ? String(crypto.randomUUID()) : "" };

const headers = { "Raft-Playground": "1" };

/** Resolves to a reply like the Worker's. @param {Command} command */
async function post({ name, args, file }) {
  const body = file ? new Blob([args, "\n", file]) : args;
  try {
    const response = await fetch(`sessions/${remote.id}/${name}`, { method: "POST", headers, body });
    if (!response.ok) {
      const text = response.status === 429 ? { key: "program.full" } : undefined;
      return JSON.stringify({ error: { message: await response.text(), text } });
    }
    if (response.headers.get("Content-Type") === "application/json") return await response.text();
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    return JSON.stringify({ error: { message: String(error), text: { key: "program.no-server" } } });
  }
}

/** Sends one command at a time, since a Worker takes them in order too. @type {Transport} */
export async function toServer(receive) {
  let queue = Promise.resolve();
  return {
    postMessage(command) {
      queue = queue.then(async () => receive({ id: command.id, reply: await post(command) }));
    },
    terminate() {},
  };
}

/** Lets the server give this tab's place to another, should it need to. */
export function leave() {
  fetch(`sessions/${remote.id}`, { method: "DELETE", headers, keepalive: true }).catch(() => {});
}
