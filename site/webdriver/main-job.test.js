// The main job in Firefox and in WebKit. The Go tests try everything else, in Chromium.
// It needs bin/raft-replay. SCREENSHOTS=FOLDER keeps a picture after each step.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { browsers, findProgram, startServer } from "./browsers.js";
import { Page } from "./page.js";

const cli = fileURLToPath(new URL("../../bin/raft-replay", import.meta.url));

/** In milliseconds. It ends a test whose driver no longer answers. */
const timeout = 240_000;

const twoLeadersInTerm = `{"ev":"state","node":"alpha","term":1,"role":"leader","log":[1]}
{"ev":"state","node":"beta","term":1,"role":"leader"}
`;

/** What the page says of the moment: the clock, the nodes and their logs. @param {Page} page */
const moment = (page) => Promise.all(["#now", "#position", "#cluster .canvas", "#logs"].map((part) => page.text(part)));

/** @type {Record<string, (page: Page, given: {address: string, folder: string, stopServer: () => void}) => Promise<void>>} In order. */
const steps = {
  async start(page, { address }) {
    await page.visit(address);
    assert.equal(await page.evaluate(`document.querySelector("#old-browser")`), null);
    await page.click("#speed", '#menu [data-item="1/4×"]');
    await page.see('#cluster [data-node="1"]', "leader");
  },

  async write(page) {
    await page.click('[data-do="write"]');
    await page.see("#logs [data-cell].committed", "x=1", 5);
  },

  // S1 is the highest node, so a level line just under it cuts it off.
  async partition(page) {
    const { left, right, bottom, width } = await page.box('#cluster [data-node="1"] .disc');
    const under = (x) => ({ x: Math.round(x), y: Math.round(bottom) });
    await page.drag(under(left - 2 * width), under(right + 2 * width));
    assert.equal(await page.evaluate("String(getSelection())"), "", "drawing the line selected text");
    await page.see("#cluster [data-node]", "leader", 2);
  },

  async share(page) {
    await page.click("#share");
    await page.until(`document.querySelector("#link")?.value`);
  },

  async reopen(page) {
    const link = await page.evaluate(`document.querySelector("#link").value`);
    const shared = await moment(page);
    await page.visit(link);
    await page.see("#cluster [data-node]", "leader", 2);
    assert.deepEqual(await moment(page), shared);
    execFileSync(cli, ["verify", link]);
  },

  async drop(page, { folder }) {
    writeFileSync(join(folder, "lab.jsonl"), twoLeadersInTerm);
    await page.drop(join(folder, "lab.jsonl"));
    await page.see("#story", "alpha and beta were both leader in term 1");
  },

  async reload(page) {
    await page.reload();
    await page.see("#cluster", "alpha");
  },

  async offline(page, { address, stopServer }) {
    await page.evaluate("navigator.serviceWorker.ready.then(() => true)");
    stopServer();
    await page.visit(`${address}#lesson=replication`);
    await page.see(".lesson", "1 /");
  },

  async "one file"(page, { folder }) {
    execFileSync(cli, ["show", "lab.jsonl", "--html", "lab.html"], { cwd: folder, stdio: "pipe" });
    await page.visit(pathToFileURL(join(folder, "lab.html")).href);
    await page.see("#story", "alpha and beta were both leader in term 1");
  },
};

for (const { name, needs, start } of browsers) {
  const programs = needs.map(findProgram);
  const missing = needs.filter((_, i) => !programs[i]).map((names) => names.join(" or "));
  const problem = missing.length > 0 && `not on PATH: ${missing.join(", ")}. See docs/hosting.md`;

  test(`the main job in ${name}`, { skip: !process.env.CI && problem, timeout }, async (t) => {
    assert.ok(!problem, problem);
    const cleanups = [];
    const defer = (cleanup) => cleanups.unshift(cleanup);
    t.after(async () => {
      for (const cleanup of cleanups) await cleanup();
    });

    const folder = mkdtempSync(join(tmpdir(), "webdriver"));
    defer(() => rmSync(folder, { recursive: true }));
    let stopServer;
    const keepStop = (stop) => {
      stopServer = stop;
      defer(stop);
    };
    const address = await startServer(keepStop, cli, ["serve", "--addr", "127.0.0.1:0"]);
    const driver = await start(defer, programs);
    // A browser that has crashed or hangs cannot quit, and the servers must stop all the same.
    defer(() => Promise.race([driver.quit().catch(() => {}), setTimeout(20_000, null, { ref: false })]));
    t.diagnostic(`${name} ${(await driver.getCapabilities()).getBrowserVersion()}`);
    await driver.manage().window().setRect({ width: 1280, height: 800 });

    const page = new Page(driver);
    const { SCREENSHOTS } = process.env;
    for (const [step, run] of Object.entries(steps)) {
      let done = false;
      await t.test(step, async () => {
        await run(page, { address, folder, stopServer });
        done = true;
      });
      if (SCREENSHOTS) writeFileSync(join(SCREENSHOTS, `${name} ${step}.png`), await driver.takeScreenshot(), "base64");
      if (!done) break;
    }
  });
}
