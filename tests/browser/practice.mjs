/** Problems and drills. */

import assert from "node:assert/strict";

const PROBLEMS = `[Event "First Position"] [FEN "W:WK19,K23:B12,K28"] 1... 23-27 28-32 2. 19-23 0-1

[Event "A whole game"] 1. 11-15 *

[Event "Keep away"] [FEN "B:W18:BK10"] 1/2-1/2

[Event "Mistyped"] [FEN "B:W18:BK10"] 1. 10-19 *
`;

/** @type {import("./board.test.mjs").Scenarios} */
export default {
  async "a problem is solved against the defence, and a move that loses the value is taken back"(tab) {
    await tab.press("Practice");
    await tab.openFile("problems.pdn", PROBLEMS, "Open a file");
    await tab.reads("#task", "White to win");
    await tab.ready();
    await tab.click(23, 27);
    await tab.reads("#moves", "28-32");
    await tab.open(tab.page.url());
    await tab.reads("#moves", "28-32");
    await tab.reads("#unread", "1 game of the file cannot be read");
    await tab.ready();
    await tab.click(19, 23);
    await tab.reads("#task", /^Solved$/);
    await tab.enter("Problem", "2");
    await tab.reads("#progress", "of 2 · 1 solved");
    await tab.reads("#task", "Black to draw");
    await tab.ready();
    const weighing = await tab.hold("weigh");
    await tab.click(10, 14);
    await tab.reads("#advice", "Checking 10-14");
    await weighing.release();
    await tab.reads("#advice", "10-14 loses: that is proven");
    await tab.shows("B:W18:BK10");
  },

  async "a mistake in a drill comes back after a reload"(tab) {
    await tab.press("Practice");
    await tab.page.locator("#exercises option").nth(1).waitFor({ state: "attached" });
    await tab.page.locator("#exercises").getByLabel("Find a ballot").fill("ballot 120");
    await tab.page.locator("#exercises").getByRole("radio", { name: "White" }).check();
    await tab.press("Drill it");
    await tab.press("Hint");
    await tab.reads("#progress", "1 mistake will come back");
    await tab.open(tab.page.url());
    await tab.reads("#advice", "You went wrong here before");
    await tab.ready();
    await tab.click(25, 18);
    await tab.reads("#moves", "25x18");
    await tab.press("Other practice");
    await tab.reads("#exercises .ballot", /random\s*1 mistake as White · 11-15 22-18/);
  },

  async "a tab keeps what another has solved and owes"(tab, { newTab }) {
    await tab.press("Practice");
    await tab.press("Classic endings");
    await tab.reads("#progress", "0 solved");
    await tab.press("Other practice");
    const other = await newTab();
    await other.openFile("problems.pdn", PROBLEMS, "Open a file");
    await other.reads("#task", "White to win");
    await other.ready();
    await other.click(23, 27);
    await other.reads("#moves", "28-32");
    await other.ready();
    await other.click(19, 23);
    await other.reads("#task", /^Solved$/);
    await other.press("Other practice");
    await other.page.locator("#exercises option").nth(1).waitFor({ state: "attached" });
    await other.page.locator("#exercises").getByLabel("Find a ballot").fill("ballot 120");
    await other.page.locator("#exercises").getByRole("radio", { name: "White" }).check();
    await other.press("Drill it");
    await other.press("Hint");
    await other.reads("#progress", "1 mistake will come back");
    await other.page.close();
    await tab.open(tab.page.url());
    await tab.reads("#exercises .ballot", "1 mistake as");
    await tab.openFile("problems.pdn", PROBLEMS, "Open a file");
    await tab.reads("#progress", "1 solved");
  },

  async "a drawing move is not praised for keeping a win"(tab) {
    await tab.press("Practice");
    await tab.openFile("problems.txt", "W:W30,22,K11,K2:B23,K20,9,5 White to win", "Open a file");
    await tab.reads("#task", "White to win");
    await tab.ready();
    await tab.click(22, 18);
    await tab.reads("#advice", /cannot tell|only draws|finds no win/);
    assert.equal(await tab.page.locator("#exercise.success").count(), 0);
  },

  async "a review's mistakes become problems"(tab) {
    await tab.analyse('[FEN "W:WK22,K27:B13,K14,K15"] 1... 27-24 14-18 *');
    await tab.press("Review");
    await tab.press("Practise the mistakes");
    await tab.reads("#task", "White to draw");
    await tab.reads("#advice", "Find a better move than 27-24");
    await tab.ready();
    await tab.click(27, 23);
    await tab.reads("#moves", "27-23");
    await tab.reads("#task", /^Solved$/);
  },

  async "on a phone a game that has ended is reviewed, and its mistake is shown and practised"(tab) {
    await tab.newGame({ choose: ["A friend"], fen: "B:W18:BK10" });
    await tab.click(10, 14);
    await tab.reads("#status", "White to move");
    await tab.click(18, 9);
    const reviews = await tab.hold("review");
    await tab.press("Review");
    await tab.page.locator("#reviewing").waitFor();
    await reviews.release();
    await tab.reads("#notice", "Its summary is below");
    await tab.page.locator("#review button.blunder").click();
    await tab.shows("W:W18:BK14");
    assert.equal(await tab.page.evaluate(() => scrollY), 0);
    await tab.press("Practise the mistakes");
    await tab.reads("#advice", "Find a better move than 10-14");
  },

  async "a phone offers the classic endings and a drill at once, and shows the whole board for each"(tab) {
    await tab.page.setViewportSize({ width: 360, height: 560 });
    await tab.press("Practice");
    const choice = await tab.page.getByRole("button", { name: "Classic endings" }).boundingBox();
    assert.ok(choice && choice.y + choice.height < 560);
    await tab.press("Classic endings");
    await tab.reads("#task", "White to win");
    await tab.reads("#far", "First Position");
    await tab.reads("#progress", "of 6");
    await tab.press("Next problem");
    await tab.reads("#task", "White to draw");
    await tab.press("Other practice");
    await tab.page.locator("#exercises option").nth(1).waitFor({ state: "attached" });
    await tab.press("Drill it");
    await tab.page.locator("#exercises").waitFor({ state: "hidden" });
    assert.equal(await tab.page.evaluate(() => scrollY), 0);
  },
};
