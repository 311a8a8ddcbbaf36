/** A collection of games: searched, explored, edited and kept. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const GAMES = `[Black "Ada"] 1. 11-15 23-19 2. 9-14 22-17 1-0

[Black "Ben"] 1. 9-14 23-19 2. 11-15 27-23 0-1

[Black "Cy"] 1. 11-15 22-18 1/2-1/2
`;

/** @typedef {import("./harness.mjs").Tab} Tab */

/**
 * @param {Tab} tab
 * @param {string} player
 */
async function choose(tab, player) {
  await tab.page.locator("#rows").getByText(player).click();
  await tab.reads(".seat b", player);
}

/** @param {Tab} tab */
async function openClub(tab, file = GAMES) {
  await tab.press("Analysis");
  await tab.openFile("club.pdn", file);
  await choose(tab, "Ben");
}

/**
 * @param {Tab} tab
 * @param {string} text
 */
async function comment(tab, text) {
  await tab.press("Comment");
  await tab.page.getByRole("textbox", { name: "Comment" }).fill(text);
  await tab.press("Done");
}

/** @param {Tab} tab */
async function savedAll(tab) {
  await tab.page.locator("[data-action=tabGames]").click();
  return (await tab.download("Save all")).text;
}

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
    const { name, text } = await tab.download("Save all");
    assert.equal(name, "club.pdn");
    assert.match(text, /Ada[^]*Ben[^]*\{My note\}[^]*Cy[^]*12-16/);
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
    await tab.page.getByRole("dialog").getByLabel("Result").selectOption("1-0");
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

  async "a collection that the server's command line names is opened"(tab, { server }) {
    await server.stop();
    await server.start("tools/examples/games.pdn");
    await tab.open(tab.page.url());
    await tab.reads("#collection-name", "games.pdn");
    await tab.page.locator("#rows button").first().click();
    await tab.page.locator("#moves .by-white").first().waitFor();
  },

  async "a comment reaches its collection while another is open"(tab) {
    await openClub(tab);
    await tab.press("Practice");
    await tab.openFile("problems.pdn", "B:W18:BK10 draw", "Open a file");
    await tab.press("Analysis");
    await comment(tab, "My note");
    await tab.press("Open");
    await tab.page.locator("#kept").getByText("club.pdn").click();
    await tab.reads("#collection-name", "club.pdn · 1 edited");
    assert.match(await savedAll(tab), /Ben[^]*\{My note\}[^]*Cy/);
  },

  async "two tabs write in one game"(tab, { newTab }) {
    await openClub(tab);
    const other = await newTab();
    await other.press("Comment");
    await other.page.getByRole("textbox", { name: "Comment" }).fill("Second");
    await comment(tab, "First");
    await other.press("Done");
    await tab.reads("#moves", "Second");
    await tab.open(tab.page.url());
    await tab.ready();
    await tab.click(12, 16);
    await other.reads("#moves", /Second\s*First[^]*12-16/);
  },

  async "games that were added outlast their collection, which opens afresh"(tab) {
    await openClub(tab);
    for (const number of [4, 5]) {
      await tab.press("New");
      await tab.press("Add this game");
      await tab.reads("#rows", `Game ${number}`);
    }
    await tab.page.locator("#rows").getByText("Game 4").click();
    await tab.page.locator("#rows [aria-current]").getByText("Game 4").waitFor();
    await tab.press("Take it out");
    await tab.reads("[data-action=tabGames]", "Games (4)");
    await tab.page.locator("#rows").getByText("Game 5").click();
    await tab.press("Open");
    await tab.page.locator("#kept > div", { hasText: "club.pdn" }).getByText("Remove").click();
    await tab.press("Yes");
    await tab.reads("[data-action=tabGames]", /^Games$/);
    await tab.press("Cancel");
    await tab.openFile("club.pdn", GAMES);
    await comment(tab, "Mine");
    assert.equal(await savedAll(tab), GAMES);
  },

  async "exploring edits no game, and one that was cut is undone or restored"(tab) {
    const file = `Our club's games.\r\n\r\n${GAMES.replaceAll("\n\n", "\r\nPlayed late\r\n\r\n")}`;
    await openClub(tab, file);
    await tab.press("Explore");
    await tab.page.locator("#knowledge:not([inert]) .played").getByText("11-15").click();
    await tab.reads("#moves .tried", "11-15");
    assert.equal(await savedAll(tab), file);
    await tab.press("Keep the line");
    await tab.page.locator("#moves .by-white").first().click();
    await tab.press("Delete from here");
    await choose(tab, "Cy");
    await choose(tab, "Ben");
    await tab.press("Undo");
    await tab.reads("#moves", /11-15[^]*27-23/);
    await tab.open(tab.page.url());
    const saved = await savedAll(tab);
    assert.ok(saved.startsWith(file.slice(0, file.indexOf('[Black "Ben"]'))) && saved.includes("(1. 11-15)"), saved);
    await tab.press("Restore");
    assert.equal(await savedAll(tab), file);
  },

  async "a collection that the second version kept opens with its edits"(tab, { newTab }) {
    const { file, edits } = JSON.parse(readFileSync("tests/data/collections-v1.json", "utf8"));
    const stored = JSON.parse(readFileSync("tests/data/board-v2.json", "utf8"));
    stored["whilter.analysis"].study.origin = { id: file.id, number: 1 };
    stored["whilter.collection"] = { version: 2, id: file.id, named: "" };
    await tab.page.evaluate(async (given) => {
      for (const [key, value] of Object.entries(given.stored)) localStorage.setItem(key, JSON.stringify(value));
      const opening = indexedDB.open("whilter", 1);
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const writing = opening.result.transaction(["files", "edits"], "readwrite");
      writing.objectStore("files").put({ ...given.file, file: new Blob([given.file.file]) }, given.file.id);
      for (const edit of given.edits) writing.objectStore("edits").put(edit, [given.file.id, edit.number]);
      await new Promise((resolve) => (writing.oncomplete = resolve));
    }, { file, edits, stored });
    const kept = await newTab();
    await kept.reads("#moves .comment", "no better");
    await kept.reads("[data-action=tabGames]", "Games (3)");
    assert.match(await savedAll(kept), /\{edited\}[^]*Ben[^]*\{added\}/);
  },
};
