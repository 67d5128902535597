// Starts the one-file export, in which every file of the site is an element
// holding gzip in base64.
addEventListener("DOMContentLoaded", async () => {
  /** @type {Record<string, string>} */
  const types = { js: "text/javascript", css: "text/css" };
  /** @type {Map<string, Blob>} */
  const files = new Map();
  for (const element of document.querySelectorAll("[data-file]")) {
    const name = element.getAttribute("data-file") ?? "";
    const packed = await fetch(`data:;base64,${element.textContent}`);
    const headers = { "content-type": types[name.split(".").pop() ?? ""] ?? "" };
    const file = await new Response(packed.body?.pipeThrough(new DecompressionStream("gzip")), { headers }).blob();
    files.set(name, file);
    element.remove();
  }
  Object.assign(globalThis, { packedFiles: files });

  /** @param {string} tag @param {object} properties */
  const add = (tag, properties) => document.head.append(Object.assign(document.createElement(tag), properties));
  const address = (/** @type {string} */ name) => URL.createObjectURL(files.get(name) ?? new Blob());
  add("meta", {
    httpEquiv: "Content-Security-Policy",
    content: `default-src 'none'; script-src blob: 'wasm-unsafe-eval'; worker-src blob:; style-src blob:; img-src data:; base-uri 'none'; form-action 'none'`,
  });
  add("link", { rel: "stylesheet", href: address("page.css") });
  add("script", { type: "module", src: address("page.js") });
});
