/** A browser with the board open in it. */

import assert from "node:assert/strict";
import { BROWSER, chooseFile, nextDownload, secondClick, touch } from "./driver.mjs";

/** Long enough for the busiest machine: it only turns a hang into a failure. */
export const PATIENCE = Number(process.env.PATIENCE ?? 60_000);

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
    // Firefox reports a question that was overtaken or refused, even though `main.js` has dealt with it.
    page.on("pageerror", (error) => (BROWSER === "firefox" && /^(AbortError|Refusal)/.test(`${error.stack}`)) || errors.push(String(error.stack)));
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

  /**
   * The first click of a double click on a button, which gives the second. Time must be frozen.
   * @param {string} name
   */
  async beginDoubleClick(name) {
    const box = await this.page.getByRole("button", { name }).boundingBox();
    assert.ok(box);
    const point = /** @type {const} */ ([box.x + box.width / 2, box.y + box.height / 2]);
    await this.page.mouse.click(...point);
    return () => secondClick(this.page, point);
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

  /**
   * A tap on one square, or a swipe over several.
   * @param {number[]} squares
   */
  async touch(...squares) {
    await touch(this.page, await Promise.all(squares.map((square) => this.centre(square))));
  }

  /**
   * Presses a button, and gives the file that it saves.
   * @param {string} button
   */
  async download(button) {
    const [file] = await Promise.all([nextDownload(this.page), this.press(button)]);
    return file;
  }

  /**
   * Holds back every question of a name, on its way to the server or to the site's workers, until `release`.
   * @param {string} name
   */
  async hold(name) {
    const gate = await this.page.evaluateHandle((question) => {
      /** @type {(() => unknown)[]} */
      const held = [];
      const [{ fetch }, { postMessage }] = [window, Worker.prototype];
      window.fetch = (url, request) => (url === `/api/${question}` ? new Promise((resolve) => held.push(() => resolve(fetch(url, request)))) : fetch(url, request));
      /** @type {(this: Worker, order: { name: string }) => void} */
      Worker.prototype.postMessage = function (order) {
        const send = () => postMessage.call(this, order);
        if (order.name === `board/${question}`) held.push(send);
        else send();
      };
      function release() {
        [window.fetch, Worker.prototype.postMessage] = [fetch, postMessage];
        held.forEach((send) => send());
      }
      return { held, release };
    }, name);
    return {
      asked: () => this.page.waitForFunction(({ held }) => held.length > 0, gate),
      release: () => gate.evaluate(({ release }) => release()),
    };
  }

  /** @param {string} move */
  async type(move) {
    await this.page.keyboard.type(move);
    await this.page.keyboard.press("Enter");
  }

  /**
   * Types over a field, key by key: Firefox takes Enter for a change only after real keys.
   * @param {string} label
   * @param {string} text
   */
  async enter(label, text) {
    await this.page.getByLabel(label).selectText();
    await this.type(text);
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
    await chooseFile(this.page, "Choose a file", { name, mimeType: "text/plain", buffer: Buffer.from(content) });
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
