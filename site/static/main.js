// Starts the page: the views listen for frames, and the address says what to show.

import "./views/header.js";
import "./views/cluster.js";
import "./views/logs.js";
import "./views/panel.js";
import "./views/checks.js";
import "./draft.js";
import { asset } from "./assets.js";
import { restoreAfterReload } from "./memory.js";
import { prepareOffline } from "./offline.js";
import { emit, programEngine, state } from "./player.js";
import { recall, remember, wasReloaded } from "./preferences.js";
import { route } from "./tabs.js";
import { complain } from "./views/notice.js";
import { start } from "./views/program.js";
import { loadWasm } from "./wasm.js";
import { loadLanguage } from "./words.js";

// For the browser tests, and for the console.
export { app } from "./app.js";
export * as player from "./player.js";

async function main() {
  if (programEngine) start();
  // The address may name a language from which the reader has switched since.
  const asked =
    (wasReloaded && recall("sessionStorage", "language")) ||
    (/[#&]lang=(en|zh)\b/.exec(location.hash)?.[1] ?? recall("localStorage", "language") ?? navigator.language);
  remember("sessionStorage", "language", asked);
  await loadLanguage(String(asked).startsWith("zh") ? "zh" : "en");
  emit("language");
  state.catalogue = await state.engine.send("catalogue");
  await route(await restoreAfterReload());
  document.documentElement.dataset.ready = "";
  // The page works without an offline copy, which must not slow the engine's download.
  if (!programEngine) await loadWasm("small").then(() => prepareOffline(asset).catch(console.warn));
}

main().catch(complain);
