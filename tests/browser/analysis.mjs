/** The analysis board. */

import assert from "node:assert/strict";

const MARKUP = "<img src=x onerror=alert(1)>";
const THROWN_AWAY = `[Black "${MARKUP}"]\n[FEN "B:W18:BK10"]\n1. 10-14 {${MARKUP}} 18x9 0-1\n`;

/** @type {import("./board.test.mjs").Scenarios} */
export default {
  async "an ambiguous jump is entered a hop at a time"(tab) {
    await tab.analyse("B:W6,7,14,15:B2");
    await tab.click(2, 18);
    await tab.reads("#notice", "more than one way");
    await tab.click(11);
    assert.deepEqual(await tab.marked("landing"), [18]);
    await tab.click(18);
    await tab.shows("W:W6,14:B18");
    await tab.press("Back");
    await tab.ready();
    await tab.drag(2, 9);
    await tab.drag(9, 18);
    await tab.shows("W:W7,15:B18");
    await tab.reads("#moves .variation", "2x9x18");
  },

  async "a circular jump is entered in either direction"(tab) {
    await tab.analyse("B:W14,15,22,23,32:BK10");
    for (const route of [[10, 17, 26, 19, 10], [10, 19, 26, 17, 10]]) {
      await tab.ready();
      await tab.click(...route);
      await tab.shows("W:W32:BK10");
      await tab.reads("#moves [aria-current]", route.join("x"));
      await tab.press("Back");
    }
  },

  async "a PDN file is picked from, shown as text and reviewed"(tab) {
    await tab.press("Analysis");
    const games = `[Event "Good"] 1. 11-15 *\n[Event "Bad"] 1. 11-14 *\n${THROWN_AWAY}`;
    await tab.openFile("games.pdn", Buffer.from(`\ufeff${games}`, "utf16le"));
    await tab.reads("#rows .fault", "11-14 is illegal");
    await tab.page.getByLabel("Find a game").fill("onerror");
    await tab.reads("#found", "1 found");
    await tab.page.locator("#rows button").click();
    await tab.reads(".seat b", MARKUP);
    await tab.reads("#moves .comment", MARKUP);
    assert.equal(await tab.page.locator("main img, dialog img").count(), 0);
    await tab.press("Review");
    await tab.reads("#review p", /The losing move: 1\.\s10-14\?\?/);
    await tab.page.locator(".graph circle.blunder").click();
    await tab.shows("W:W18:BK14");
    assert.match(await tab.savedPdn(), /10-14\?\? \{The losing move[^]*\(1\. 10-[^]*\{<img/);
  },

  async "variations are made, promoted and deleted"(tab) {
    await tab.analyse("1. 11-15 23-19 2. 8-11");
    await tab.press("Next");
    await tab.ready();
    await tab.click(22, 18);
    await tab.press("Make main line");
    assert.equal(await tab.savedPdn(), "1. 11-15 22-18 (1... 23-19 2. 8-11) *\n");
    await tab.page.keyboard.press("ArrowDown");
    await tab.press("Delete from here");
    await tab.reads("#moves [aria-current]", "11-15");
    assert.equal(await tab.savedPdn(), "1. 11-15 22-18 *\n");
  },

  async "variations as deep as the reader's limit are saved and reviewed"(tab) {
    // Each variation branches from the second move of the one around it.
    const shuffle = ["1-5", "32-28", "5-1", "28-32"];
    const lines = Array.from({ length: 100 }, (_, ply) => `(${shuffle[ply % 4]} ${shuffle[(ply + 1) % 4]} `);
    await tab.analyse(`[FEN "B:WK32:BK1"] 1-6 ${lines.join("")}${")".repeat(100)} *`);
    await tab.press("Review");
    await tab.page.locator("#review .graph").waitFor();
    assert.match(await tab.savedPdn(), /(\)\s*){100}/);
  },

  async "the lines, the bar and the tables tell of a position"(tab) {
    await tab.analyse("W:WK19,K23:B12,K28");
    await tab.reads("#evaluation.proven", "White wins in 31");
    await tab.reads("#knowledge button", /23-27\s*W wins in 31/);
    assert.equal(await tab.page.locator("#bar").getAttribute("aria-valuenow"), "0");
    await tab.page.locator(".arrows .best").waitFor();
    const isInLine = (/** @type {Element} */ move) => move.getBoundingClientRect().bottom <= (move.parentElement?.getBoundingClientRect().bottom ?? 0) + 1;
    assert.ok(await tab.page.locator(".pv button").nth(7).evaluate(isInLine), "eight plies are on show");
    await tab.page.locator(".pv button").nth(1).click();
    await tab.reads("#evaluation", "White wins in 30");
    assert.equal(await tab.page.locator("#moves button").count(), 2);
  },

  async "a book move is played, and its opening is named"(tab) {
    await tab.analyse("1. 11-15");
    await tab.page.locator(".book").getByRole("button", { name: "11-15" }).click();
    await tab.page.locator(".book").getByRole("button", { name: "22-18" }).click();
    await tab.reads("#opening", "Single Corner");
  },

  async "a position is set up"(tab) {
    await tab.press("Analysis");
    await tab.press("Set up");
    await tab.press("Empty board");
    await tab.click(1, 30);
    await tab.reads("#editor-fault", "Black man cannot stand on square 30");
    await tab.page.getByRole("radio", { name: "White king" }).click();
    await tab.click(30);
    await tab.page.getByRole("radio", { name: "White", exact: true }).check();
    await tab.open(tab.page.url());
    await tab.shows("W:WK30:B1");
    await tab.press("Analyse");
    await tab.reads("#effort", "tables");
    await tab.shows("W:WK30:B1");
  },

  async "the usual start is taken wherever a position is"(tab) {
    await tab.analyse("B:W21-32:B1-12");
    await tab.press("Set up");
    await tab.press("Usual start");
    await tab.press("Analyse");
    await tab.press("Play on");
    await tab.page.locator("#new-game").getByRole("button", { name: "Start" }).click();
    await tab.reads("#detail", "Black begins");
  },

  async "an opening's name opens as its position"(tab) {
    await tab.analyse("Single Corner");
    await tab.reads("#moves [aria-current]", "22-18");
  },

  async "a notice stands clear of the board, and goes with the next action"(tab) {
    await tab.analyse("B:W18,32:B1,15");
    await tab.click(1);
    await tab.reads("#notice", "A capture is compulsory: 15x22");
    const notice = await tab.page.locator("#notice").boundingBox();
    const board = await tab.page.locator("#board").boundingBox();
    assert.ok(notice && board && notice.y + notice.height <= board.y);
    await tab.click(15);
    assert.equal(await tab.page.locator("#notice").textContent(), "");
  },

  async "chosen moves are searched, and a result is remembered"(tab) {
    await tab.analyse("1. 11-15");
    await tab.reads("#effort", /Estimate · depth \d\d/);
    const searches = await tab.hold("analyse");
    await tab.press("Next");
    await tab.reads("#evaluation", "…");
    await tab.press("Back");
    await tab.reads("#effort", /depth \d\d/);
    await searches.release();
    await tab.press("Engine settings");
    await tab.enter("Lines", "7");
    await tab.page.locator(".pv").nth(6).waitFor();
    await tab.page.locator("#only").getByText("12-16").click();
    await tab.reads("#effort", "Chosen moves");
    assert.deepEqual(await tab.page.locator(".pv button:first-child").allInnerTexts(), ["12-16"]);
  },

  async "the server gives the needs of a build of tables first, and can stop it"(tab) {
    await tab.press("Tables");
    await tab.page.locator("#tables select").selectOption("5");
    await tab.reads("#plan", /about \d+ (second|minute)s? to build.* MB of disk/);
    await tab.press("Build");
    await tab.page.locator("#tables progress:not([value='0'])").waitFor();
    await tab.press("Stop");
    await tab.reads("#plan", "Stopped");
    await tab.page.getByRole("button", { name: "Build", exact: true }).waitFor();
  },

  async "a proof gives its line and the tries that fail, which are only looked at"(tab) {
    await tab.analyse("W:WK22,K27:B13,K14,K15");
    await tab.page.locator("#knowledge:not([inert])").getByText("Prove", { exact: true }).click();
    await tab.reads("#findings", /Proven: a draw[^]*27-23\*[^]*Instead of 27-23, 27-24 loses/);
    await tab.page.locator("#findings").getByRole("button", { name: "27-24" }).first().click();
    await tab.reads("#moves .tried", "27-24");
    await tab.reads("#findings", "Proven");
    await tab.page.locator("#knowledge:not([inert])").getByText("Find traps").click();
    await tab.reads("#findings", /After 1…\s27-24/);
    await tab.press("Back");
    await tab.page.locator("#findings:empty").waitFor({ state: "attached" });
  },
};
