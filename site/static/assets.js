// The files of this release, whether they are served, kept for offline use, or packed into the page.

import { forget, keep, kept } from "./offline.js";

/** @type {Map<string, Blob> | undefined} The files of a one-file export. */
export const packed = /** @type {any} */ (globalThis).packedFiles;

/** The host no longer has a file, most likely since another release has taken this one's place. */
export class Gone extends Error {}

/** Where a file can be imported from. @param {string} name */
export function address(name) {
  const file = packed?.get(name);
  return file ? URL.createObjectURL(file) : new URL(name, import.meta.url).href;
}

/** @param {string} name @param {(bytes: number) => void} [progress] @returns {Promise<Blob>} */
export async function asset(name, progress) {
  const file = packed ? packed.get(name) : ((await kept(address(name))) ?? (await download(address(name), progress)));
  if (!file) throw new Gone(name);
  return file;
}

/** @type {Set<string>} */
const damaged = new Set();

/** Has a file downloaded anew the next time, past every cache. @param {string} name */
export function discard(name) {
  damaged.add(address(name));
  return forget(address(name));
}

/** Resolves to nothing if the host does not have it. @param {string} url @param {(bytes: number) => void} [progress] */
async function download(url, progress) {
  const response = await fetch(url, {
    priority: progress ? "low" : "high",
    cache: damaged.has(url) ? "reload" : "default",
  });
  const type = response.headers.get("content-type") ?? "";
  // For a file that they lack, some hosts hand out their front page.
  if (response.status === 404 || (response.ok && type.startsWith("text/html") && !url.endsWith(".html"))) return;
  if (!response.ok) throw new Error(`${url}: HTTP ${response.status}`);
  let bytes = 0;
  const counter = new TransformStream({
    transform(chunk, out) {
      bytes += chunk.length;
      progress?.(bytes);
      out.enqueue(chunk);
    },
  });
  const file = await new Response(response.body?.pipeThrough(counter), { headers: { "content-type": type } }).blob();
  await keep(url, file);
  return file;
}
