/** FENs, moves and tags, in the one form in which the server writes them. */

/** @import { Color, Game } from "#shared/api.js" */

export const START = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12";

/**
 * @param {string} fen
 * @returns {Color}
 */
export function turnOf(fen) {
  return fen.startsWith("B") ? "Black" : "White";
}

/**
 * @param {Color} color
 * @returns {Color}
 */
export function opponentOf(color) {
  return color === "Black" ? "White" : "Black";
}

/**
 * The pieces of a FEN, such as `"black-king"`, by square.
 * @param {string} fen
 * @returns {Map<number, string>}
 */
export function piecesOf(fen) {
  const pieces = new Map();
  for (const list of fen.split(":").slice(1)) {
    const color = list.startsWith("B") ? "black" : "white";
    for (const [, crown, square] of list.matchAll(/(K?)(\d+)/g)) {
      pieces.set(Number(square), `${color}-${crown ? "king" : "man"}`);
    }
  }
  return pieces;
}

/**
 * @param {Color} turn
 * @param {Map<number, string>} pieces
 */
export function fenOf(turn, pieces) {
  const list = (/** @type {string} */ color) => {
    const own = [...pieces].filter(([, kind]) => kind.startsWith(color)).sort(([a], [b]) => a - b);
    return own.map(([square, kind]) => `${kind.endsWith("king") ? "K" : ""}${square}`).join();
  };
  return `${turn.charAt(0)}:W${list("white")}:B${list("black")}`;
}

/** The squares of a move such as `2x11x18`. */
export function routeOf(move = "") {
  return (move.match(/\d+/g) ?? []).map(Number);
}

/**
 * @param {string | undefined} result As in PDN.
 * @returns {Color | undefined}
 */
export function winnerOf(result) {
  if (result === "1-0" || result === "2-0") return "Black";
  return result === "0-1" || result === "0-2" ? "White" : undefined;
}

/**
 * The value of a tag, or nothing if it has only the `?` or `*` that stands for unknown.
 * @param {Pick<Game, "tags">} game
 * @param {string} name
 */
export function tagOf({ tags }, name) {
  const value = tags.find((tag) => tag[0] === name)?.[1] ?? "";
  return /^[?*.]*$/.test(value) ? "" : value;
}

/**
 * Those of some facts that are known, on one line.
 * @param {(string | false | undefined)[]} known
 */
export function facts(...known) {
  return known.filter(Boolean).join(" · ");
}

/**
 * Such as `1 game` or `1,200 games`.
 * @param {number} count
 * @param {string} thing
 */
export function counted(count, thing) {
  return `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
}
