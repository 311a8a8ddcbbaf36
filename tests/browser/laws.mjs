/** Playing under the Standard Laws. */

import assert from "node:assert/strict";

const TWO_PLAYERS = ["A friend", "Standard Laws"];
/** Black's man on 15 can take on 18. */
const ONE_CAPTURE = "B:W18,32:B1,15";
/** Black's man on 1 can take twice. */
const DOUBLE = "B:W6,15,32:B1,2";

/** @param {import("./harness.mjs").Tab} tab */
async function missCapture(tab) {
  await tab.newGame({ choose: TWO_PLAYERS, fen: ONE_CAPTURE });
  await tab.drag(1, 5);
  await tab.reads("#status", "White may huff");
}

/** @type {import("./board.test.mjs").Scenarios} */
export default {
  async "a piece is huffed, and the game is saved and read back"(tab) {
    await missCapture(tab);
    await tab.press("Huff 15");
    await tab.shows("W:W18,32:B5");
    await tab.click(18, 14);
    await tab.reads("#status", "Black to move");
    await tab.press("Save");
    const { path } = await tab.download("Download");
    await tab.page.locator("[type=file]").setInputFiles(path);
    await tab.shows(ONE_CAPTURE);
    await tab.press("White huffs 15");
    await tab.shows("W:W18,32:B5");
    await tab.press("End");
    await tab.shows("B:W14,32:B5");
  },

  async "a click on the piece huffs it too"(tab) {
    await missCapture(tab);
    await tab.click(15);
    await tab.shows("W:W18,32:B5");
    await tab.reads("#status", "White to move");
  },

  async "a capture is compelled"(tab) {
    await missCapture(tab);
    await tab.press("Compel");
    await tab.shows(ONE_CAPTURE);
    await tab.click(15, 22);
    await tab.shows("W:W32:B1,22");
    await tab.reads("#status", "White to move");
  },

  async "a missed capture is let stand"(tab) {
    await missCapture(tab);
    await tab.press("Let it stand");
    await tab.reads("#status", "White to move");
    await tab.drag(18, 11);
    await tab.shows("B:W11,32:B5");
  },

  async "a move ends where its piece is let go"(tab) {
    await tab.newGame({ choose: TWO_PLAYERS, fen: DOUBLE });
    await tab.drag(1, 10, 19);
    await tab.shows("W:W32:B2,19");
    await tab.newGame({ choose: TWO_PLAYERS, fen: DOUBLE });
    await tab.drag(1, 10);
    await tab.reads("#choices", "Huff 10");
    await tab.reads("#moves", "Black's 1x10 leaves a capture unfinished");
  },

  async "a double click on the landing square is not the next player's touch or huff"(tab) {
    await tab.freezeTime();
    await tab.newGame({ choose: TWO_PLAYERS, fen: ONE_CAPTURE });
    await tab.click(15, 19);
    await tab.reads("#status", "White may huff");
    await tab.click(19);
    await tab.press("Let it stand");
    await tab.shows("W:W18,32:B1,19");
    await tab.reads("#status", "White to move");
    await tab.click(18, 14);
    await tab.reads("#status", "Black to move");
    await tab.click(14);
    // Had that been a touch, this one would forfeit.
    await tab.page.clock.runFor(600);
    await tab.click(14);
    await tab.reads("#status", "Caution");
    await tab.click(1, 5);
    await tab.reads("#status", "White to move");
  },

  async "a void drop puts the piece back, whatever it was carried over"(tab) {
    // No two games in a row use one square, or a quick machine would make a double click of it.
    await tab.newGame({ choose: TWO_PLAYERS, fen: DOUBLE });
    await tab.click(1, 10);
    await tab.drag(10, 19, 10);
    assert.deepEqual(await tab.marked("held"), [1, 10]);
    await tab.newGame({ choose: TWO_PLAYERS, fen: ONE_CAPTURE });
    for (const end of [15, 32]) {
      await tab.drag(15, 22, end);
      assert.deepEqual(await tab.marked("held"), [15]);
    }
    await tab.click(19);
    await tab.reads("#choices", "Huff 19");
    await tab.newGame({ choose: TWO_PLAYERS, fen: "B:W14,15,22,23,32:BK10" });
    await tab.drag(10, 17, 10);
    assert.deepEqual(await tab.marked("held"), [10]);
    await tab.drag(10, 19, 26, 17, 10);
    await tab.reads("#moves", "10x19x26x17x10");
  },

  async "only a typed move is played while arranging, and a whole jump is completed"(tab) {
    await tab.newGame({ choose: TWO_PLAYERS, fen: DOUBLE });
    await tab.press("Arrange");
    await tab.reads("#detail", "You are arranging");
    await tab.drag(2, 7);
    await tab.type("1x19");
    await tab.reads("#moves", "1x10x19");
    await tab.type("32-28");
    await tab.reads("#status", "Black to move");
    await tab.reads("[data-action=arrange]", /^Arrange$/);
  },

  async "the engine huffs, and the colours alternate"(tab) {
    await tab.page.evaluate(() => (Math.random = () => 0));
    await tab.newGame({ choose: ["Standard Laws"], level: 20, fen: "B:W18,29,30,31:B1,2,11,15" });
    await tab.click(1, 5);
    await tab.reads("#detail", "White huffs 15");
    await tab.drag(2, 10);
    await tab.reads("#detail", "Black forfeits for an improper move: 2-10");
    await tab.press("Next game");
    await tab.reads("#detail", "game 2");
    await tab.reads("#near:has(.white)", "You");
  },

  async "a touch binds, cautions and forfeits, unless it is announced"(tab) {
    await tab.newGame({ choose: TWO_PLAYERS });
    await tab.press("Arrange");
    await tab.reads("#detail", "You are arranging");
    await tab.click(1, 2, 12);
    await tab.press("Done arranging");
    await tab.reads("#detail", "game 1");
    await tab.click(11);
    await tab.reads("#detail", "The piece on 11 is touched");
    assert.deepEqual(await tab.marked("landing"), []);
    await tab.click(9);
    await tab.reads("#status", "Caution");
    await tab.page.reload();
    await tab.reads("#status", "Caution");
    assert.deepEqual(await tab.marked("held"), [11]);
    await tab.click(24);
    await tab.reads("#detail", "Black forfeits for touching");
  },

  async "time is called on an only capture after a minute, and a minute later the game is lost"(tab) {
    await tab.page.clock.install();
    await tab.page.reload();
    await tab.newGame({ choose: TWO_PLAYERS, fen: ONE_CAPTURE });
    await tab.page.clock.fastForward(60_000);
    await tab.reads("#status", "Time!");
    await tab.page.clock.fastForward(60_000);
    await tab.reads("#detail", "Black forfeits for not moving");
  },

  async "a jump that is begun outlasts a reload, and is let go by a button"(tab) {
    await tab.newGame({ choose: TWO_PLAYERS, fen: DOUBLE });
    await tab.click(1, 10, 32);
    await tab.reads("#detail", "has jumped to 10");
    await tab.open(tab.page.url());
    await tab.reads("#detail", "has jumped to 10");
    assert.deepEqual(await tab.marked("held"), [1, 10]);
    await tab.press("Let go on 10");
    await tab.reads("#choices", "Huff 10");
  },

  async "nothing can be touched while the server is down"(tab, { server }) {
    await tab.newGame({ choose: TWO_PLAYERS });
    await server.stop();
    await tab.reads("#trouble", "does not answer");
    await tab.click(1, 2, 3);
    await server.start();
    await tab.page.locator("#trouble").waitFor({ state: "hidden" });
    await tab.click(11, 15);
    await tab.reads("#status", "White to move");
    assert.doesNotMatch(await tab.page.locator("#table").innerText(), /cautioned/);
  },

  async "on a phone a swipe touches nothing, and the huff's buttons are in the clear"(tab) {
    await tab.page.setViewportSize({ width: 844, height: 390 });
    await tab.newGame({ choose: TWO_PLAYERS, fen: ONE_CAPTURE });
    await tab.touch(15, 7);
    for (const square of [1, 5]) await tab.touch(square);
    await tab.reads("#status", "White may huff");
    const huff = await tab.page.locator("#choices").boundingBox();
    const resign = await tab.page.getByRole("button", { name: "Resign" }).boundingBox();
    assert.ok(huff && resign && huff.y + huff.height <= resign.y);
  },

  async "a double click that returns to the game is no touch"(tab) {
    await tab.newGame({ choose: TWO_PLAYERS, moves: "11-15" });
    await tab.press("Back");
    await tab.click();
    await tab.page.mouse.dblclick(...(await tab.centre(32)));
    await tab.reads("#status", "White to move");
    await tab.click(22, 18);
    await tab.reads("#status", "Black to move");
    assert.doesNotMatch(await tab.page.locator("#table").innerText(), /cautioned/);
  },

  async "a long press that misses a capture leaves the choice to the opponent"(tab) {
    await tab.freezeTime();
    await tab.newGame({ choose: TWO_PLAYERS, fen: ONE_CAPTURE });
    await tab.click(15);
    await tab.reads("#detail", "is touched");
    await tab.page.mouse.move(...(await tab.centre(19)));
    await tab.page.mouse.down();
    await tab.reads("#status", "White may huff");
    await tab.page.clock.runFor(600);
    await tab.page.mouse.up();
    await tab.press("Let it stand");
    await tab.shows("W:W18,32:B1,19");
  },

  async "a low phone shows the huff's buttons"(tab) {
    await tab.page.setViewportSize({ width: 360, height: 560 });
    await missCapture(tab);
    await tab.page.evaluate(() => scrollTo(0, 0));
    const huff = await tab.page.locator("#choices").boundingBox();
    assert.ok(huff && huff.y + huff.height <= 560);
  },
};
