// Starts Firefox and WebKit under their WebDriver servers. The programs come from
// PATH, so Selenium never runs its manager, which would download them.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { Capabilities, WebDriver } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import http from "selenium-webdriver/http/index.js";
import remote from "selenium-webdriver/remote/index.js";

/** @typedef {(stop: () => unknown) => void} Defer Takes what must be done after the browser has quit. */

/** Returns the path of the first of these programs that is installed. @param {string[]} names */
export function findProgram(names) {
  return names.map((name) => spawnSync("which", [name], { encoding: "utf8" }).stdout?.trim()).find(Boolean);
}

/** Starts a server that prints its address, and resolves to that. @param {Defer} defer @param {string} program @param {string[]} args */
export async function startServer(defer, program, args) {
  const server = spawn(program, args, { stdio: ["ignore", "pipe", "ignore"] });
  defer(() => server.kill());
  const [address] = await Promise.race([once(server.stdout, "data"), once(server, "exit").then(() => [])]);
  if (!address) throw new Error(`${program} ended without an address`);
  return String(address).trim();
}

/** The driver turns off updates and telemetry. Without names or a proxy, nothing else gets out either. */
const offline = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
};

/** @param {Defer} defer @param {string[]} programs */
function startFirefox(defer, [browser, driver]) {
  const options = new firefox.Options().setBinary(browser).addArguments("--headless");
  for (const [name, value] of Object.entries(offline)) options.setPreference(name, value);
  options.setPreference("intl.accept_languages", "en");
  const service = new firefox.ServiceBuilder(driver).build();
  defer(() => service.kill());
  return firefox.Driver.createSession(options, service);
}

/** The driver starts MiniBrowser, which has no background services and no headless mode. @param {Defer} defer @param {string[]} programs */
async function startWebKit(defer, [driver, xvfb]) {
  const display = await startServer(defer, xvfb, [
    "-displayfd",
    "1",
    "-nolisten",
    "tcp",
    "-screen",
    "0",
    "1400x1000x24",
  ]);
  const environment = { PATH: process.env.PATH, HOME: process.env.HOME, LANG: "C.UTF-8", DISPLAY: `:${display}` };
  const service = new remote.DriverService.Builder(driver).setLoopback(true).setEnvironment(environment).build();
  defer(() => service.kill());
  const client = new http.HttpClient(await service.start());
  return WebDriver.createSession(new http.Executor(client), new Capabilities());
}

/** Each browser needs some programs, which may go by several names. Its start takes their paths. */
export const browsers = [
  { name: "Firefox", needs: [["firefox-esr", "firefox"], ["geckodriver"]], start: startFirefox },
  { name: "WebKit", needs: [["WebKitWebDriver"], ["Xvfb"]], start: startWebKit },
];
