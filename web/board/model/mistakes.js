/** A reviewed game's mistakes, as problems. */

import { turnOf } from "#shared/notation.js";
import { stepsFrom } from "#shared/tree.js";

/** @import { Step } from "#shared/tree.js" */

/** With a smaller share of the point, a side will most likely lose whatever it plays. */
const LEAST_SHARE = 0.25;

/**
 * A problem in PDN for each mistake or blunder that was made while there was something to save.
 * @param {Step} root
 */
export function mistakesOf(root) {
  return stepsFrom(root).flatMap(({ previous, move, judged }) => {
    if (!previous || !judged || !(judged.blame || ["mistake", "blunder"].includes(judged.verdict))) return [];
    const black = previous.judged?.evaluation.black ?? 0.5;
    if ((turnOf(previous.fen) === "Black" ? black : 1 - black) < LEAST_SHARE) return [];
    return [`[Event "Move ${previous.count} of the game; am ${move}"]\n[FEN "${previous.fen}"]\n*\n`];
  });
}
