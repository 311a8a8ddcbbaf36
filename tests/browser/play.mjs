/** Playing by the usual rules. */

import assert from "node:assert/strict";

/** @type {import("./board.test.mjs").Scenarios} */
export default {
  async "a whole game is played against the engine"(tab) {
    await tab.page.emulateMedia({ reducedMotion: "reduce" });
    await tab.page.reload();
    await tab.newGame({ level: 14 });
    const isOver = () => tab.page.getByRole("button", { name: "Next game" }).isVisible();
    for (;;) {
      await tab.page.locator("#board .movable, [data-action=nextGame]:not([hidden])").first().waitFor();
      if (await isOver()) break;
      // The most advanced piece first, which loses soon.
      await tab.click(...(await tab.marked("movable")).slice(-1));
      for (let hops; (hops = await tab.marked("landing")).length > 0; ) await tab.click(...hops.slice(0, 1));
    }
    await tab.reads("#status", "You lose");
    assert.match(await tab.savedPdn(), /\[Black "You"\][^]*\[Result "0-1"\]\n1\. 12-16 [^]* 10\. /);
    await tab.press("Next game");
    await tab.reads("#far", /Whilter, level 14.*1 of 1/);
    await tab.reads("#detail", "Black played");
  },

  async "a move is dragged, taken back and hinted at"(tab) {
    await tab.ready();
    const start = await tab.fen();
    await tab.click(11);
    assert.deepEqual(await tab.marked("landing"), [15, 16]);
    await tab.drag(11, 14);
    assert.equal(await tab.fen(), start);
    await tab.drag(11, 15);
    await tab.page.locator("#moves .by-white").waitFor();
    await tab.press("Take back");
    await tab.shows(`${start}`);
    await tab.press("Put back");
    await tab.page.locator("#moves .by-white").waitFor();
    await tab.press("Back");
    await tab.reads("#status", "An earlier position");
    await tab.click(1);
    await tab.reads("#status", "Your move");
    await tab.press("Hint");
    await tab.page.locator(".arrows .best").waitFor();
  },

  async "a draw offer is judged, and a game is resigned"(tab) {
    await tab.press("Offer draw");
    await tab.press("Yes");
    await tab.reads("#notice", "Whilter declines the draw");
    await tab.press("Resign");
    await tab.press("Yes");
    await tab.reads("#detail", "Black resigned");
    await tab.newGame({ fen: "B:WK32:BK1" });
    await tab.page.keyboard.press("d");
    await tab.page.locator("#question :focus").waitFor();
    await tab.page.keyboard.press("Enter");
    await tab.page.locator("#question").waitFor({ state: "hidden" });
    await tab.reads("#status", "Your move");
    await tab.page.keyboard.press("d");
    await tab.press("Yes");
    await tab.reads("#status", "Drawn");
  },

  async "a clock runs out in a game from a ballot"(tab) {
    await tab.page.clock.install();
    await tab.page.reload();
    await tab.newGame({ choose: ["White"], clock: "1+1", deck: "two-move" });
    await tab.reads("#moves .count", "2");
    await tab.reads("#status", "Your move");
    await tab.page.clock.fastForward(61_000);
    await tab.reads("#detail", "White ran out of time");
  },

  async "the moves that a game starts from are saved, and count toward a repetition"(tab) {
    const moves = '[FEN "B:WK32:BK1"] 1-5 32-28 5-1 28-32 1-5 32-28 5-1';
    await tab.newGame({ choose: ["A friend"], moves });
    await tab.reads("#opening", "A third time draws by repetition");
    await tab.click(28, 32);
    await tab.reads("#detail", "Drawn by repetition");
    await tab.newGame({ moves: "11-15 22-18 15x22" });
    assert.match(await tab.savedPdn(), /\]\n1\. 11-15 22-18 2\. 15x22 \*/);
    await tab.analyse("1. 9-14 22-17 2. 11-15");
    await tab.page.locator("#moves .by-white").click();
    await tab.press("Play on");
    await tab.page.locator("#new-game").getByRole("button", { name: "Start" }).click();
    await tab.reads("#detail", "White played 22-17");
    assert.match(await tab.savedPdn(), /\]\n1\. 9-14 22-17 \*/);
  },

  async "a random ballot is played with each colour before another is drawn"(tab) {
    await tab.page.evaluate(() => (Math.random = () => 0));
    await tab.newGame({ choose: ["A friend"], deck: "three-move" });
    await tab.page.evaluate(() => (Math.random = () => 0.999));
    for (let game = 0; game < 2; game++) {
      await tab.reads("#opening", /allot 1$/);
      await tab.press("Resign");
      await tab.press("Black");
      await tab.press("Next game");
      await tab.reads("#status", "White to move");
    }
    await tab.reads("#opening", /allot 174$/);
  },

  async "an eleven-man ballot is found by the men that it lacks"(tab) {
    const dialog = tab.page.locator("#new-game");
    await tab.press("New game");
    await dialog.locator("[name=start]").selectOption("eleven-man");
    await dialog.getByText("more: narrow the search").waitFor({ state: "attached" });
    await dialog.getByLabel("Find a ballot").fill("without 5 and 21");
    assert.match(await dialog.locator(".ballot option:checked").innerText(), /^without 5 and 21: /);
    assert.ok((await dialog.locator(".ballot option").count()) < 100);
  },

  async "a multiple jump is seen to land on each of its squares"(tab) {
    await tab.newGame({ choose: ["A friend"], fen: "B:W6,15,32:B1" });
    const stops = await tab.page.evaluateHandle(() => {
      const [counts, { animate }] = [/** @type {number[]} */ ([]), Element.prototype];
      /** @type {(this: Element, ...given: Parameters<typeof animate>) => Animation} */
      Element.prototype.animate = function (frames, timing) {
        if (Array.isArray(frames)) counts.push(frames.length);
        return animate.call(this, frames, timing);
      };
      return counts;
    });
    await tab.click(1, 19);
    await tab.reads("#detail", "Black played 1x10x19");
    assert.deepEqual(await stops.jsonValue(), [3]);
  },

  async "each level shows its rating, and the lowest is played and remembered"(tab) {
    await tab.press("New game");
    await tab.reads("#new-game output", /^5: rated about [1-9]\d+ among programs/);
    await tab.press("Cancel");
    await tab.newGame({ choose: ["White"], level: -4 });
    await tab.reads("#detail", "Black played");
    await tab.open(tab.page.url());
    await tab.press("New game");
    await tab.reads("#new-game output", "-4: it moves at random");
  },

  async "the engine can be watched"(tab) {
    await tab.newGame({ choose: ["Just watch"], level: 20, fen: "B:W18:B10,11,7" });
    await tab.reads("#status", "Black wins");
  },

  async "the keyboard plays, steps back and flips"(tab) {
    await tab.newGame({ choose: ["A friend"] });
    const [single, double] = [await tab.centre(4), await tab.centre(1)];
    assert.ok(single[0] < double[0], "the single corner is on the left");
    await tab.type("11-14");
    await tab.reads("#notice", "11-14 is illegal");
    await tab.page.keyboard.press("Escape");
    await tab.type("11 15");
    await tab.reads("#status", "White to move");
    await tab.page.keyboard.press("ArrowLeft");
    assert.match(`${await tab.fen()}`, /^B:/);
    await tab.page.keyboard.press("f");
    assert.deepEqual(await tab.centre(29), single);
  },

  async "a phone has the whole board, and takes taps"(tab) {
    await tab.ready();
    for (const square of [11, 15]) await tab.touch(square);
    await tab.page.locator("#moves .by-white").waitFor();
    for (const screen of [{ width: 360, height: 740 }, { width: 740, height: 360 }]) {
      await tab.page.setViewportSize(screen);
      for (const mode of ["Analysis", "Play"]) {
        await tab.press(mode);
        assert.equal(await tab.page.locator("html").evaluate((page) => page.scrollWidth), screen.width);
        const small = await tab.page.locator("button:visible:not([role=switch], .pv *)").evaluateAll((all) =>
          // The engine may have replaced its lines since they were found.
          all.filter((one) => one.isConnected && one.getBoundingClientRect().height < 44).map((one) => one.outerHTML),
        );
        assert.deepEqual(small, []);
        const box = await tab.page.locator("#board").boundingBox();
        assert.ok(box && box.width >= 290 && box.y + box.height <= screen.height, JSON.stringify(box));
      }
    }
  },

  async "a phone on its side shows New game from the top"(tab) {
    await tab.page.setViewportSize({ width: 740, height: 360 });
    await tab.press("New game");
    assert.equal(await tab.page.locator("#new-game").evaluate((dialog) => dialog.scrollTop), 0);
  },

  async "the second click of a double click does not act on what has come under it"(tab) {
    await tab.freezeTime();
    await tab.newGame({ choose: ["A friend"] });
    await tab.press("Resign");
    await tab.press("White");
    const clickAgain = await tab.beginDoubleClick("Next game");
    await tab.reads("#status", "Black to move");
    await clickAgain();
    assert.ok(await tab.page.locator("#question").isHidden());
  },

  async "a new game asks before it replaces one, keeps its terms, and needs a position with play in it"(tab) {
    const dialog = tab.page.locator("#new-game");
    await tab.newGame({ choose: ["A friend"], clock: "5+3" });
    await tab.click(11, 15);
    await tab.reads("#status", "White to move");
    await tab.open(tab.page.url());
    await tab.press("New game");
    assert.equal(await dialog.locator("[name=clock]").inputValue(), "5+3");
    await dialog.getByRole("button", { name: "Start" }).click();
    await tab.reads("#question[open]", "Give up the game");
    await tab.press("No");
    await dialog.locator("[name=start]").selectOption("position");
    for (const fen of ["B:W:B", "B:W:B1"]) {
      await dialog.locator("[name=position]").fill(fen);
      await dialog.getByRole("button", { name: "Start" }).click();
      await tab.reads("#new-game .fault", /over already|no pieces/);
    }
    await tab.reads("#moves", "11-15");
  },

  async "Play on gives the user the side to move"(tab) {
    await tab.analyse("W:WK32:BK1");
    await tab.press("Play on");
    await tab.page.locator("#new-game").getByRole("button", { name: "Start" }).click();
    await tab.reads("#near:has(.white)", "You");
    await tab.press("New game");
    assert.equal(await tab.page.locator("[name=start]").inputValue(), "usual");
    assert.ok(await tab.page.locator("[name=color][value=Black]").isChecked());
  },

  async "a chosen ballot and a flipped board outlast a reload, and cancelled terms are forgotten"(tab) {
    const dialog = tab.page.locator("#new-game");
    await tab.press("New game");
    await dialog.getByRole("radio", { name: "A friend" }).check();
    await dialog.locator("[name=start]").selectOption("three-move");
    await dialog.locator(".ballot option").nth(1).waitFor({ state: "attached" });
    await dialog.getByLabel("Find a ballot").fill("cross");
    await dialog.getByRole("button", { name: "Start" }).click();
    await tab.reads("#opening", /^Cross,/);
    await tab.press("Flip the board");
    await tab.open(tab.page.url());
    await tab.reads("#near:has(.white)", "Player 2");
    await tab.press("New game");
    await dialog.locator("[name=start]").selectOption("two-move");
    await tab.press("Cancel");
    await tab.press("New game");
    await dialog.locator(".ballot option:checked", { hasText: "· Cross," }).waitFor({ state: "attached" });
  },

  async "Ctrl+Z takes a move back, and Ctrl+Y puts it back"(tab) {
    await tab.newGame({ choose: ["A friend"] });
    await tab.click(11, 15);
    await tab.reads("#status", "White to move");
    await tab.page.keyboard.press("Control+z");
    await tab.reads("#status", "Black to move");
    await tab.page.keyboard.press("Control+y");
    await tab.reads("#moves", "11-15");
  },

  async "a phone with large text cuts off no button"(tab) {
    await tab.page.locator("html").evaluate((page) => (page.style.fontSize = "200%"));
    for (const mode of ["Analysis", "Practice", "Play"]) {
      await tab.press(mode);
      const cut = await tab.page.locator("button:visible:not(.pv *)").evaluateAll((all) =>
        all.filter((one) => one.getBoundingClientRect().right > 361 || one.scrollWidth > one.clientWidth + 5).map((one) => one.outerHTML),
      );
      assert.deepEqual(cut, []);
    }
  },
};
