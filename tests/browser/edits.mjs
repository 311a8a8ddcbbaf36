/** Writing on the analysis board, whose work is not lost without a question. */

import assert from "node:assert/strict";

/** @typedef {import("./harness.mjs").Tab} Tab */

const ENDING = "B:WK32:BK1";
const OTHER = "B:WK29:BK4";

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
    const paste = new ClipboardEvent("paste", { clipboardData: data });
    dispatchEvent(given.way === "paste" ? paste : new DragEvent("drop", { dataTransfer: data }));
  }, { way, text });
}

/**
 * @param {Tab} tab
 * @param {"Yes" | "No"} reply
 */
async function answer(tab, reply) {
  await tab.reads("#question[open]", "Replace the analysis");
  await tab.press(reply);
}

/** @type {import("./board.test.mjs").Scenarios} */
export default {
  async "every way to replace an edited analysis asks first"(tab) {
    await tab.analyse(ENDING);
    await tab.click(1, 5);
    await tab.reads("#moves", "1-5");
    await tab.open(tab.page.url());
    for (const way of /** @type {const} */ (["paste", "drop"])) {
      await give(tab, way, OTHER);
      await answer(tab, "No");
    }
    await tab.press("Set up");
    await tab.press("Analyse");
    await answer(tab, "No");
    await tab.page.keyboard.press("p");
    await tab.reads("#status", "Your move");
    await tab.page.keyboard.press("v");
    await answer(tab, "No");
    await tab.press("Analysis");
    await tab.reads("#moves", "1-5");
    await give(tab, "paste", OTHER);
    await answer(tab, "Yes");
    await tab.shows(OTHER);
  },

  async "a game that was only played through is replaced at once, but a set-up is not"(tab) {
    await tab.analyse(`[FEN "${ENDING}"] 1. 1-5`);
    await tab.click(1, 5);
    await tab.reads("#moves [aria-current]", "1-5");
    await give(tab, "paste", OTHER);
    await tab.shows(OTHER);
    for (const square of [9, 10]) {
      await tab.press("Set up");
      await tab.click(square);
      await tab.press("Analyse");
    }
    await give(tab, "paste", ENDING);
    await answer(tab, "No");
    await tab.shows("B:WK29:BK4,9,10");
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
    /** @type {Promise<import("playwright-core").Route>} */
    const asked = new Promise((resolve) => void tab.page.route("**/api/review", resolve));
    await tab.press("Review");
    await tab.click(10, 6);
    await tab.press("Set up");
    await (await asked).continue();
    await tab.page.locator("[data-action=review]", { hasText: "Review" }).waitFor({ state: "attached" });
    await tab.press("Cancel");
    await tab.reads("#moves [aria-current]", "10-6");
    await tab.page.locator("#moves .by-white").click();
    await tab.page.locator("#knowledge:not([inert]) button").first().click();
    await tab.page.locator("#moves .by-black").nth(1).waitFor();
    assert.ok(await tab.page.locator("#review .graph").isVisible());
  },
};
