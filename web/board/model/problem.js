/** Solving a problem: what the solver must achieve, and whether a move keeps it within reach. */

import { opponentOf, turnOf } from "#shared/notation.js";

/**
 * @import { Color, Posed, Wdl, Weighed } from "#shared/api.js"
 *
 * @typedef {object} Problem
 * @property {Color} solver
 * @property {Wdl} goal
 * @property {"proof" | "file" | "estimate"} ground Of the goal.
 * @property {boolean} isRefuted Whether the file's result is proven wrong. Its moves then count for nothing.
 * @property {string[]} keys The first moves that the file calls right.
 * @property {string[]} avoid Those that it calls wrong.
 * @property {string[]} solution The file's, from the first position.
 *
 * @typedef {object} Ruling
 * @property {"keeps" | "fails" | "unsure" | "gone"} outcome `gone` if no move at all keeps the goal.
 * @property {Problem["ground"]} ground
 */

/** With nothing better to go by, a draw must be held for this many moves. */
const MOVES_TO_HOLD = 10;
/** @type {Wdl[]} */
const VALUES = ["loss", "draw", "win"];

/**
 * @param {Wdl} value
 * @param {Wdl} other
 */
const isAtLeast = (value, other) => VALUES.indexOf(value) >= VALUES.indexOf(other);

/**
 * The claim stands unless the engine proves another result, since a problem is made to be hard to see.
 * @param {Posed} posed
 * @param {Weighed} best The engine's move in the first position.
 * @returns {Problem}
 */
export function pose({ start, claim }, best) {
  const ground = best.evaluation.proven ? "proof" : claim.value ? "file" : "estimate";
  // A key may save what the search takes for lost.
  const guess = best.value === "loss" && claim.best.length + claim.avoid.length > 0 ? "draw" : best.value;
  const value = { proof: best.value, file: claim.value, estimate: guess }[ground];
  const isRefuted = claim.value !== null && claim.value !== value;
  const { best: keys, avoid, solution } = isRefuted ? { best: [], avoid: [], solution: [] } : claim;
  const solver = value === "loss" ? opponentOf(turnOf(start)) : turnOf(start);
  return { solver, goal: value === "draw" ? "draw" : "win", ground, isRefuted, keys, avoid: value === "loss" ? [] : avoid, solution };
}

/**
 * What the solver is told at the start.
 * @param {Problem} problem
 * @param {Posed} posed
 */
export function briefing({ ground, isRefuted, keys, avoid }, { claim }) {
  if (isRefuted) return `The file claims a ${claim.value} for the side to move, which is proven wrong.`;
  const task = keys.length === 0 && avoid.length > 0 ? `Find a better move than ${avoid.join(" or ")}.` : "Find the best move.";
  return { proof: task, file: `${task} The aim is the file's claim, which Whilter has not proven.`, estimate: `${task} The aim is Whilter's estimate.` }[ground];
}

/**
 * A problem's title without the moves that it claims, which would give the answer away.
 * @param {string} title
 */
export function captionOf(title) {
  return title.replace(/[\s;,]*\b[ab]m\s+\d.*/i, "");
}

/**
 * The file's next moves, while the play has followed the file.
 * @param {Problem} problem
 * @param {string[]} moves
 */
export function expected({ keys, solution }, moves) {
  if (moves.length === 0) return keys;
  return moves.every((move, ply) => move === solution[ply]) ? solution.slice(moves.length, moves.length + 1) : [];
}

/**
 * A proof counts first, then the file, and then a search that sees a difference between the moves.
 * @param {Problem} problem
 * @param {string[]} moves Those before the solver's.
 * @param {Weighed} tried
 * @param {Weighed} best
 * @returns {Ruling}
 */
export function judge(problem, moves, tried, best) {
  const reaches = (/** @type {Weighed} */ { value }) => isAtLeast(value, problem.goal);
  const files = expected(problem, moves);
  if (tried.evaluation.proven && reaches(tried)) return { outcome: "keeps", ground: "proof" };
  if (best.evaluation.proven && !reaches(best) && isAtLeast(best.value, tried.value)) return { outcome: "gone", ground: "proof" };
  if (tried.evaluation.proven) return { outcome: "fails", ground: "proof" };
  if (files.includes(tried.move)) return { outcome: "keeps", ground: "file" };
  if (moves.length === 0 && problem.avoid.includes(tried.move)) return { outcome: "fails", ground: "file" };
  if (!reaches(tried)) return { outcome: isAtLeast(tried.value, best.value) ? "unsure" : "fails", ground: "estimate" };
  // A search that sees no loss is no match for an author who gives another move.
  return { outcome: tried.value === "draw" && files.length > 0 ? "unsure" : "keeps", ground: "estimate" };
}

/**
 * A ruling in a sentence that claims no more than is known.
 * @param {Ruling} ruling
 * @param {Wdl} goal
 * @param {Weighed} tried
 */
export function wordsFor({ outcome, ground }, goal, { move, value, evaluation }) {
  if (outcome === "gone") return `No move keeps the ${goal} here: that is proven.`;
  if (outcome === "unsure") return `Whilter cannot tell whether ${move} keeps the ${goal}.`;
  const [proof, file, estimate] = outcome === "keeps"
    ? [`${move} keeps the ${goal}: that is proven.`, `${move} is the file's move.`, `${move} seems to keep the ${goal} (${evaluation.words}).`]
    : [`${move} ${value === "draw" ? "only draws" : "loses"}: that is proven.`, `${move} is marked as a mistake.`, `Whilter finds no ${goal} after ${move} (${evaluation.words}).`];
  return { proof, file, estimate }[ground];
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
 * @param {Ruling | undefined} last On the solver's last move.
 */
export function isSolved({ solution, keys, avoid, goal }, moves, last) {
  if (last?.outcome !== "keeps") return false;
  const plies = solution.length || Math.min(keys.length, 1);
  // A move to avoid, with no move to find, asks only for a better one.
  if (plies === 0 && avoid.length > 0) return true;
  if (plies > 0 && moves.length >= plies && last.ground !== "estimate") return true;
  return goal === "draw" && moves.length >= Math.max(2 * MOVES_TO_HOLD, plies);
}
