/** The state of play: a game's sheet of deeds, its clocks, and the match that it is part of. */

import { opponentOf, winnerOf } from "#shared/notation.js";

/**
 * @import { Color, Action, Path, GameState, View } from "#shared/api.js"
 *
 * @typedef {{ Black: number, White: number, turn: number }} Times What each side has left, and how long
 *   the turn has taken. In milliseconds, as all times are.
 * @typedef {Action & { by: Color, times?: Times }} Done With the times just before it, for a take-back.
 *
 * @typedef {object} Terms
 * @property {string} opponent `engine`, `friend` or `itself`.
 * @property {number} skill
 * @property {{ base: number, increment: number } | null} clock
 * @property {string} [deck] Where the ballots are drawn from, if they are drawn at random.
 *
 * @typedef {Terms & State} Match
 * @typedef {object} State
 * @property {Omit<GameState, "deeds"> & { deeds: Done[] }} sheet
 * @property {Times} times
 * @property {number} points The first player's, from the games before.
 * @property {string} date
 * @property {number[]} [begun] A jump that is under way, which the laws do not let a player take back.
 * @property {boolean} [isPaused] While the engine plays itself.
 * @property {boolean} [isFlipped] Whether the first player sits at the top.
 */

const ENDS_TURN = ["move", "huff", "compel", "stand"];
const ENDS_GAME = ["resign", "flag", "draw"];

/**
 * A game with full clocks.
 * @param {Terms & Pick<State, "sheet" | "points">} terms
 * @param {Date} today
 * @returns {Match}
 */
export function newGame(terms, today) {
  const base = terms.clock?.base ?? 0;
  const date = [today.getFullYear(), today.getMonth() + 1, today.getDate()].map((part) => `${part}`.padStart(2, "0"));
  return { ...terms, times: { Black: base, White: base, turn: 0 }, date: date.join("."), begun: [], isPaused: false };
}

/**
 * The next game of a match, with the colours swapped.
 * @param {Match} match
 * @param {View} view Of the game that has ended.
 * @param {Path} opening
 * @param {Date} today
 */
export function nextGame(match, view, opening, today) {
  const { color, round } = match.sheet;
  const sheet = { ...match.sheet, opening, color: color && opponentOf(color), round: round + 1, deeds: [] };
  return newGame({ ...match, points: pointsOf(match, view), sheet }, today);
}

/**
 * @param {Match} match
 * @param {View} view
 * @param {Color} color
 */
export function isEngine({ opponent }, { player }, color) {
  return opponent === "itself" || (opponent === "engine" && color !== player);
}

/**
 * The first player's points in the match, this game included.
 * @param {Match} match
 * @param {View} view
 */
export function pointsOf({ points }, { ending, player }) {
  if (!ending) return points;
  const winner = winnerOf(ending.result);
  return points + (winner ? Number(winner === player) : 0.5);
}

/**
 * Whether a new match would throw away a running game or a score.
 * @param {Match} match
 * @param {View | undefined} view
 */
export function isAtStake({ sheet, opponent }, view) {
  return opponent !== "itself" && (sheet.round > 0 || (sheet.deeds.length > 0 && !view?.ending));
}

/**
 * Whether the server has seen every deed.
 * @param {Match} match
 * @param {View} view
 */
export function isConfirmedBy({ sheet }, view) {
  return view.deeds === sheet.deeds.length;
}

/**
 * Puts a deed on the sheet, unless it comes too late or too soon.
 * @param {Match} match
 * @param {View} view
 * @param {Action} deed
 * @param {Color} by
 * @returns {Match}
 */
export function commit(match, view, deed, by) {
  const { sheet, clock } = match;
  if (view.ending || ENDS_GAME.includes(sheet.deeds.at(-1)?.kind ?? "")) return match;
  // The player cannot have seen a caution for the last touch yet.
  if (deed.kind === "touch" && !isConfirmedBy(match, view)) return match;
  if (deed.kind === "arrange" && match.begun?.length) return match;
  const times = { ...match.times };
  if (deed.kind === "move") times[by] += clock?.increment ?? 0;
  const endsTurn = ENDS_TURN.includes(deed.kind);
  if (endsTurn) times.turn = 0;
  const deeds = [...sheet.deeds, { ...deed, by, times: match.times }];
  return { ...match, sheet: { ...sheet, deeds }, times, begun: endsTurn ? [] : match.begun };
}

/**
 * The match as it was before the deed at `index`.
 * @param {Match} match
 * @param {number} index
 * @returns {Match}
 */
export function rewind(match, index) {
  const { deeds } = match.sheet;
  return { ...match, sheet: { ...match.sheet, deeds: deeds.slice(0, index) }, times: deeds[index]?.times ?? match.times };
}

/**
 * Takes back a resignation, an agreed draw or a loss on time, or else a person's last move.
 * @param {Match} match
 * @param {View} view
 * @returns {Match}
 */
export function takeBack(match, view) {
  const isMine = (/** @type {Done} */ { kind, by }) => ENDS_GAME.includes(kind) || (kind === "move" && !isEngine(match, view, by));
  const index = match.sheet.deeds.findLastIndex(isMine);
  const deed = match.sheet.deeds[index];
  if (!deed) return match;
  const before = rewind(match, index);
  // Without the turn's time, the flag would fall again at once.
  return deed.kind === "flag" ? { ...before, times: { ...before.times, [deed.by]: before.times.turn, turn: 0 } } : before;
}

/**
 * A game's clocks start with its first move, but the laws time that move too.
 * @param {Match} match
 * @param {View} view
 */
export function isTimed({ sheet, clock, isPaused }, view) {
  return !view.ending && !isPaused && (sheet.laws || (clock !== null && sheet.deeds.length > 0));
}

/**
 * Charges time to the side to move, and adds the deed that a limit calls for.
 * @param {Match} match
 * @param {View} view
 * @param {number} time
 * @returns {Match}
 */
export function passTime(match, view, time) {
  if (!isTimed(match, view) || !isConfirmedBy(match, view)) return match;
  const { turn, allowed, grace } = view;
  const spent = match.clock ? Math.min(time, match.times[turn]) : time;
  const times = { ...match.times, turn: match.times.turn + spent };
  if (match.clock) times[turn] -= spent;
  const later = { ...match, times };
  if (match.clock) return times[turn] > 0 ? later : commit(later, view, { kind: "flag" }, turn);
  const isCalled = match.times.turn < allowed && allowed <= times.turn;
  if (!isCalled && times.turn < allowed + grace) return later;
  return commit(later, view, { kind: "delay", milliseconds: Math.ceil(times.turn) }, turn);
}
