/** Solving a problem: what the solver must achieve, and whether a move keeps it within reach. */

import { opponentOf, tagOf, turnOf, winnerOf } from "#shared/notation.js";
import { readTree, stepsFrom } from "#shared/tree.js";

/**
 * @import { Color, Game, Value, Weighed } from "#shared/api.js"
 *
 * @typedef {object} Problem
 * @property {Color} solver
 * @property {Value} goal
 * @property {string[]} solution The file's, from the first position.
 * @property {boolean} isRefuted Whether the file's result is proven wrong.
 */

/** With no solution to follow, a draw must be held for this many moves. */
const MOVES_TO_HOLD = 10;
/** @type {Value[]} */
const VALUES = ["loss", "draw", "win"];

/**
 * @param {Value} value
 * @param {Value} other
 */
const isAtLeast = (value, other) => VALUES.indexOf(value) >= VALUES.indexOf(other);

/**
 * The file's result stands unless the engine proves another, since a problem is made to be hard to see.
 * @param {Game} game
 * @param {Weighed} best The engine's move in the first position.
 * @returns {Problem}
 */
export function pose(game, best) {
  const turn = turnOf(game.start);
  const result = tagOf(game, "Result");
  const seen = { win: turn, loss: opponentOf(turn), draw: undefined }[best.value];
  const winner = result && !best.evaluation.proven ? winnerOf(result) : seen;
  const line = stepsFrom(readTree(game).next);
  const setUp = line.findIndex((step) => !step.move);
  const isRefuted = Boolean(result) && winner !== winnerOf(result);
  const solution = isRefuted ? [] : line.slice(0, setUp < 0 ? undefined : setUp).map(({ move = "" }) => move);
  return { solver: winner ?? turn, goal: winner ? "win" : "draw", solution, isRefuted };
}

/**
 * The file's next move, while the play has followed the file.
 * @param {Problem} problem
 * @param {string[]} moves
 */
export function expected({ solution }, moves) {
  return moves.every((move, ply) => move === solution[ply]) ? solution[moves.length] : undefined;
}

/**
 * Whether the solver's move keeps the goal within reach.
 * @param {Problem} problem
 * @param {string[]} moves Those before it.
 * @param {Weighed} tried
 * @param {Weighed} best
 */
export function keepsGoal(problem, moves, tried, best) {
  if (isAtLeast(tried.value, problem.goal)) return true;
  const isTheFiles = expected(problem, moves);
  // Off the file's line, a move that is as good as any is not the solver's fault.
  if (!isTheFiles) return isAtLeast(tried.value, best.value);
  return tried.move === isTheFiles && !(tried.evaluation.proven && isAtLeast(best.value, problem.goal));
}

/**
 * The move for either side: the file's, which is the point of the problem, unless there is a better result.
 * @param {{ best: Weighed, tried: Weighed | null }} weighed `tried` is the file's move.
 */
export function bestPlay({ best, tried }) {
  const isOutdone = tried && !isAtLeast(tried.value, best.value) && tried.evaluation.proven;
  return tried && !isOutdone ? tried : best;
}

/**
 * Whether the solver has done enough, short of the end of the game.
 * @param {Problem} problem
 * @param {string[]} moves
 */
export function isSolved({ solution, goal }, moves) {
  if (solution.length > 0) return moves.length >= solution.length;
  return goal === "draw" && moves.length >= 2 * MOVES_TO_HOLD;
}
