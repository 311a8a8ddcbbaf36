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

  async "the explorer follows an edit that leaves the position as it is"(tab) {
    await tab.press("Analysis");
    await tab.openFile("club.pdn", GAMES);
    await tab.page.locator("#rows").getByText("Cy").click();
    await tab.reads(".seat b", "Cy");
    await tab.press("Explore");
    await tab.reads(".played button", /11-15\s*2\s*50%\s*50%/);
    await tab.press("Tags");
    assert.equal(await tab.page.locator(":focus").getAttribute("aria-label"), "Black");
    await tab.page.getByRole("dialog").getByLabel("Result").fill("1-0");
    await tab.press("Done");
    await tab.reads(".played button", /11-15\s*2\s*100%/);
  },

  async "a collection that is removed leaves the list and the explorer"(tab) {
    await tab.press("Analysis");
    await tab.openFile("club.pdn", GAMES);
    await tab.press("Explore");
    await tab.reads(".played button", "11-15");
    for (const name of ["Open", "Remove", "Yes"]) await tab.press(name);
    await tab.reads("[data-action=tabGames]", /^Games$/);
    await tab.page.locator(".played").waitFor({ state: "detached" });
  },

  async "a phone brings a new collection into view, and then the game that is chosen"(tab) {
    const isInView = (/** @type {string} */ selector) =>
      tab.page.locator(selector).first().evaluate((part) => {
        const { left, top, bottom } = part.getBoundingClientRect();
        return [top + 2, bottom - 2].every((y) => part.contains(document.elementFromPoint(left + 20, y)));
      });
    for (const screen of [{ width: 360, height: 740 }, { width: 740, height: 360 }]) {
      await tab.page.setViewportSize(screen);
      await tab.press("Analysis");
      await tab.openFile("club.pdn", GAMES);
      await tab.reads("#rows", "Ada");
      assert.ok((await isInView("#games [type=search]")) && (await isInView("#rows button")));
      await tab.page.locator("#rows").getByText("Cy").click();
      await tab.page.locator("#moves").waitFor();
      assert.ok((await isInView("#board")) && (await isInView("#engine")));
    }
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
