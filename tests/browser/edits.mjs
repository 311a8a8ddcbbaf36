/** Writing on the analysis board, whose work is never lost. */

import assert from "node:assert/strict";

/** @typedef {import("./harness.mjs").Tab} Tab */

const ENDING = "B:WK32:BK1";
const OTHER = "B:WK29:BK4";
const THROWN_AWAY = '[FEN "B:W18:BK10"] 1. 10-14 18x9 0-1';

/**
 * @param {Tab} tab
 * @param {"paste" | "drop"} way
 * @param {string} text
 */
function give(tab, way, text) {
  return tab.page.evaluate((given) => {
    const data = new DataTransfer();
    data.setData("text", given.text);
    data.items.add(new File([given.text], "game.pdn"));
    // Firefox gives an event that a script has made none of the data that its constructor is given.
    dispatchEvent(Object.assign(new Event(given.way), { clipboardData: data, dataTransfer: data }));
  }, { way, text });
}

/**
 * Holds back the next review, and gives what lets it go on.
 * @param {Tab} tab
 */
async function heldReview(tab) {
  const reviews = await tab.hold("review");
  await tab.press("Review");
  await reviews.asked();
  return async () => {
    await reviews.release();
    await tab.page.locator("[data-action=review]", { hasText: "Review" }).waitFor({ state: "attached" });
  };
}

/** @type {import("./board.test.mjs").Scenarios} */
export default {
  async "an edited analysis that is replaced is kept, and one that was only looked at is not"(tab) {
    await tab.analyse(`[Event "Looked at"] [FEN "${OTHER}"] *`);
    await tab.page.locator("#knowledge:not([inert]) .table button").first().click();
    await tab.page.locator("#moves .tried").waitFor();
    await give(tab, "paste", `[Event "Edited"] [FEN "${ENDING}"] *`);
    await tab.shows(ENDING);
    await tab.ready();
    await tab.click(1, 5);
    await tab.reads("#moves", "1-5");
    await tab.open(tab.page.url());
    await give(tab, "drop", OTHER);
    await tab.reads("#notice", "Your analysis of Edited is kept");
    await tab.press("Open");
    await tab.reads("#kept", "Edited");
    assert.equal(await tab.page.locator("#kept > div").count(), 1);
    await tab.page.locator("#kept").getByText("Edited").click();
    await tab.reads("#moves", "1-5");
  },

  async "a position that is set up keeps the tags, and Undo returns to the game"(tab) {
    await tab.analyse(`[Black "Ada"] [WhilterNotes "00000000"] [FEN "${ENDING}"] 1. 1-5 1-0`);
    await tab.press("Tags");
    assert.equal(await tab.page.getByRole("textbox", { name: "WhilterNotes" }).count(), 0);
    assert.equal(await tab.page.getByRole("dialog").getByRole("combobox", { name: "Result" }).inputValue(), "1-0");
    await tab.press("Done");
    await tab.press("Set up");
    await tab.click(9);
    await tab.press("Analyse");
    await tab.shows("B:WK32:BK1,9");
    await tab.reads(".seat b", "Ada");
    await tab.press("Undo");
    await tab.reads("#moves", "1-5");
    assert.match(await tab.savedPdn(), /WhilterNotes/);
  },

  async "a double click on Delete deletes once"(tab) {
    await tab.freezeTime();
    await tab.analyse(`[FEN "${ENDING}"] 1. 1-5 32-28 (32-27) *`);
    await tab.page.locator("#moves .variation button").click();
    const clickAgain = await tab.beginDoubleClick("Delete from here");
    await clickAgain();
    assert.match(await tab.savedPdn(), /1\. 1-5 32-28 \*/);
  },

  async "a verdict on chosen moves names its move, and the choice ends with the game"(tab) {
    const first = "W:WK19,K23:B12,K28";
    await tab.analyse(first);
    await tab.press("Engine settings");
    await tab.page.locator("#only").getByText("19-16").click();
    await tab.reads("#evaluation", "19-16: Black wins");
    await tab.press("Comment");
    await tab.press("Add the engine's verdict");
    assert.match(await tab.page.getByRole("textbox", { name: "Comment" }).inputValue(), /^Whilter, after 19-16: Black wins/);
    await tab.press("Cancel");
    await tab.analyse(first);
    await tab.reads("#evaluation", /^White wins/);
  },

  async "a dialog outlasts a paste and the end of a review"(tab) {
    await tab.analyse(THROWN_AWAY);
    await tab.press("Next");
    const finish = await heldReview(tab);
    await tab.press("Comment");
    await tab.page.getByRole("textbox", { name: "Comment" }).fill("Mine");
    await tab.page.getByRole("button", { name: "Done" }).focus();
    await give(tab, "paste", OTHER);
    await finish();
    await tab.press("Done");
    assert.match(await tab.savedPdn(), /BlackAccuracy[^]*10-14\?\? \{Mine\} \{The losing move/);
  },

  async "a review goes on after its game has left the board"(tab) {
    await tab.analyse(`[Event "Left"] ${THROWN_AWAY}`);
    const finish = await heldReview(tab);
    await tab.press("New");
    await finish();
    await tab.reads("#notice", "The review of Left is done");
    await tab.press("Open");
    await tab.page.locator("#kept").getByText("Left").click();
    await tab.reads("#moves .blunder", "10-14??");
  },

  async "a review's comment that was added to is not doubled, and the played game keeps its marks"(tab) {
    await tab.analyse(THROWN_AWAY);
    const review = async () => {
      await tab.page.keyboard.press("v");
      await tab.page.locator("[data-action=review]", { hasText: "Review" }).waitFor();
    };
    await review();
    await tab.page.locator("#moves .blunder").click();
    await tab.press("Comment");
    const box = tab.page.getByRole("textbox", { name: "Comment" }).first();
    await box.fill(`${await box.inputValue()}. I was tired`);
    await tab.press("Done");
    await review();
    assert.equal((await tab.savedPdn()).match(/The\slosing\smove|I\swas\stired/g)?.length, 2);
    await tab.page.locator("#moves .variation button").first().click();
    await tab.press("Make main line");
    await review();
    assert.match(await tab.savedPdn(), /\(1\.\s10-14\?\?\s\{The\slosing\smove/);
  },

  async "marks, comments, tags and an engine's line are written, undone and redone"(tab) {
    await tab.analyse(`[FEN "${ENDING}"] 1. 1-5`);
    await tab.reads("#evaluation", "Drawn");
    await tab.page.getByRole("button", { name: "Put this line into the game" }).nth(1).click();
    await tab.page.locator("#moves .by-black").click();
    await tab.reads("#evaluation", "Drawn");
    await tab.press("Comment");
    await tab.page.getByRole("radio", { name: "Interesting" }).check();
    await tab.page.getByRole("textbox", { name: "Comment" }).first().fill("Safe.");
    await tab.press("Add the engine's verdict");
    await tab.press("Done");
    await tab.press("Tags");
    await tab.page.getByRole("textbox", { name: "Black" }).fill("Ada");
    await tab.press("Done");
    const written = await tab.savedPdn();
    assert.match(written, /\[Black "Ada"\]\n1\. 1-5!\? [^]*\{Safe\. Whilter: drawn, proven\}/);
    assert.match(written, /\{Whilter: drawn\}\)/);
    for (let edit = 0; edit < 3; edit++) await tab.page.keyboard.press("Control+z");
    assert.equal(await tab.savedPdn(), `[FEN "${ENDING}"]\n1. 1-5 *\n`);
    for (let edit = 0; edit < 3; edit++) await tab.press("Redo");
    assert.equal(await tab.savedPdn(), written);
  },

  async "a key that is held down deletes one move, and a laptop has room for the move list"(tab) {
    await tab.page.setViewportSize({ width: 1024, height: 640 });
    await tab.analyse("1. 11-15 23-19 2. 8-11");
    await tab.press("End");
    for (let repeat = 0; repeat < 3; repeat++) await tab.page.keyboard.down("Delete");
    assert.equal(await tab.savedPdn(), "1. 11-15 23-19 *\n");
    const list = await tab.page.locator("#moves").boundingBox();
    assert.ok(list && list.height > 6 * 31, `${list?.height}`);
  },

  async "a review outlasts a side move and the editor, and its graph a further move"(tab) {
    await tab.analyse('[FEN "B:W20,32:BK10"] 1. 10-14 32-28');
    const finish = await heldReview(tab);
    await tab.click(10, 6);
    await tab.press("Set up");
    await finish();
    await tab.press("Cancel");
    await tab.reads("#moves [aria-current]", "10-6");
    await tab.page.locator("#moves .by-white").click();
    await tab.page.locator("#knowledge:not([inert]) .table button").first().click();
    await tab.page.locator("#moves .by-black").nth(1).waitFor();
    assert.ok(await tab.page.locator("#review .graph").isVisible());
  },
};
