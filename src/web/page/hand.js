/** Entering a move by clicks or by dragging, a hop at a time. It knows only the moves offered. */

import { SIDE, routeOf } from "../../analysis/report/board.js";
import { say } from "./notices.js";

/**
 * @typedef {object} Offer
 * @property {import("./server.js").Move[]} moves
 * @property {(route: number[], move?: import("./server.js").Move) => void} play Only under the laws
 *   can a route be none of the moves.
 * @property {Laws} [laws] As over the board: nothing is pointed out, and a move ends when its piece is let go.
 *
 * @typedef {object} Laws
 * @property {(square: number) => void} touch
 * @property {number | null} touched
 * @property {boolean} arranging
 *
 * @typedef {object} Grip
 * @property {number[]} from The move so far when the pointer went down.
 * @property {boolean} letsGo Whether lifting the pointer on the piece's square lets go of it.
 */

/** How near its centre a dragged piece must pass for a square to count as a landing. */
const LANDING_REACH = SIDE / 3;
/** A double click is one touch, or one landing. */
const DOUBLE_CLICK_MILLISECONDS = 500;

export class Hand {
  /** @type {Offer | undefined} */
  #offer;
  /** The squares of the move so far. @type {number[]} */
  #route = [];
  /** While the pointer is down. @type {Grip | undefined} */
  #grip;
  #lastTouch = { square: 0, time: 0 };
  /** Where and when the last move under the laws ended. @type {{ square?: number, time: number } | undefined} */
  #landing;
  #board;

  /** @param {import("../../analysis/report/board.js").Board} board */
  constructor(board) {
    this.#board = board;
    board.picture.addEventListener("pointerdown", (event) => this.#press(event));
    board.picture.addEventListener("pointermove", (event) => this.#drag(event));
    board.picture.addEventListener("pointerup", (event) => this.#release(event));
    board.picture.addEventListener("pointercancel", () => this.putBack());
  }

  /**
   * Sets what may be played, if anything. A piece in the hand stays there if it still has a move.
   * @param {Offer} [offer]
   */
  offer(offer) {
    this.#offer = offer;
    if (this.#route.length > 0 && this.#continuations(this.#route).length > 0) this.#pointOut();
    else this.#hold(offer?.laws?.touched ? [offer.laws.touched] : []);
  }

  /** Draws the move so far afresh, without the hops of a drag that has not ended. */
  putBack() {
    this.#hold(this.#grip?.from ?? this.#route);
  }

  /**
   * Plays a whole route.
   * @param {number[]} route
   * @param {number[]} slide The part of it that has not been seen yet.
   */
  play(route, slide = route) {
    const [offer, move] = [this.#offer, this.#moveAlong(route)];
    if (move) this.#board.show(move.fen, move.move, slide);
    this.#landing = offer?.laws && { square: route.at(-1), time: performance.now() };
    this.offer();
    offer?.play(route, move);
  }

  /**
   * Whether a press is the rest of a double click that ended a move, and so not the next player's.
   * @param {MouseEvent} event
   */
  isEcho(event) {
    if (!this.#landing || event.timeStamp - this.#landing.time > DOUBLE_CLICK_MILLISECONDS) return false;
    return this.#board.squareAt(this.#board.pointOf(event)) === this.#landing.square;
  }

  get isOffered() {
    return Boolean(this.#offer);
  }

  get isUnderLaws() {
    return Boolean(this.#offer?.laws);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const square = this.#board.squareAt(this.#board.pointOf(event));
    if (!this.#offer || event.button !== 0 || !event.isPrimary || this.isEcho(event)) return;
    const { laws } = this.#offer;
    this.#landing = undefined;
    this.#board.picture.setPointerCapture(event.pointerId);
    if (square === undefined) {
      if (!laws) this.#hold([]);
    } else if (square === this.#route.at(-1)) {
      this.#grip = { from: this.#route, letsGo: true };
    } else if (laws?.arranging) {
      if (this.#board.has(square)) this.#pickUp(square);
    } else if (!this.#advance(square, false)) {
      if (laws && this.#board.has(square)) this.#touch(laws, square, event.timeStamp);
      if (laws && this.#route.length > 0) return;
      if (this.#continuations([square]).length > 0) this.#pickUp(square);
      else this.#hold([]);
    }
  }

  /** @param {number} square */
  #pickUp(square) {
    this.#hold([square], { from: [square], letsGo: false });
  }

  /**
   * @param {Laws} laws
   * @param {number} square
   * @param {number} time
   */
  #touch(laws, square, time) {
    const last = this.#lastTouch;
    this.#lastTouch = { square, time };
    if (square !== last.square || time - last.time > DOUBLE_CLICK_MILLISECONDS) laws.touch(square);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const [origin, laws] = [this.#route[0], this.#offer?.laws];
    if (!this.#grip || !origin || !event.isPrimary) return;
    const point = this.#board.pointOf(event);
    const further = [...this.#route, this.#board.squareAt(point, LANDING_REACH) ?? 0];
    const isHop = laws && !laws.arranging && this.#moveAlong(further)?.move.includes("x");
    if (isHop) this.#hold(further, { ...this.#grip, letsGo: true });
    this.#board.drag(origin, point);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#grip || !event.isPrimary) return;
    const square = this.#board.squareAt(this.#board.pointOf(event));
    const [route, laws] = [this.#route, this.#offer?.laws];
    if (laws?.arranging) this.#hold([]);
    else if (square !== route.at(-1)) this.#drop(square);
    else if (this.#grip.letsGo && laws && route.length > 1) this.play(route, []);
    else this.#hold(this.#grip.letsGo && !laws && route.length === 1 ? [] : route);
  }

  /** @param {number | undefined} square */
  #drop(square) {
    if (square === undefined) return this.putBack();
    // A circular jump also ends where it was picked up, but only by its last hop.
    const isReturned = square === this.#grip?.from.at(-1) && !this.#moveAlong([...this.#route, square]);
    if (isReturned || !this.#advance(square, true)) this.putBack();
  }

  /**
   * Takes the piece in the hand to its next landing square, or to the end of its only move there.
   * @param {number} square
   * @param {boolean} isDropped
   * @returns {boolean} Whether the square meant something.
   */
  #advance(square, isDropped) {
    const laws = this.#offer?.laws;
    if (this.#route.length === 0) return false;
    let route = [...this.#route, square];
    if (this.#continuations(route).length === 0) {
      const [ending, another] = this.#continuations(this.#route).filter((whole) => whole.at(-1) === square);
      if (another) {
        say("There is more than one way there. Enter the jump a hop at a time.");
        this.putBack();
        return true;
      }
      if (!ending && (!laws || this.#board.has(square))) return false;
      route = ending ?? route;
    }
    const slide = isDropped ? [] : route.slice(this.#route.length - 1);
    const move = this.#moveAlong(route)?.move;
    // Under the laws the hand stays on every jump, or it would give away whether one can go on.
    if (laws ? isDropped || !move?.includes("x") : move) {
      this.play(route, slide);
    } else {
      this.#hold(route, undefined, slide);
      if (laws) say("Jump on, or click the piece to let go of it.");
    }
    return true;
  }

  /**
   * @param {number[]} route
   * @param {Grip} [grip]
   * @param {number[]} [slide]
   */
  #hold(route, grip, slide) {
    this.#route = route;
    this.#grip = grip;
    this.#board.carry(route, slide);
    this.#pointOut();
  }

  #pointOut() {
    const [board, route] = [this.#board, this.#route];
    const isHelped = !this.#offer?.laws;
    const open = isHelped ? this.#continuations(route) : [];
    const mustCapture = route.length < 2 && isHelped && this.#offer?.moves[0]?.move.includes("x");
    board.mark("held", route);
    board.mark("landing", route.length > 0 ? open.map((whole) => whole[route.length]) : []);
    board.mark("later", route.length > 0 ? open.flatMap((whole) => whole.slice(route.length + 1)) : []);
    board.mark("forced", mustCapture ? this.#continuations([]).map((whole) => whole[0]) : []);
    board.mark("movable", [...open.map((whole) => whole[0]), route.at(-1)]);
  }

  /**
   * The routes on offer that begin with `route`.
   * @param {number[]} route
   */
  #continuations(route) {
    const routes = this.#offer?.moves.map(({ move }) => routeOf(move)) ?? [];
    return routes.filter((whole) => route.every((square, index) => whole[index] === square));
  }

  /** @param {number[]} route */
  #moveAlong(route) {
    return this.#offer?.moves.find(({ move }) => routeOf(move).join() === route.join());
  }
}
