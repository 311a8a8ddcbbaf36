/** What `annotate` writes. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { WHILTER } from "./server.mjs";

const MARKUP = "<img src=x onerror=alert(1)></script>";
const GAMES = `[Black "${MARKUP}"] [FEN "B:W18:BK10"] 1. 10-14 18x9 0-1
[Event "Mistyped"] 1. 11-14 *
[Black "Ada"] [FEN "B:WK32:BK1"] 1. 1-5 32-28 *
`;

/** @param {import("./harness.mjs").Tab} tab */
async function openReport({ page }) {
  const { stdout } = spawnSync(WHILTER, ["annotate", "-", "--depth=6", "--html=-", "--output=/dev/null"], { input: GAMES });
  const url = new URL("report.html", page.url()).href;
  await page.route(url, (route) => route.fulfill({ body: stdout, contentType: "text/html" }));
  await page.goto(url);
}

/** @type {import("./board.test.mjs").Scenarios} */
export default {
  async "the report steps through a game, names a faulty one, and follows the browser's Back"(tab) {
    await openReport(tab);
    await tab.reads("h1", MARKUP);
    await tab.reads("#faults", "11-14 is illegal");
    await tab.page.keyboard.press("ArrowRight");
    await tab.shows("W:W18:BK14");
    await tab.reads("#status", "blunder");
    await tab.page.getByLabel("Game").selectOption({ index: 1 });
    await tab.reads("h1", "Ada");
    assert.match(await tab.page.locator("option:checked").innerText(), /^3\. /);
    await tab.page.evaluate(() => history.back());
    await tab.reads("h1", MARKUP);
    assert.match(await tab.page.locator("option:checked").innerText(), /^1\. /);
  },

  async "the PDN that annotate writes opens with its graph"(tab) {
    const { stdout } = spawnSync(WHILTER, ["annotate", "-", "--depth=6"], { input: GAMES.split("\n")[0] });
    await tab.analyse(`${stdout}`);
    await tab.page.locator(".graph circle.blunder").click();
    await tab.shows("W:W18:BK14");
  },

  async "the report prints every move of every game, with a diagram at each fault"(tab) {
    await openReport(tab);
    // Playwright cannot have Firefox take the screen for paper, so the rules for paper are given to every medium.
    await tab.page.evaluate(() => {
      const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
      for (const rule of rules) if (rule instanceof CSSMediaRule && rule.media.mediaText === "print") rule.media.mediaText = "all";
      dispatchEvent(new Event("beforeprint"));
    });
    assert.deepEqual(await tab.page.locator("#paper b.move:visible").allInnerTexts(), ["1.\u00a010-14??", "1…\u00a018x9", "1.\u00a01-5", "32-28"]);
    await tab.reads("#paper figure:has([aria-label='B:W18:BK10'])", /Before 1\.\s10-14/);
  },
};
