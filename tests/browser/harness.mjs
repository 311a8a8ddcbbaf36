/** A browser with the board open in it. `BROWSER` is chromium or firefox, and `CHROMIUM` or `FIREFOX` names its program. */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

export const BROWSER = process.env.BROWSER === "firefox" ? "firefox" : "chromium";
/** Long enough for the busiest machine: it only turns a hang into a failure. */
export const PATIENCE = Number(process.env.PATIENCE ?? 60_000);

export function launchBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, BROWSER));
  const executablePath = process.env[BROWSER.toUpperCase()] ?? onPath.find(existsSync);
  // This channel drives an ordinary Firefox, where the usual one needs a patched build.
  if (BROWSER === "firefox") return firefox.launch({ executablePath, channel: "moz-firefox" });
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"] });
}

/** The page, as its user handles it. */
export class Tab {
  /**
   * @param {import("playwright-core").Page} page
   * @param {string[]} errors Gets what the page writes to the console as an error.
   */
  constructor(page, errors) {
    this.page = page;
    // Chromium itself logs each question that is refused, or that finds no server or loses it, and on the site each stop.
    const isExpected = (/** @type {string} */ text) => /status of 4(00|09|10)|net::ERR_(CONNECTION|INCOMPLETE|EMPTY|FILE_NOT_FOUND|INTERNET_DISCONNECTED)/.test(text);
    page.on("console", (message) => message.type() === "error" && !isExpected(message.text()) && errors.push(message.text()));
    // Firefox logs a question that was overtaken, even though the page has dealt with it.
    page.on("pageerror", (error) => (BROWSER === "firefox" && `${error.stack}`.startsWith("AbortError")) || errors.push(String(error.stack)));
  }

  /** @param {string} url */
  async open(url) {
    await this.page.goto(url);
    await this.page.locator("#near b").waitFor();
    await this.page.locator("[data-action=play][title]").waitFor();
    return this;
  }

  /** Waits until the static site has all its files, and has kept them. */
  keptOffline() {
    return this.page.locator("body[data-offline=ready]").waitFor();
  }

  /** Stops the page's time, so that only `page.clock` moves it. Every tab of a profile shares it. */
  async freezeTime() {
    await this.page.clock.install({ time: 0 });
    await this.page.clock.pauseAt(3_600_000);
    await this.open(this.page.url());
  }

  /** @param {string} name */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /**
   * Waits until an element has some text.
   * @param {string} selector
   * @param {string | RegExp} text
   */
  async reads(selector, text) {
    const found = this.page.locator(selector).filter({ hasText: text }).first();
    await found.waitFor().catch(async () => {
      assert.fail(`${selector} reads ${await this.page.locator(selector).allInnerTexts()}, not ${text}`);
    });
  }

  fen() {
    return this.page.locator("#board > svg").getAttribute("aria-label");
  }

  /** @param {string} fen */
  async shows(fen) {
    await this.page.locator(`#board > svg[aria-label="${fen}"]`).waitFor().catch(() => {});
    assert.equal(await this.fen(), fen);
  }

  /**
   * The squares that have a class.
   * @param {string} className
   */
  marked(className) {
    return this.page.locator(`#board .${className}`).evaluateAll((all) => all.map((one) => Number(one.dataset.square)));
  }

  /** Waits until a piece can be picked up. */
  ready() {
    return this.page.locator("#board .movable").first().waitFor();
  }

  /** @param {number} square */
  async centre(square) {
    const box = await this.page.locator(`[data-square="${square}"] rect`).boundingBox();
    assert.ok(box);
    return /** @type {const} */ ([box.x + box.width / 2, box.y + box.height / 2]);
  }

  /** @param {number[]} squares */
  async click(...squares) {
    await this.#endDoubleClick();
    for (const square of squares) await this.page.mouse.click(...(await this.centre(square)));
  }

  /** A test is quicker than a hand, so its click on a square could pass for the rest of one on a button. */
  #endDoubleClick() {
    return this.page.evaluate(() => dispatchEvent(new PointerEvent("pointerdown", { clientX: -99 })));
  }

  /** @param {number[]} squares */
  async drag(...squares) {
    await this.#endDoubleClick();
    for (const [index, square] of squares.entries()) {
      await this.page.mouse.move(...(await this.centre(square)));
      if (index === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }

  /** @param {string} move */
  async type(move) {
    await this.page.keyboard.type(move);
    await this.page.keyboard.press("Enter");
  }

  /**
   * Opens PDN or FEN for analysis.
   * @param {string} text
   */
  async analyse(text) {
    await this.press("Analysis");
    await this.press("Open");
    await this.page.getByLabel("PDN or FEN").fill(text);
    await this.page.locator("#read-text").click();
    await this.page.locator("#open").waitFor({ state: "hidden" });
    await this.ready();
  }

  /** @param {{ choose?: string[], level?: number, clock?: string, fen?: string, moves?: string, deck?: string }} terms */
  async newGame({ choose = [], level, clock, fen, moves, deck }) {
    const [dialog, position] = [this.page.locator("#new-game"), fen ?? moves];
    await this.press("New game");
    for (const name of choose) await dialog.getByRole("radio", { name }).check();
    if (level !== undefined) await dialog.getByRole("slider").fill(`${level}`);
    if (clock) await dialog.locator("[name=clock]").selectOption(clock);
    await dialog.locator("[name=start]").selectOption(position ? "position" : (deck ?? "usual"));
    if (position) await dialog.locator("[name=position]").fill(position);
    await dialog.getByRole("button", { name: "Start" }).click();
    await this.page.locator("#question[open], #new-game:not([open])").first().waitFor({ state: "attached" });
    if (await this.page.locator("#question").isVisible()) await this.press("Yes");
    await dialog.waitFor({ state: "hidden" });
    await this.page.locator("#standing[aria-busy=false]").waitFor();
    if (fen && !choose.includes("Just watch")) await this.shows(fen);
  }

  /**
   * Opens a file through the dialog that a button shows.
   * @param {string} name
   * @param {string | Buffer} content
   */
  async openFile(name, content, button = "Open") {
    await this.press(button);
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press("Choose a file")]);
    await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
    await this.page.locator("#open").waitFor({ state: "hidden" });
  }

  async savedPdn() {
    await this.press("Save");
    await this.page.locator("#save[open]").waitFor();
    const pdn = await this.page.getByLabel("The game as PDN").inputValue();
    await this.press("Close");
    return pdn;
  }
}
