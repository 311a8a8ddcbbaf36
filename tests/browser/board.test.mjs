/**
 * Runs every scenario in one browser, each in a profile and with a server of its own.
 *
 * `BOARD` is `server`, `site` for the static site, or `offline` for that site with the network off
 * after one visit. `SHARE=2/5` runs only the second of every five scenarios.
 */

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import analysis from "./analysis.mjs";
import clocks from "./clocks.mjs";
import collections from "./collections.mjs";
import edits from "./edits.mjs";
import { PATIENCE, Tab, launchBrowser } from "./harness.mjs";
import { Host, NeedsServer } from "./host.mjs";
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
after(() => browser.close());

/**
 * On the site a question is no request, so no scenario can hold one back.
 * @param {import("playwright-core").Page} page
 * @param {(error: Error) => void} giveUp
 */
function withoutApi(page, giveUp) {
  const route = page.route.bind(page);
  page.route = (url, ...rest) => (`${url}`.includes("/api/") ? new Promise(() => giveUp(new NeedsServer())) : route(url, ...rest));
  return page;
}

/**
 * @param {string} name
 * @param {Scenarios[string]} scenario
 * @param {import("node:test").TestContext} context
 */
async function run(name, scenario, context) {
  const server = await (BOARD === "server" ? new Server() : new Host()).start();
  context.after(() => server.stop());
  const screen = name.includes("phone") ? { viewport: { width: 360, height: 740 }, hasTouch: true } : {};
  const profile = await browser.newContext(screen);
  profile.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const errors = [];
  /** @type {(error: Error) => void} */
  let giveUp;
  const givenUp = new Promise((_, reject) => (giveUp = reject));
  const newTab = async () => {
    const page = await profile.newPage();
    return new Tab(BOARD === "server" ? page : withoutApi(page, giveUp), errors).open(server.url);
  };
  try {
    const tab = await newTab();
    if (BOARD !== "server") await tab.keptOffline();
    if (BOARD === "offline") {
      await server.stop();
      await profile.setOffline(true);
      await tab.open(server.url);
    }
    await Promise.race([scenario(tab, { server, errors, newTab }), givenUp]);
  } catch (error) {
    if (!(error instanceof NeedsServer)) throw error;
    context.skip("it needs the server");
  } finally {
    await profile.close();
    assert.deepEqual(errors, []);
  }
}

// Two at a time, since a game is mostly spent waiting for the other side.
describe(`the board (${BOARD})`, { concurrency: 2 }, () => {
  const all = { ...play, ...laws, ...clocks, ...analysis, ...edits, ...collections, ...practice, ...report, ...recovery };
  for (const [name, scenario] of Object.entries(all).filter((_, index) => index % SHARES === SHARE - 1)) {
    const skip = BOARD !== "server" && (/\bserver\b/.test(name) || name in report) && "it needs the program";
    test(name, { timeout: 3 * PATIENCE, skip }, (context) => run(name, scenario, context));
  }
});
