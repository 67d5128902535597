// The copy of the site that the browser keeps, so that a later visit needs no network.
// The page fills it, and service-worker.js reads it. Each release has a folder of its
// own, so a file in the copy is never out of date.

import { servesProgram } from "./remote.js";

const site = new URL(".", location.href).href;

/** There is none for a page on disk or on plain HTTP, or where storage is forbidden. */
const copy = (async () => {
  if (servesProgram || !import.meta.url.startsWith("http") || !navigator.serviceWorker) return;
  return caches.open(`raft-playground ${site}`);
})().catch(() => undefined);

/** @param {string} url */
export function kept(url) {
  return copy.then(async (cache) => (await cache?.match(url))?.blob()).catch(() => undefined);
}

/** The page works without the copy, so a full disk is no error. @param {string} url @param {Blob} file */
export function keep(url, file) {
  return copy.then((cache) => cache?.put(url, new Response(file))).catch(() => {});
}

/** @param {string} url of a file that has turned out to be damaged */
export function forget(url) {
  return copy.then((cache) => cache?.delete(url)).catch(() => {});
}

/** What the page needs in order to start, and what it loads on demand. */
const essential = ["page.js", "page.css", "browser-check.js", "worker.js", "decoder.js", "small-engine.bin"];
const optional = ["chinese.js", "opening.bin", "unpack.js", "full-engine.bin"];
/** How long the connection is left to the reader before the optional files are fetched, in milliseconds. */
const respite = 30_000;

/** @param {string} page the text of an index.html */
const releaseOf = (page) => /release-\w+\//.exec(page)?.[0];

/**
 * Makes this release the one that opens offline, once all that it needs is in the copy.
 * @param {(name: string) => Promise<Blob>} asset fetches a file of this release, and keeps it
 */
export async function prepareOffline(asset) {
  const cache = await copy;
  if (!cache) return;
  const needed = document.documentElement.lang === "en" ? essential : [...essential, "chinese.js"];
  const [page] = await Promise.all(["index.html", ...needed].map((name) => asset(name)));
  const release = releaseOf(await page.text());
  const missing = await Promise.all(needed.map(async (name) => !(await cache.match(site + release + name))));
  if (release !== releaseOf(import.meta.url.slice(site.length)) || missing.includes(true)) return;

  const before = releaseOf((await (await kept(site))?.text()) ?? "");
  if (before !== release) {
    await cache.put(site, new Response(page));
    // A tab may still be running the release before.
    for (const { url } of await cache.keys()) {
      if (url !== site && ![release, before].includes(releaseOf(url.slice(site.length)))) await cache.delete(url);
    }
  }
  await navigator.serviceWorker.register("service-worker.js");

  // An embedded lesson needs none of the rest.
  if (window !== top || /** @type {any} */ (navigator).connection?.saveData) return;
  await new Promise((done) => setTimeout(done, respite));
  for (const name of optional) await asset(name);
}
