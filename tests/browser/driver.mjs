/**
 * What differs between the browsers. `BROWSER` is chromium or firefox, and `CHROMIUM` or `FIREFOX` names its program.
 *
 * Playwright drives an ordinary Firefox by WebDriver BiDi, where it has no touches and drops Firefox's downloads
 * for their lack of an id. For those two the tests speak that protocol themselves.
 */

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

/** @import { Page } from "playwright-core" */

export const BROWSER = process.env.BROWSER === "firefox" ? "firefox" : "chromium";

/** Firefox would otherwise start several processes for each scenario. */
const FEW_PROCESSES = { "fission.autostart": false, "dom.ipc.processPrelaunch.enabled": false, "dom.ipc.processCount": 1, "dom.ipc.keepProcessesAlive.web": 1 };
/** Without a screen, Firefox would say that it has no pointer. */
const MOUSE = { "ui.primaryPointerCapabilities": 6, "ui.allPointerCapabilities": 6 };
/** A finger as the only pointer, and scroll bars that take no room. */
const TOUCH_SCREEN = { "ui.primaryPointerCapabilities": 1, "ui.allPointerCapabilities": 1, "dom.w3c_touch_events.enabled": 1, "ui.useOverlayScrollbars": 1 };

/** @param {{ isPhone?: boolean }} kind Only a whole Firefox can be made to have a touch screen. In Chromium, a profile can. */
export function launchBrowser({ isPhone = false } = {}) {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, BROWSER));
  const executablePath = process.env[BROWSER.toUpperCase()] ?? onPath.find(existsSync);
  // This channel drives an ordinary Firefox, where the usual one needs a patched build.
  if (BROWSER === "firefox") return firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs: { ...FEW_PROCESSES, ...(isPhone ? TOUCH_SCREEN : MOUSE) } });
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"] });
}

/**
 * It is private to Playwright, whose version is pinned.
 * @param {Page} page
 * @returns {import("node:events").EventEmitter & { sessionId: string, send: (command: string, terms: object) => Promise<unknown> }}
 */
const bidiSession = (page) => Reflect.get(page, "_connection").toImpl(page).delegate._session;

/**
 * The next file that the page saves, once it is on the disk.
 * @param {Page} page
 * @returns {Promise<{ name: string, path: string, text: string }>}
 */
export async function nextDownload(page) {
  const read = (/** @type {string} */ name, /** @type {string} */ path) => ({ name, path, text: readFileSync(path, "utf8") });
  if (BROWSER === "chromium") {
    const download = await page.waitForEvent("download");
    return read(download.suggestedFilename(), await download.path());
  }
  const event = (/** @type {string} */ name) => once(bidiSession(page), `browsingContext.${name}`);
  const [[begun], [ended]] = await Promise.all([event("downloadWillBegin"), event("downloadEnd")]);
  return read(begun.suggestedFilename, ended.filepath);
}

/**
 * Gives a file to the chooser that a button opens.
 * @param {Page} page
 * @param {string} name The button's.
 * @param {{ name: string, mimeType: string, buffer: Buffer }} file
 */
export async function chooseFile(page, name, file) {
  // Playwright never closes Firefox's chooser, so no second one would open.
  if (BROWSER === "firefox") return page.locator("[type=file]").setInputFiles(file);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByRole("button", { name }).click()]);
  await chooser.setFiles(file);
}

/**
 * Puts a finger down on the first point, moves it through any others, and lifts it.
 * @param {Page} page
 * @param {(readonly [number, number])[]} path
 */
export async function touch(page, path) {
  const points = path.map(([x, y]) => ({ x: Math.round(x), y: Math.round(y) }));
  if (BROWSER === "chromium") {
    const session = await page.context().newCDPSession(page);
    for (const [index, point] of points.entries()) await session.send("Input.dispatchTouchEvent", { type: index ? "touchMove" : "touchStart", touchPoints: [point] });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    return session.detach();
  }
  const [first, ...rest] = points.map((point) => ({ type: "pointerMove", ...point }));
  const actions = [first, { type: "pointerDown", button: 0 }, ...rest, { type: "pointerUp", button: 0 }];
  const session = bidiSession(page);
  await session.send("input.performActions", { context: session.sessionId, actions: [{ type: "pointer", id: "finger", parameters: { pointerType: "touch" }, actions }] });
}

/**
 * The second click of a double click, however long ago the first one was.
 * @param {Page} page
 * @param {readonly [number, number]} point Where the mouse is.
 */
export async function secondClick(page, point) {
  if (BROWSER === "chromium") {
    await page.mouse.down({ clickCount: 2 });
    return page.mouse.up({ clickCount: 2 });
  }
  // Firefox counts clicks by its own clock, which a test cannot stop.
  await page.evaluate(([clientX, clientY]) => {
    const terms = { clientX, clientY, detail: 2, bubbles: true, cancelable: true };
    for (const type of ["pointerdown", "pointerup", "click"]) document.elementFromPoint(clientX, clientY)?.dispatchEvent(new PointerEvent(type, terms));
  }, point);
}
