/** What the page says of a game in play: who sits where, whose turn it is, and which buttons make sense. */

import { facts, opponentOf, winnerOf } from "#shared/notation.js";
import { trailTo } from "#shared/tree.js";
import { isEngine, isTimed, pointsOf, takeBack } from "./match.js";

/**
 * @import { Color, View } from "#shared/api.js"
 * @import { Step } from "#shared/tree.js"
 * @import { Match } from "./match.js"
 * @typedef {{ name: string, note?: string, time?: string, isRunning?: boolean, isLow?: boolean }} Seat
 */

/** Below this a clock shows tenths, and looks urgent. */
export const LOW_TIME = 10_000;

/** @param {number} seconds */
const minutesAndSeconds = (seconds) => `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;

/**
 * The time that is left, such as `4:07` or `0:08.3`.
 * @param {number} time
 */
function clockFace(time) {
  const tenths = Math.ceil(Math.max(time, 0) / 100);
  if (time >= LOW_TIME) return minutesAndSeconds(Math.ceil(tenths / 10));
  return `${minutesAndSeconds(Math.floor(tenths / 10))}.${tenths % 10}`;
}

/**
 * @param {Match} match
 * @param {View} view
 * @param {Color} color
 */
export function nameOf(match, view, color) {
  if (isEngine(match, view, color)) return `Whilter, level ${match.skill}`;
  if (match.opponent === "engine") return "You";
  return color === view.player ? "Player 1" : "Player 2";
}

/**
 * @param {Match} match
 * @param {View} view
 * @param {Color} color
 * @returns {Seat}
 */
export function seatOf(match, view, color) {
  const { sheet, times } = match;
  const games = sheet.round + (view.ending ? 1 : 0);
  const points = color === view.player ? pointsOf(match, view) : games - pointsOf(match, view);
  const score = sheet.round > 0 && `${`${points}`.replace(/^0\.5|\.5/, "½")} of ${games}`;
  const isRunning = color === view.turn && isTimed(match, view);
  const seat = { name: nameOf(match, view, color), note: facts(score, view.cautioned.includes(color) && "cautioned"), isRunning };
  if (match.clock) return { ...seat, time: clockFace(times[color]), isLow: times[color] < LOW_TIME };
  if (!isRunning) return seat;
  // It counts up, since the shorter limit for an only capture would give the capture away.
  if (times.turn < view.allowed) return { ...seat, time: minutesAndSeconds(Math.floor(times.turn / 1000)) };
  return { ...seat, time: `Time! ${clockFace(view.allowed + view.grace - times.turn)}`, isLow: true };
}

/**
 * A warning if the position has occurred before, or else nothing.
 * @param {Step} step
 */
export function repetitionAt(step) {
  const hasOccurred = trailTo(step).some(({ previous }) => previous?.fen === step.fen);
  return hasOccurred ? "This position has occurred twice. A third time draws by repetition." : "";
}

/**
 * A heading, and a line under it.
 * @param {Match} match
 * @param {View} view
 * @param {boolean} isLatest Whether the position on show is the game's last.
 * @returns {[string, string]}
 */
export function standing(match, view, isLatest) {
  const { ending, turn } = view;
  if (ending) return [outcomeOf(match, view), `${ending.cause}.`];
  if (!isLatest) return ["An earlier position", "Press the board to return to the game."];
  if (match.isPaused) return ["Paused", `${turn} is to move.`];
  const rules = match.sheet.laws ? `Standard Laws, game ${match.sheet.round + 1} of the match.` : "";
  if (isEngine(match, view, turn)) return ["Whilter is thinking…", rules || `It has ${turn}.`];
  const heading = match.opponent === "engine" ? "Your move" : `${turn} to move`;
  if (rules) return underLaws(match, view, heading) ?? [heading, `${lastRemark(view)} ${rules}`.trim()];
  const last = view.game.items.findLast((item) => item.kind === "move");
  const news = last ? `${opponentOf(turn)} played ${last.move}.` : "";
  if (view.moves[0]?.move.includes("x")) return [heading, `${news} ${turn} must capture.`.trim()];
  return [heading, news || `${turn} begins. Pick a piece, then its square.`];
}

/**
 * @param {Match} match
 * @param {View} view
 */
function outcomeOf({ opponent }, { ending, player }) {
  const winner = winnerOf(ending?.result);
  if (!winner) return "Drawn";
  if (opponent !== "engine") return `${winner} wins`;
  return winner === player ? "You win" : "You lose";
}

/**
 * @param {Match} match
 * @param {View} view
 * @param {string} heading
 * @returns {[string, string] | undefined}
 */
function underLaws({ begun, times }, view, heading) {
  const other = opponentOf(view.turn);
  if (view.choices.length > 0) return [`${view.turn} may huff`, `${other} should have taken a piece.`];
  if (begun?.length) return [heading, `The piece has jumped to ${begun.at(-1)}. Jump on, or let go of it there.`];
  if (view.arranging) return [heading, "You are arranging: a touch means nothing until you are done."];
  if (view.caution) return ["Caution", `The piece on ${view.caution} cannot be played. Touch such a piece again and you forfeit.`];
  if (times.turn >= view.allowed) return ["Time!", "Move within a minute, or forfeit."];
  if (view.touched) return [heading, `The piece on ${view.touched} is touched, and must be moved.`];
  return view.compelled ? [heading, `${other} compels the capture, so the move is taken back.`] : undefined;
}

/**
 * What was said of the last move or the one before, such as that a piece was huffed.
 * @param {View} view
 */
function lastRemark({ game }) {
  const remark = game.items.slice(-2).findLast((item) => item.kind === "comment");
  return remark ? `${remark.text}.` : "";
}

/**
 * The buttons by their actions.
 * @param {Match} match
 * @param {View} view
 * @returns {Record<string, { isShown: boolean, isUsable: boolean }>}
 */
export function buttonsOf(match, view) {
  const { laws } = match.sheet;
  const isPlayed = match.opponent !== "itself";
  const isOn = !view.ending;
  const canMove = !isEngine(match, view, view.turn) && view.choices.length === 0;
  const isJumping = Boolean(match.begun?.length);
  return {
    takeBack: { isShown: isPlayed && !laws, isUsable: takeBack(match, view) !== match },
    hint: { isShown: isPlayed && isOn && !laws, isUsable: canMove },
    arrange: { isShown: isPlayed && isOn && laws, isUsable: canMove && !isJumping },
    offerDraw: { isShown: isPlayed && isOn, isUsable: view.choices.length === 0 },
    resign: { isShown: isPlayed && isOn, isUsable: true },
    pause: { isShown: !isPlayed && isOn, isUsable: true },
    reviewGame: { isShown: !isOn, isUsable: view.game.items.some(({ kind }) => kind === "move") },
    nextGame: { isShown: !isOn, isUsable: true },
  };
}
