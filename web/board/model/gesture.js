/** What a press on the board, or the end of a drag, comes to. It knows only the moves on offer. */

import { routeOf } from "#shared/notation.js";

/**
 * @typedef {object} Scene
 * @property {string[]} moves
 * @property {number[]} occupied
 * @property {{ arranging: boolean }} [laws] As over the board: a piece may be put anywhere, and the
 *   moves include those that miss a capture or leave one unfinished.
 *
 * @typedef {object} Outcome
 * @property {number[]} route The squares of the move so far.
 * @property {boolean} [isPlayed] Whether the piece is let go there, which ends the move.
 * @property {boolean} [isGripped] Whether a drag may follow.
 * @property {number} [touch] The square whose piece is touched, under the laws.
 * @property {string} [refusal]
 */

/**
 * The routes on offer that begin with `route`.
 * @param {Pick<Scene, "moves">} scene
 * @param {number[]} route
 */
export function continuations({ moves }, route) {
  return moves.map(routeOf).filter((whole) => route.every((square, index) => whole[index] === square));
}

/**
 * @param {Scene} scene
 * @param {number[]} route
 * @param {number | undefined} square
 * @returns {Outcome}
 */
export function press(scene, route, square) {
  const { laws } = scene;
  if (square === undefined) return { route: laws ? route : [] };
  if (square === route.at(-1)) return { route, isGripped: true };
  const isOccupied = scene.occupied.includes(square);
  if (laws?.arranging) return isOccupied ? { route: [square], isGripped: true } : { route };
  const advanced = advance(scene, route, square, []);
  if (advanced) return advanced;

  const canMove = continuations(scene, [square]).length > 0;
  if (!laws) return canMove ? { route: [square], isGripped: true } : refuse(scene, [], route.length > 0 || isOccupied);
  // The hand is busy in the middle of a jump, and the opponent may be too quick.
  if (route.length > 1 || !isOccupied) return { route };
  return route.length === 0 && canMove ? { route: [square], isGripped: true, touch: square } : { route, touch: square };
}

/**
 * A dragged piece is dropped.
 * @param {Scene} scene
 * @param {number[]} route
 * @param {number | undefined} square
 * @param {number[]} passed The squares that it was carried over.
 * @returns {Outcome}
 */
export function drop(scene, route, square, passed) {
  if (scene.laws?.arranging) return { route: [] };
  if (square === undefined) return { route };
  // Only a circular jump that was carried all the way round ends where it was picked up.
  if (square === route.at(-1) && !carried(scene, route, square, passed)) return { route };
  const advanced = advance(scene, route, square, passed);
  if (!advanced) return refuse(scene, route, true);
  return scene.laws && !advanced.refusal ? { ...advanced, isPlayed: true } : advanced;
}

/**
 * The longest way to `square` all of whose landings the piece has passed.
 * @param {Scene} scene
 * @param {number[]} route
 * @param {number} square
 * @param {number[]} passed
 */
function carried(scene, route, square, passed) {
  const beginnings = continuations(scene, route).flatMap((whole) => whole.map((_, index) => whole.slice(0, index + 1)));
  const ways = beginnings.filter((way) => way.length > route.length && way.at(-1) === square);
  const followed = ways.filter((way) => isWithin(way.slice(route.length, -1), passed));
  return followed.sort((a, b) => b.length - a.length)[0];
}

/**
 * Whether `squares` occur in this order among `passed`.
 * @param {number[]} squares
 * @param {number[]} passed
 */
function isWithin(squares, passed) {
  return passed.reduce((found, square) => (square === squares[found] ? found + 1 : found), 0) === squares.length;
}

/**
 * Takes the piece in the hand to a landing square, or to the end of its only move there.
 * @param {Scene} scene
 * @param {number[]} route
 * @param {number} square
 * @param {number[]} passed
 * @returns {Outcome | undefined} Nothing if the square has no meaning for this piece.
 */
function advance(scene, route, square, passed) {
  if (route.length === 0) return undefined;
  const followed = carried(scene, route, square, passed);
  const [way, another] = followed ? [followed] : continuations(scene, route).filter((whole) => whole.at(-1) === square);
  if (another) return { route, refusal: "There is more than one way there. Enter the jump a hop at a time." };
  if (way) return { route: way, isPlayed: continuations(scene, way).every((whole) => whole.length === way.length) };
  return scene.laws && !scene.occupied.includes(square) ? { route: [...route, square], isPlayed: true } : undefined;
}

/**
 * @param {Scene} scene
 * @param {number[]} route
 * @param {boolean} wasTried Whether a move was attempted, and so a reason is owed.
 * @returns {Outcome}
 */
function refuse({ moves, laws }, route, wasTried) {
  const isCaptureDue = wasTried && !laws && moves[0]?.includes("x");
  return isCaptureDue ? { route, refusal: `A capture is compulsory: ${moves.join(" or ")}.` } : { route };
}
