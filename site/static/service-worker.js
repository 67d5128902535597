// Serves the copy of the site that offline.js keeps. It belongs to no release: it
// answers for the page and for the folders of releases, and leaves all else alone,
// such as the traces beside the page.
{
  const worker = /** @type {any} */ (globalThis);
  /** @type {string} */
  const site = worker.registration.scope;
  const options = { cacheName: `raft-playground ${site}` };

  /** How long a host may take before the copy is shown, in milliseconds. */
  const patience = 3000;
  // On this computer, the same port may serve something else the next time.
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

  /** The host comes first, so that a new release shows at once, and a link that it made opens. @param {Request} request */
  const page = async (request) => {
    const [fresh, copy] = [fetch(request), await caches.match(site, options).catch(() => undefined)];
    if (!copy) return fresh;
    const answered = fresh.then((response) => (response.status < 500 ? response : copy)).catch(() => copy);
    return isLocal ? answered : Promise.race([answered, new Promise((done) => setTimeout(done, patience, copy))]);
  };

  /** @param {Request} request */
  const file = async (request) => (await caches.match(request, options).catch(() => undefined)) ?? fetch(request);

  worker.onfetch = (/** @type {{request: Request, respondWith(response: Promise<unknown>): void}} */ event) => {
    const { request } = event;
    const path = request.url.startsWith(site) ? request.url.slice(site.length).replace(/[?#].*/, "") : undefined;
    if (request.method !== "GET" || path === undefined) return;
    if (request.mode === "navigate" && (path === "" || path === "index.html")) event.respondWith(page(request));
    else if (/^release-\w+\/.*\.(js|css)$/.test(path)) event.respondWith(file(request));
  };
  worker.oninstall = () => worker.skipWaiting();
  worker.onactivate = (/** @type {any} */ event) => event.waitUntil(worker.clients.claim());
}
