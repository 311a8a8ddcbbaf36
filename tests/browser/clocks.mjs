/** When the clocks run, and what a tab that is left alone may change. */

/** @typedef {import("./harness.mjs").Tab} Tab */

/**
 * Starts White's minute.
 * @param {Tab} tab
 */
async function startClock(tab) {
  await tab.freezeTime();
  await tab.newGame({ choose: ["A friend"], clock: "1+1" });
  await tab.click(11, 15);
  await tab.reads("#status", "White to move");
}

/**
 * A browser with no screen never hides a tab, so the page is only told that it has.
 * @param {Tab} tab
 * @param {boolean} isHidden
 */
function setHidden(tab, isHidden) {
  return tab.page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, isHidden);
}

/** @type {import("./board.test.mjs").Scenarios} */
export default {
  async "an idle tab that runs out of time leaves the shared game alone"(tab, { newTab }) {
    await startClock(tab);
    const idle = await newTab();
    await idle.reads("#status", "White to move");
    await tab.page.clock.fastForward(40_000);
    await tab.click(22, 17);
    await tab.reads("#status", "Black to move");
    await tab.page.clock.fastForward(40_000);
    await idle.reads("#detail", "White ran out of time");
    await (await newTab()).reads("#detail", "White played 22-17");
    await idle.page.reload();
    await idle.reads("#detail", "White ran out of time");
  },

  async "closing a tab gives back no time, and undoes no loss on time"(tab, { newTab }) {
    await startClock(tab);
    await tab.page.clock.fastForward(40_000);
    await tab.reads(".clock.running", "0:20");
    await tab.page.close();
    const second = await newTab();
    await second.reads(".clock.running", "0:20");
    await second.page.clock.fastForward(30_000);
    await second.reads("#detail", "White ran out of time");
    await second.page.close();
    await (await newTab()).reads("#detail", "White ran out of time");
  },

  async "a clock stops while its tab is hidden"(tab) {
    await startClock(tab);
    await setHidden(tab, true);
    await tab.page.clock.fastForward(120_000);
    await setHidden(tab, false);
    await tab.page.clock.fastForward(10_000);
    await tab.reads(".clock.running", "0:50");
  },

  async "a player's clock stops while the server is down"(tab, { server }) {
    await startClock(tab);
    await server.stop();
    await tab.page.clock.fastForward(1000);
    await tab.reads("#trouble", "does not answer");
    await tab.page.clock.fastForward(120_000);
    await tab.reads(".clock.running", "0:59");
    await server.start();
    await tab.page.clock.resume();
    await tab.page.locator("#trouble").waitFor({ state: "hidden" });
    await tab.page.clock.fastForward(60_000);
    await tab.reads("#detail", "White ran out of time");
  },
};
