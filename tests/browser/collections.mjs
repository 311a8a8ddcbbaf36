/** A collection of games: searched, explored, edited and kept. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const GAMES = `[Black "Ada"] 1. 11-15 23-19 2. 9-14 22-17 1-0

[Black "Ben"] 1. 9-14 23-19 2. 11-15 27-23 0-1

[Black "Cy"] 1. 11-15 22-18 1/2-1/2
`;

/** @type {import("./board.test.mjs").Scenarios} */
export default {
  async "the explorer leads to the games that reached a position"(tab) {
    await tab.press("Analysis");
    await tab.openFile("club.pdn", GAMES);
    await tab.press("Explore");
    await tab.reads(".played button", /11-15\s*2\s*50%\s*50%/);
    for (const move of ["11-15", "23-19", "9-14"]) await tab.page.locator("#knowledge:not([inert]) .played").getByText(move).click();
    await tab.reads(".played button", "27-23");
    await tab.press("Games (3)");
    await tab.page.getByLabel("Only games that reach").check();
    await tab.reads("#found", "2 found");
    await tab.page.locator("#rows").getByText("Ben").click();
    await tab.press("Yes");
    await tab.reads(".seat b", "Ben");
    await tab.reads("#moves [aria-current]", "11-15");
  },

  async "edits to a collection outlast another game, a reload and a restart, and are saved with it"(tab, { server }) {
    await tab.press("Analysis");
    await tab.openFile("club.pdn", GAMES);
    await tab.page.locator("#rows").getByText("Ben").click();
    await tab.reads(".seat b", "Ben");
    await tab.press("Comment");
    await tab.page.getByRole("textbox", { name: "Comment" }).fill("My note");
    await tab.press("Done");
    await tab.page.locator("#rows").getByText("Cy").click();
    await tab.reads(".seat b", "Cy");
    await tab.press("New");
    await tab.ready();
    await tab.click(12, 16);
    await tab.press("Add this game");
    await tab.reads("#rows", "Game 4");
    await server.stop();
    await server.start();
    await tab.open(tab.page.url());
    await tab.press("Games (4)");
    const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.press("Save all")]);
    assert.equal(download.suggestedFilename(), "club.pdn");
    assert.match(readFileSync(await download.path(), "utf8"), /Ada[^]*Ben[^]*\{My note\}[^]*Cy[^]*12-16/);
  },

  async "a collection that the command line names is opened"(tab, { server }) {
    await server.stop();
    await server.start("tools/examples/games.pdn");
    await tab.open(tab.page.url());
    await tab.reads("#collection-name", "games.pdn");
    await tab.page.locator("#rows button").first().click();
    await tab.page.locator("#moves .by-white").first().waitFor();
  },
};
