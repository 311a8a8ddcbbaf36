/** What the modes share: the board, the hand on it, its arrows, and the seats on either side. */

import { Board, SIDE } from "#shared/board.js";
import { element, find, findAs, svgElement } from "#shared/dom.js";
import { opponentOf, routeOf } from "#shared/notation.js";
import { arrow } from "./arrows.js";
import { Hand } from "./hand.js";
import { hush, say } from "./notices.js";
import { ask } from "./server.js";

/**
 * @import { Color } from "#shared/api.js"
 * @import { Seat } from "./model/standing.js"
 */

export const board = new Board(findAs(SVGSVGElement, "#board svg"));
export const hand = new Hand(board);
const arrowLayer = board.picture.appendChild(svgElement("g", { class: "arrows" }));
// `board.css` turns these into the dots and rings that show what can be played.
for (const square of board.picture.querySelectorAll("[data-square]")) {
  square.append(svgElement("circle", { class: "spot", cx: SIDE / 2, cy: SIDE / 2 + 1, r: 9 }));
}
/** @type {string[]} */
let arrows = [];
/** @type {Record<Color, Seat>} */
let seats = { Black: { name: "Black" }, White: { name: "White" } };

/**
 * Draws an arrow for each move, the first boldest.
 * @param {string[]} moves
 */
export function point(moves) {
  arrows = moves;
  arrowLayer.replaceChildren(...moves.map((move, rank) => arrow(board, move, rank === 0 ? "best" : "")).reverse());
}

/** @param {Record<Color, Seat>} shown */
export function seat(shown) {
  seats = shown;
  const near = nearSide();
  find("#near").replaceChildren(...seatParts(near));
  find("#far").replaceChildren(...seatParts(opponentOf(near)));
}

/** @param {Color} color */
function seatParts(color) {
  const { name, note = "", time = "", isRunning, isLow } = seats[color];
  const clock = element("span", `clock ${isRunning ? "running" : ""} ${isLow ? "low" : ""}`, time);
  return [element("span", `disc ${color.toLowerCase()}`), element("b", "", name), element("span", "note", note), clock];
}

/** @returns {Color} */
export function nearSide() {
  return board.flipped ? "Black" : "White";
}

/**
 * Turns the board so that a side is at the bottom.
 * @param {Color} color
 */
export function face(color) {
  if (color !== nearSide()) board.flip();
  find("#table").dataset.near = color;
  hand.putBack();
  point(arrows);
  seat(seats);
}

const typed = findAs(HTMLInputElement, "#typed");
typed.addEventListener("keydown", async (event) => {
  if (event.key === "Escape") typed.value = "";
  if (event.key !== "Enter" || !typed.value.trim()) return;
  if (!hand.isOffered) return say("No move can be made now.");
  const { fen } = board;
  // A space is the easiest separator to type.
  const text = typed.value.trim().replace(/(\d) +(?=\d)/g, "$1-");
  const move = await ask("move", { fen, text, laws: Boolean(hand.laws) });
  const route = routeOf(move);
  const held = hand.laws?.held ?? [];
  if (held.length > 1 && held.some((square, index) => route[index] !== square)) {
    return say(`The jump ${held.join("x")} is begun, and cannot be taken back.`);
  }
  hush();
  typed.value = "";
  if (fen === board.fen) hand.play(route);
});
