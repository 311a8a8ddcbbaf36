/**
 * Runs every scenario in one browser, each in a profile and with a server of its own.
 *
 * `BOARD` is `server`, `site` for the static site, or `offline` for that site with the network off
 * after one visit. `SHARE=2/5` runs only the second of every five scenarios. A scenario with the word
 * "server" in its name is about `whilter serve` itself, and one with "phone" gets a small touch screen.
 */

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import analysis from "./analysis.mjs";
import clocks from "./clocks.mjs";
import collections from "./collections.mjs";
import { BROWSER, launchBrowser } from "./driver.mjs";
import edits from "./edits.mjs";
import { PATIENCE, Tab } from "./harness.mjs";
import { Host } from "./host.mjs";
import laws from "./laws.mjs";
import play from "./play.mjs";
import practice from "./practice.mjs";
import recovery from "./recovery.mjs";
import report from "./report.mjs";
import { Server } from "./server.mjs";

/**
 * @typedef {object} Setting
 * @property {Server | Host} server
 * @property {string[]} errors The console's, which must be none in the end.
 * @property {() => Promise<Tab>} newTab
 *
 * @typedef {Record<string, (tab: Tab, setting: Setting) => Promise<void>>} Scenarios
 */

const BOARD = process.env.BOARD ?? "server";
const [SHARE = 1, SHARES = 1] = (process.env.SHARE ?? "1/1").split("/").map(Number);

const browser = await launchBrowser();
/** @type {ReturnType<typeof launchBrowser> | undefined} */
let phone;
after(async () => Promise.all([browser.close(), (await phone)?.close()]));

/** @param {boolean} isPhone */
async function newProfile(isPhone) {
  if (!isPhone) return browser.newContext();
  const own = BROWSER === "firefox" ? await (phone ??= launchBrowser({ isPhone })) : browser;
  return own.newContext({ viewport: { width: 360, height: 740 }, hasTouch: true });
}

/**
 * @param {string} name
 * @param {Scenarios[string]} scenario
 * @param {import("node:test").TestContext} context
 */
async function run(name, scenario, context) {
  const server = await (BOARD === "server" ? new Server() : new Host()).start();
  context.after(() => server.stop());
  const profile = await newProfile(name.includes("phone"));
  // A scenario that has timed out would otherwise go on, and slow all the others.
  context.after(() => profile.close());
  profile.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const errors = [];
  const newTab = async () => new Tab(await profile.newPage(), errors).open(server.url);
  try {
    const tab = await newTab();
    if (BOARD !== "server") await tab.keptOffline();
    if (BOARD === "offline") {
      await server.stop();
      await profile.setOffline(true);
      await tab.open(server.url);
    }
    await scenario(tab, { server, errors, newTab });
  } finally {
    await profile.close();
    assert.deepEqual(errors, []);
  }
}

// Two at a time, since a game is mostly spent waiting for the other side. Firefox's windows would share one focus.
describe(`${BOARD} in ${BROWSER}`, { concurrency: BROWSER === "firefox" ? 1 : 2 }, () => {
  const all = { ...play, ...laws, ...clocks, ...analysis, ...edits, ...collections, ...practice, ...report, ...recovery };
  for (const [name, scenario] of Object.entries(all).filter((_, index) => index % SHARES === SHARE - 1)) {
    const skip = BOARD !== "server" && (/\bserver\b/.test(name) || name in report) && "it needs the program";
    test(name, { timeout: 3 * PATIENCE, skip }, (context) => run(name, scenario, context));
  }
});
