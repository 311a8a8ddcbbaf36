/** Work on the analysis board is not lost without a question. */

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
};
