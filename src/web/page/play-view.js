/** How a game in play looks: who sits where, whose turn it is, and which buttons make sense. */

import { button, find } from "../../analysis/report/dom.js";
import { LOW_TIME, clockFace } from "./clock.js";
import { control } from "./notices.js";
import { opponentOf, seat } from "./stage.js";

/**
 * @typedef {import("../../analysis/report/tree.js").Color} Color
 *
 * @typedef {object} Deed Something that a player did, as `play.rs` reads it.
 * @property {string} kind
 * @property {Color} [by]
 * @property {number[]} [route]
 * @property {number} [square]
 * @property {boolean} [begin]
 * @property {number} [milliseconds]
 * @property {import("./clock.js").Times} [times] Just before it, for a take-back.
 *
 * @typedef {object} Sheet
 * @property {import("./server.js").Path} opening
 * @property {boolean} laws
 * @property {Color | null} color
 * @property {number} lot
 * @property {number} round
 * @property {Deed[]} deeds
 *
 * @typedef {object} Match All that is kept of a game, and of the match that it is part of.
 * @property {Sheet} sheet
 * @property {string} opponent `engine`, `friend` or `itself`.
 * @property {number} skill
 * @property {string} [deck] Where its ballots are drawn from, if they are drawn at random.
 * @property {import("./clock.js").TimeControl | null} clock
 * @property {import("./clock.js").Times} times
 * @property {number} points The first player's, from the games before.
 * @property {string} date
 *
 * @typedef {object} View What the server makes of a sheet.
 * @property {Color} player
 * @property {Color} turn
 * @property {string} opening
 * @property {import("../../analysis/report/tree.js").Game} game
 * @property {import("./server.js").Move[]} moves
 * @property {Deed[]} choices
 * @property {number | null} touched
 * @property {boolean} arranging
 * @property {boolean} compelled
 * @property {boolean} caution
 * @property {number} allowed
 * @property {number} grace
 * @property {{ result: string, cause: string } | null} ending
 */

/**
 * @param {Match} match
 * @param {View} view
 * @param {Color} color
 */
export function isEngine({ opponent }, { player }, color) {
  return opponent === "itself" || (opponent === "engine" && color !== player);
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
 * The first player's points in the match, this game included.
 * @param {Match} match
 * @param {View} view
 */
export function pointsOf({ points }, { ending, player }) {
  const winner = ending && winnerOf(ending.result);
  return points + (winner === player ? 1 : 0) + (ending && !winner ? 0.5 : 0);
}

/** @param {string} result */
function winnerOf(result) {
  return { "1-0": "Black", "0-1": "White" }[result];
}

/**
 * @param {Match} match
 * @param {View} view
 */
export function showSeats(match, view) {
  const { sheet, times } = match;
  const games = sheet.round + (view.ending ? 1 : 0);
  const seatOf = (/** @type {Color} */ color) => {
    const points = color === view.player ? pointsOf(match, view) : games - pointsOf(match, view);
    const note = sheet.round > 0 ? `${String(points).replace(/^0\.5|\.5/, "½")} of ${games}` : "";
    const isRunning = color === view.turn && !view.ending;
    const shown = { name: nameOf(match, view, color), note, isRunning };
    if (match.clock) return { ...shown, time: clockFace(times[color]), isLow: times[color] < LOW_TIME };
    if (!sheet.laws || !isRunning) return shown;
    const isCalled = times.turn >= view.allowed;
    const left = clockFace(view.allowed + (isCalled ? view.grace : 0) - times.turn);
    return { ...shown, time: isCalled ? `Time! ${left}` : left, isLow: isCalled };
  };
  seat({ Black: seatOf("Black"), White: seatOf("White") });
}

/**
 * A heading, and a line under it.
 * @param {Match} match
 * @param {View} view
 * @returns {[string, string]}
 */
function standing(match, view) {
  const { ending, turn, choices } = view;
  if (ending) {
    const winner = winnerOf(ending.result);
    const isYours = winner === view.player && match.opponent === "engine";
    return [isYours ? "You win" : winner ? `${winner} wins` : "Drawn", `${ending.cause}.`];
  }
  const rules = match.sheet.laws ? `Standard Laws, game ${match.sheet.round + 1} of the match.` : "";
  if (isEngine(match, view, turn)) return ["Whilter is thinking…", rules || `It has ${turn}.`];
  if (choices.length > 0) return [`${turn} may huff`, `${opponentOf(turn)} should have taken a piece.`];
  const heading = match.opponent === "engine" ? "Your move" : `${turn} to move`;
  if (view.arranging) return [heading, "You are arranging: a touch means nothing until you are done."];
  if (view.caution) return ["Caution", "That piece cannot be played. Touch such a piece again and you forfeit."];
  if (match.sheet.laws && match.times.turn >= view.allowed) return ["Time!", "Move within a minute, or forfeit."];
  if (view.compelled) return [heading, `${opponentOf(turn)} compels the capture, so the move is taken back.`];
  if (view.touched) return [heading, `The piece on ${view.touched} is touched, and must be moved.`];
  if (rules) return [heading, [lastRemark(view), rules].join(" ").trim()];
  const last = view.game.line.items.findLast((item) => item.kind === "move");
  const news = last ? `${opponentOf(turn)} played ${last.move}.` : `${turn} begins. Click or drag a piece.`;
  return [heading, view.moves[0]?.move.includes("x") ? `${last ? news : ""} ${turn} must capture.` : news];
}

/**
 * What was said of the last move or the one before, such as that a piece was huffed.
 * @param {View} view
 */
function lastRemark({ game }) {
  const remark = game.line.items.slice(-2).findLast((item) => item.kind === "comment");
  return remark ? `${remark.text}.` : "";
}

/**
 * @param {Match} match
 * @param {View} view
 * @param {(choice: Deed) => void} choose
 */
export function showStanding(match, view, choose) {
  const { laws, deeds } = match.sheet;
  const [isOn, isHuman] = [!view.ending, !isEngine(match, view, view.turn)];
  [find("#status").textContent, find("#detail").textContent] = standing(match, view);
  find("#opening").textContent = view.opening;
  find("#standing").classList.toggle("warning", view.caution && isOn);

  const label = (/** @type {Deed} */ { kind, square }) => ({ compel: "Compel", stand: "Let it stand" })[kind] ?? `Huff ${square}`;
  const choices = isOn && isHuman ? view.choices : [];
  find("#choices").replaceChildren(...choices.map((choice) => button("primary", () => choose(choice), label(choice))));

  const isPlayed = match.opponent !== "itself";
  const canMove = isOn && isHuman && choices.length === 0;
  /** Whether each is shown, and whether it can be used. @type {[string, boolean, boolean][]} */
  const buttons = [
    ["takeBack", isPlayed && !laws, deeds.some(({ kind, by }) => kind === "move" && by && !isEngine(match, view, by))],
    ["hint", isPlayed && isOn && !laws, canMove],
    ["arrange", isPlayed && isOn && laws, canMove],
    ["offerDraw", isPlayed && isOn, view.choices.length === 0],
    ["resign", isPlayed && isOn, true],
    ["nextGame", !isOn, true],
  ];
  for (const [action, isShown, isUsable] of buttons) Object.assign(control(action), { hidden: !isShown, disabled: !isUsable });
  control("arrange").textContent = view.arranging ? "Done arranging" : "Arrange";
}
