/** Runs every scenario in one Chromium, each in a profile and with a server of its own. */

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import analysis from "./analysis.mjs";
import clocks from "./clocks.mjs";
import collections from "./collections.mjs";
import edits from "./edits.mjs";
import { Tab, launchBrowser } from "./harness.mjs";
import laws from "./laws.mjs";
import play from "./play.mjs";
import practice from "./practice.mjs";
import recovery from "./recovery.mjs";
import report from "./report.mjs";
import { Server } from "./server.mjs";

/**
 * @typedef {object} Setting
 * @property {Server} server
 * @property {string[]} errors The console's, which must be none in the end.
 * @property {() => Promise<Tab>} newTab
 *
 * @typedef {Record<string, (tab: Tab, setting: Setting) => Promise<void>>} Scenarios
 */

/** Long enough for the busiest machine: it only turns a hang into a failure. */
const PATIENCE = Number(process.env.PATIENCE ?? 60_000);

const browser = await launchBrowser();
after(() => browser.close());

/**
 * @param {string} name
 * @param {Scenarios[string]} scenario
 * @param {import("node:test").TestContext} context
 */
async function run(name, scenario, context) {
  const server = await new Server().start();
  context.after(() => server.stop());
  const screen = name.includes("phone") ? { viewport: { width: 360, height: 740 }, hasTouch: true } : {};
  const profile = await browser.newContext(screen);
  profile.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const errors = [];
  const newTab = async () => new Tab(await profile.newPage(), errors).open(server.url);
  try {
    await scenario(await newTab(), { server, errors, newTab });
  } finally {
    await profile.close();
    assert.deepEqual(errors, []);
  }
}

// Two at a time, since a game is mostly spent waiting for the other side.
describe("the board", { concurrency: 2 }, () => {
  const all = { ...play, ...laws, ...clocks, ...analysis, ...edits, ...collections, ...practice, ...report, ...recovery };
  for (const [name, scenario] of Object.entries(all)) {
    test(name, { timeout: 3 * PATIENCE }, (context) => run(name, scenario, context));
  }
});
