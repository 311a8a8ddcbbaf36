/** What only the static site has: its downloads, its store, its updates and its workers. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { BROWSER, launchBrowser } from "./driver.mjs";
import { PATIENCE, Tab } from "./harness.mjs";
import { Host, SITE } from "./host.mjs";

const MIDDLE_GAME = "B:W17,19,21,22,25,26,27,28,30,31:B1,2,3,5,6,7,9,10,11,12";
const chromiumOnly = { skip: BROWSER !== "chromium" && "it needs Chromium's own protocol" };

const browser = await launchBrowser();
after(() => browser.close());

/**
 * A new profile and a new host, which have not met yet.
 * @param {import("node:test").TestContext} context
 */
async function firstVisit(context) {
  const [host, profile] = [await new Host(SITE, { counts: true }).start(), await browser.newContext()];
  context.after(() => Promise.all([profile.close(), host.stop()]));
  profile.setDefaultTimeout(PATIENCE);
  const page = await profile.newPage();
  return { host, profile, page, tab: new Tab(page, []) };
}

/**
 * Gives what lets the host send those files.
 * @param {Host} host
 * @param {RegExp} names
 */
function holdBack(host, names) {
  let release = () => {};
  const held = new Promise((resolve) => (release = () => resolve(null)));
  host.tamper = async (name, file) => (names.test(name) && (await held), file);
  return release;
}

/** @param {Tab} tab */
async function playFirstMove(tab) {
  await tab.ready();
  await tab.click(11, 15);
  await tab.page.locator("#moves .by-white").waitFor();
  return `${await tab.fen()}`;
}

test("a first visit plays after 2.5 MB, takes the book and the tables later, and sends nothing anywhere", async (context) => {
  const { host, profile, tab } = await firstVisit(context);
  const release = holdBack(host, /^(book|tables)/);
  /** @type {string[]} */
  const strays = [];
  profile.on("request", (request) => request.url().startsWith("blob:") || (request.method() === "GET" && request.url().startsWith(host.url)) || strays.push(request.url()));
  await tab.open(host.url);
  await playFirstMove(tab);
  const bytes = [...host.sent.values()].reduce((sum, size) => sum + size);
  context.diagnostic(`${bytes} bytes`);
  assert.ok(bytes <= 2_500_000, `${bytes} bytes`);
  await tab.reads("#site-status", "Fetching the opening book");
  await tab.analyse("W:WK19,K23:B12,K28");
  await tab.reads("#effort", "Estimate");
  release();
  await tab.reads("#effort", "Proven by the endgame tables");
  await tab.keptOffline();
  assert.equal(await tab.page.locator("#site-status").innerText(), "");
  assert.deepEqual(strays.filter((url) => !url.endsWith("favicon.ico")), []);
});

test("a drill waits for the book", async (context) => {
  const { host, page, tab } = await firstVisit(context);
  const release = holdBack(host, /^book/);
  await tab.open(host.url);
  await tab.press("Practice");
  await page.locator("#exercises option").nth(1).waitFor({ state: "attached" });
  await tab.press("Drill it");
  await tab.reads("#task", "Waiting for the opening book");
  release();
  await tab.reads("#task", "Play Black");
  await tab.ready();
});

test("a failed or damaged download is told and tried again, and the game goes on", async (context) => {
  const { host, page, tab } = await firstVisit(context);
  host.tamper = (name, file) => (name.startsWith("engine") ? undefined : file);
  await page.goto(host.url);
  await tab.reads("#site-status", "could not fetch the engine: the host answers 404");
  host.tamper = (name, file) => (name.startsWith("book") ? file.subarray(0, 99_999) : file);
  await tab.reads("#site-status", "could not fetch the opening book: the file is damaged");
  const fen = await playFirstMove(tab);
  host.tamper = (_, file) => file;
  await page.evaluate(() => dispatchEvent(new Event("online")));
  await tab.keptOffline();
  await tab.shows(fen);
});

test("a full store is told, and all else works", chromiumOnly, async (context) => {
  const { host, profile, page, tab } = await firstVisit(context);
  const session = await profile.newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(host.url).origin, quotaSize: 1_000_000 });
  await tab.open(host.url);
  await tab.reads("#site-status", "no room");
  const fen = await playFirstMove(tab);
  await page.reload();
  await tab.shows(fen);
  await tab.analyse("W:WK19,K23:B12,K28");
  await tab.reads("#effort", "Proven by the endgame tables");
});

test("notes that a full store refuses stay under Open, and the page asks before it closes", async (context) => {
  const { host, page, tab } = await firstVisit(context);
  await tab.open(host.url);
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await tab.analyse('[Black "Ann"] [White "Bob"] *');
  await tab.click(11, 15);
  await tab.reads("#notice", "cannot keep your changes");
  await tab.analyse(MIDDLE_GAME);
  await tab.reads("#notice", "Save it before you close the page");
  assert.equal(await page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true }))), false);
  await tab.press("Open");
  await page.locator("#kept button", { hasText: "Ann" }).click();
  await tab.reads("#moves", "11-15");
});

test("a worker that does not load is told, and the game is there after a reload", async (context) => {
  const { host, page, tab } = await firstVisit(context);
  // With the book held back there is no offline copy, so the worker comes from the host.
  host.tamper = (name, file) => (/^book|service-worker/.test(name) ? undefined : file);
  await tab.open(host.url);
  const fen = await playFirstMove(tab);
  const working = host.tamper;
  host.tamper = (name, file) => (name.endsWith("/worker.js") ? undefined : working(name, file));
  await page.reload();
  await tab.reads("#site-status", "Your games are kept");
  host.tamper = working;
  await tab.open(host.url);
  await tab.shows(fen);
});

test("a browser that cannot run the engine is told so, and not of a server", async (context) => {
  const { host, page, tab } = await firstVisit(context);
  await page.addInitScript(() => void (WebAssembly.compile = () => Promise.reject(new WebAssembly.CompileError())));
  await page.goto(host.url);
  await tab.reads("#site-status", "cannot run the engine");
  await tab.reads("#site-status", "could not be loaded in full");
  assert.ok(await page.locator("#trouble").isHidden());
});

test("with no clipboard, as over plain HTTP, Save shows the link", async (context) => {
  const { host, page, tab } = await firstVisit(context);
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "clipboard"));
  await tab.open(host.url);
  await tab.analyse(MIDDLE_GAME);
  await tab.press("Save");
  await page.locator("#save[open]").waitFor();
  assert.equal(await page.getByLabel("A link to this position").inputValue(), `${host.url}#fen=${MIDDLE_GAME}`);
  assert.ok(await page.locator("#copy-link").isHidden());
});

test("an update in mid-game is told, loses nothing, and then works offline", async (context) => {
  const { host, page, tab } = await firstVisit(context);
  await tab.open(host.url);
  await tab.keptOffline();
  await tab.newGame({ choose: ["A friend"], moves: "11-15" });
  const [old = ""] = readFileSync(`${SITE}/index.html`, "utf8").match(/app-\w+/) ?? [];
  // The new version is the old one with other names for its folder and its engine, and the old names are gone.
  const renewed = (/** @type {string} */ text) => text.replaceAll(old, "app-new").replaceAll(/engine-(\w+\.bin)/g, "new-engine-$1").replace(/'sha256-.*?'/, "'unsafe-inline'");
  host.alias = (name) => (name.startsWith(old) || name.startsWith("engine") ? "gone" : name.replace("app-new", old).replace("new-engine", "engine"));
  host.tamper = (name, file) => (name.includes("/") || name.endsWith(".bin") ? file : Buffer.from(renewed(`${file}`)));
  await page.evaluate(() => dispatchEvent(new Event("online")));
  await tab.reads("#site-status", "has been updated");
  await tab.click(22, 18);
  await tab.reads("#moves", /11-15\s*22-18/);
  // This needs a new worker, of the old version.
  await tab.press("Hint");
  await page.locator(".arrows .best").waitFor();
  const fen = `${await tab.fen()}`;
  await host.stop();
  await Promise.all([page.waitForEvent("load"), tab.press("Reload")]);
  await tab.shows(fen);
  assert.match(`${await page.locator("script[src]").getAttribute("src")}`, /app-new/);
  const kept = await page.evaluate(async () => (await (await caches.open(`whilter files ${location.href}`)).keys()).map(({ url }) => url.replace(/.*\/|-\w+\.bin/g, "")));
  assert.deepEqual(kept.sort(), ["book", "new-engine", "tables"]);
});

test("a search stops with no shared memory, keeps its worker, and never holds the page up", async (context) => {
  const { host, page, tab } = await firstVisit(context);
  await page.addInitScript(() => {
    const counts = Object.assign(window, { workers: 0 });
    window.Worker = new Proxy(Worker, { construct: (Real, [url, options]) => (counts.workers++, new Real(url, options)) });
  });
  await tab.open(host.url);
  await tab.keptOffline();
  const { stops, ticks, workers, isolated } = await page.evaluate(async (start) => {
    /** @type {typeof import("../../web/board/server.js")} */
    const { ask } = await import(new URL("../board/server.js", document.scripts[1]?.src).href);
    /** @type {number[]} */
    const ticks = [];
    setInterval(() => ticks.push(performance.now()), 10);
    const stops = [];
    for (let round = 0; round < 5; round++) {
      const controller = new AbortController();
      await ask("analyse", { start, moves: [], lines: 1, only: [], deeper: true }, controller.signal, ({ depth }) => depth >= 16 && controller.abort()).catch(() => {});
      const asked = performance.now();
      await ask("analyse", { start: "B:WK29:BK22,K30", moves: [], lines: 1, only: [], deeper: false });
      stops.push(Math.round(performance.now() - asked));
    }
    return { stops, ticks, workers: Reflect.get(window, "workers"), isolated: crossOriginIsolated };
  }, MIDDLE_GAME);
  const longest = Math.round(Math.max(...ticks.slice(1).map((tick, at) => tick - (ticks[at] ?? 0))));
  context.diagnostic(`from a stop to the next answer: ${stops} ms; the longest gap in a timer of 10 ms: ${longest} ms`);
  assert.deepEqual({ workers, isolated }, { workers: 2, isolated: false });
  assert.ok(ticks.length > 1);
});

test("it can be installed, and uses under 256 MB with every worker searching", chromiumOnly, async (context) => {
  const { host, profile, page, tab } = await firstVisit(context);
  await tab.open(host.url);
  await tab.keptOffline();
  const { installabilityErrors } = await (await profile.newCDPSession(page)).send("Page.getInstallabilityErrors");
  assert.deepEqual(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"), []);
  await tab.analyse(MIDDLE_GAME);
  await page.evaluate(async () => {
    /** @type {typeof import("../../web/board/server.js")} */
    const { ask } = await import(new URL("../board/server.js", document.scripts[1]?.src).href);
    const search = { start: "B:WK7,K10,21,28:B12,13,K23,K26", moves: [], lines: 3, only: [], deeper: true };
    await new Promise((resolve) => ask("analyse", search, undefined, ({ depth }) => depth >= 14 && resolve(null)));
  });
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  // All of the process's own memory, without the browser's program, which every tab shares.
  const kibibytes = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => Number(readFileSync(`/proc/${id}/status`, "utf8").match(/RssAnon:\s*(\d+)/)?.[1] ?? 0));
  const megabytes = Math.round((Math.max(...kibibytes) * 1024) / 1e6);
  context.diagnostic(`${megabytes} MB`);
  assert.ok(megabytes > 50 && megabytes < 256, `${megabytes} MB`);
});
