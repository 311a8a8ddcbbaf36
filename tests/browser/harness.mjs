/** A server, and Chromium with the board open in it. `WHILTER` and `CHROMIUM` name the programs. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const WHILTER = process.env.WHILTER ?? "target/debug/whilter";

export function launchBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class Server {
  url = "";
  /** @type {import("node:child_process").ChildProcess | undefined} */
  process;

  /** Starts it, on the same port if it has run before. */
  async start() {
    const port = this.url ? new URL(this.url).port : "0";
    // The small book and tables, so that no test depends on what a user has installed.
    const options = ["--hash=4", "--option=BookFile=tests/data/version-1.book", "--option=TablebasePath=<built-in>"];
    const started = spawn(WHILTER, ["serve", "--port", port, ...options], { stdio: ["ignore", "pipe", "inherit"] });
    this.process = started;
    [this.url] = await once(createInterface(started.stdout), "line");
    return this;
  }

  async stop() {
    if (this.process?.kill()) await once(this.process, "exit");
  }
}

/** The page, as its user handles it. */
export class Tab {
  /**
   * @param {import("playwright-core").Page} page
   * @param {string[]} errors Gets what the page writes to the console as an error.
   */
  constructor(page, errors) {
    this.page = page;
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(String(error.stack)));
  }

  /** @param {string} url */
  async open(url) {
    await this.page.goto(url);
    await this.page.locator("#near b").waitFor();
    return this;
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
    for (const square of squares) await this.page.mouse.click(...(await this.centre(square)));
  }

  /** @param {number[]} squares */
  async drag(...squares) {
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
    await dialog.waitFor({ state: "hidden" });
    await this.page.locator("#standing[aria-busy=false]").waitFor();
    if (fen && !choose.includes("Just watch")) await this.shows(fen);
  }

  async savedPdn() {
    await this.press("Save");
    await this.page.locator("#save[open]").waitFor();
    const pdn = await this.page.getByLabel("The game as PDN").inputValue();
    await this.press("Close");
    return pdn;
  }
}
