/** What the modes share: the board, the hand on it, its arrows, and the seats on either side. */

import { Board, SIDE, routeOf } from "../../analysis/report/board.js";
import { element, find, findAs, svgElement } from "../../analysis/report/dom.js";
import { arrow } from "./arrows.js";
import { Hand } from "./hand.js";
import { say } from "./notices.js";
import { ask } from "./server.js";

/**
 * @typedef {import("../../analysis/report/tree.js").Color} Color
 * @typedef {{ name: string, note?: string, time?: string, isRunning?: boolean, isLow?: boolean }} Seat
 */

export const START = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12";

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
 * @param {Color} color
 * @returns {Color}
 */
export function opponentOf(color) {
  return color === "Black" ? "White" : "Black";
}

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
  const { move, fault } = await ask("move", { fen, text, laws: hand.isUnderLaws });
  if (fault) return say(fault);
  typed.value = "";
  if (fen === board.fen) hand.play(routeOf(move));
});
