/** Reloads, restarts and other tabs. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/**
 * Opens a tab whose browser has kept `stored`.
 * @param {import("./harness.mjs").Tab} tab
 * @param {() => Promise<import("./harness.mjs").Tab>} newTab
 * @param {Record<string, unknown>} stored
 */
async function tabWith(tab, newTab, stored) {
  await tab.page.evaluate((entries) => {
    for (const [key, value] of entries) localStorage.setItem(key, JSON.stringify(value));
  }, Object.entries(stored));
  return newTab();
}

/** @type {import("./board.test.mjs").Scenarios} */
export default {
  async "a game outlives a restart of its host, a reload and its tab"(tab, { server, newTab }) {
    await tab.ready();
    await tab.click(12, 16);
    await tab.page.locator("#moves .by-white").waitFor();
    const fen = `${await tab.fen()}`;
    await server.stop();
    await server.start();
    await tab.press("Hint");
    await tab.page.locator(".arrows .best").waitFor();
    await tab.page.reload();
    await tab.shows(fen);
    await tab.page.close();
    await (await newTab()).shows(fen);
  },

  async "a move made while the server is down is answered when it is back"(tab, { server }) {
    await tab.ready();
    await server.stop();
    await tab.click(11, 15);
    await tab.reads("#trouble", "does not answer");
    await server.start();
    await tab.page.locator("#moves .by-white").waitFor();
    assert.ok(await tab.page.locator("#trouble").isHidden());
  },

  async "two tabs keep their own games and searches"(tab, { newTab }) {
    await tab.analyse("B:W21-28:B1-12");
    const other = await newTab();
    await other.analyse("B:W21-32:B5-12");
    await Promise.all([tab.reads("#evaluation", /^Black/), other.reads("#evaluation", /^White/)]);
    const fens = [await tab.fen(), await other.fen()];
    for (const [index, each] of [tab, other].entries()) {
      await each.page.reload();
      await each.shows(`${fens[index]}`);
    }
  },

  async "a link carries a position and its moves, and a bad one says why"(tab, { server }) {
    await tab.analyse("11-15 22-18 15x22");
    await tab.page.keyboard.press("End");
    await tab.reads("#moves [aria-current]", "15x22");
    const fen = `${await tab.fen()}`;
    await tab.page.evaluate(() => void (navigator.clipboard.writeText = async (text) => void (document.body.dataset.copied = text)));
    await tab.press("Save");
    await tab.press("Copy link");
    const link = `${await tab.page.locator("body[data-copied]").getAttribute("data-copied")}`;
    await tab.analyse("B:WK32:BK1");
    await tab.page.goto("about:blank");
    await tab.open(link);
    await tab.shows(fen);
    await tab.reads("#moves", /11-15\s*22-18\s*2\s*15x22/);
    await tab.page.waitForURL(server.url);
    await tab.page.evaluate(() => void (location.hash = "moves=11-14"));
    await tab.reads("#notice", /link cannot be opened.*11-14 is illegal/);
    await tab.shows(fen);
  },

  async "a closed tab stops its search on the server"(tab, { server, newTab }) {
    const question = JSON.stringify({ start: "B:W21-32:B1-12", lines: 1, deeper: true });
    const search = () => fetch(`${server.url}api/analyse`, { method: "POST", body: question });
    // The page's usual search would end by itself.
    const other = await newTab();
    await other.page.route("**/api/analyse", (route) => route.continue({ postData: question }));
    await other.press("Analysis");
    await other.reads("#effort", "depth");
    const rest = [await search(), await search(), await search()];
    assert.equal((await search()).status, 429);
    await other.page.close();
    for (let tries = 0; tries < 30 && !rest[3]?.ok; tries++) rest[3] = await search();
    assert.deepEqual(rest.map(({ status }) => status), [200, 200, 200, 200]);
    await Promise.all(rest.map(({ body }) => body?.cancel()));
    await tab.reads("#status", "Your move");
  },

  async "what the first version kept is taken up"(tab, { newTab }) {
    const kept = await tabWith(tab, newTab, JSON.parse(readFileSync("tests/data/board-v1.json", "utf8")));
    await kept.reads("#moves [aria-current]", "22-18");
    await kept.reads("#moves .comment", "no better");
    await kept.press("Play");
    await kept.shows("W:W18,32:B5");
    await kept.reads("#detail", "White huffs 15");
    await kept.press("Analyse");
    await kept.press("Open");
    await kept.reads("#kept", "Club night");
  },

  async "what a newer version kept is set aside"(tab, { newTab }) {
    const kept = await tabWith(tab, newTab, { "whilter.play": { version: 99 } });
    await kept.reads("#notice", "another version");
    assert.equal(await kept.page.evaluate(() => localStorage.getItem("whilter.play.unread")), '{"version":99}');
  },

  async "a new game that is cancelled while the server is down replaces nothing"(tab, { server }) {
    await tab.newGame({ choose: ["A friend"], moves: "11-15" });
    await server.stop();
    await tab.press("New game");
    await tab.page.locator("[name=position]").fill("9-14");
    await tab.page.locator("#new-game").getByRole("button", { name: "Start" }).click();
    await tab.reads("#trouble", "does not answer");
    await tab.press("Cancel");
    await server.start();
    await tab.page.locator("#trouble").waitFor({ state: "hidden" });
    await tab.click(22, 18);
    await tab.reads("#moves", /11-15\s*22-18/);
  },

  async "a game that the first version played on after the last piece was huffed is taken up"(tab, { newTab }) {
    const match = JSON.parse(readFileSync("tests/data/board-v1.json", "utf8"))["whilter.play"];
    match.sheet.opening.start = "B:W18:B15";
    match.sheet.deeds = [
      { kind: "move", route: [15, 19], by: "Black" },
      { kind: "huff", square: 19, by: "White" },
      { kind: "move", route: [18, 14], by: "White" },
    ];
    await (await tabWith(tab, newTab, { "whilter.play": match })).reads("#status", "White wins");
  },
};
