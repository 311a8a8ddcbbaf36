/** The pointer on the board: it passes presses and drags to `gesture.js`, and shows what they come to. */

import { SIDE } from "#shared/board.js";
import { piecesOf, routeOf } from "#shared/notation.js";
import { DOUBLE_CLICK_MILLISECONDS } from "./model/echo.js";
import { continuations, drop, press } from "./model/gesture.js";
import { say } from "./notices.js";

/**
 * @import { Played } from "#shared/api.js"
 * @import { Board } from "#shared/board.js"
 * @import { Outcome, Scene } from "./model/gesture.js"
 *
 * @typedef {object} Offer
 * @property {Played[]} moves
 * @property {(route: number[], move?: Played) => unknown} play Only under the laws can a route be none of the moves.
 * @property {Laws} [laws] As over the board: nothing is pointed out, and a move ends when its piece is let go.
 *
 * @typedef {object} Laws
 * @property {number[]} held The piece that was touched, and any jumps that it has made.
 * @property {boolean} arranging
 * @property {(square: number) => unknown} touch
 * @property {(route: number[]) => unknown} jump Hears of a jump that may go on.
 */

/** How near its centre a dragged piece must pass for a square to count as a landing. */
const LANDING_REACH = SIDE / 3;

export class Hand {
  /** @type {Offer | undefined} */
  #offer;
  /** The squares of the move so far. @type {number[]} */
  #route = [];
  /** While the pointer is down on the piece. @type {{ passed: number[], wasHeld: boolean } | undefined} */
  #grip;
  /** The last touch or landing under the laws. @type {{ square?: number, time: number } | undefined} */
  #lastAct;
  /** Where a finger went down under the laws. @type {number | undefined} */
  #tapped;
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    const { picture } = board;
    picture.addEventListener("pointerdown", (event) => this.#onDown(event));
    picture.addEventListener("pointermove", (event) => this.#onMove(event));
    picture.addEventListener("pointerup", (event) => this.#onUp(event));
    picture.addEventListener("pointercancel", () => this.putBack());
    // A finger scrolls the page, unless it has picked up a piece.
    picture.addEventListener("touchstart", (event) => this.#grip && event.preventDefault(), { passive: false });
  }

  /**
   * Sets what may be played, if anything. A piece in the hand stays there if it still has a move.
   * @param {Offer} [offer]
   */
  offer(offer) {
    this.#offer = offer;
    if (this.#route.length > 0 && continuations(this.#scene, this.#route).length > 0) this.#pointOut();
    else this.#hold(offer?.laws?.held ?? []);
  }

  /** Draws the move so far afresh, and ends any drag. */
  putBack() {
    this.#tapped = undefined;
    this.#hold(this.#route);
  }

  /**
   * Plays a whole route.
   * @param {number[]} route
   * @param {number[]} slide The part of it that has not been seen yet.
   */
  play(route, slide = route) {
    const offer = this.#offer;
    const move = offer?.moves.find((each) => routeOf(each.move).join() === route.join());
    if (move) this.#board.show(move.fen, move.move, slide);
    this.offer();
    offer?.play(route, move);
  }

  /**
   * Whether a press is the rest of a double click, which under the laws is one touch or one landing.
   * @param {MouseEvent} event
   */
  isEcho(event) {
    if (!this.#lastAct || performance.now() - this.#lastAct.time > DOUBLE_CLICK_MILLISECONDS) return false;
    return this.#squareAt(event) === this.#lastAct.square;
  }

  /** @param {MouseEvent} event A click that was no touch, so that the rest of a double click is none either. */
  discount(event) {
    this.#lastAct = { square: this.#squareAt(event), time: performance.now() };
  }

  get isOffered() {
    return Boolean(this.#offer);
  }

  get laws() {
    return this.#offer?.laws;
  }

  /** @returns {Scene} */
  get #scene() {
    const moves = this.#offer?.moves.map(({ move }) => move) ?? [];
    return { moves, occupied: [...piecesOf(this.#board.fen).keys()], laws: this.laws };
  }

  /** @param {MouseEvent} event */
  #squareAt(event) {
    return this.#board.squareAt(this.#board.pointOf(event));
  }

  /** @param {PointerEvent} event */
  #onDown(event) {
    if (!this.#offer || event.button !== 0 || !event.isPrimary || this.isEcho(event)) return;
    const square = this.#squareAt(event);
    // Only a tap counts, since a swipe that was meant to scroll could forfeit the game.
    if (this.laws && event.pointerType === "touch") {
      this.#tapped = square;
      return;
    }
    this.#board.picture.setPointerCapture(event.pointerId);
    this.#press(square);
  }

  /** @param {number | undefined} square */
  #press(square) {
    const wasHeld = square === this.#route.at(-1);
    const outcome = press(this.#scene, this.#route, square);
    this.#carryOut(outcome, outcome.route.slice(this.#route.length - 1));
    if (outcome.isGripped) this.#grip = { passed: [], wasHeld };
  }

  /** @param {PointerEvent} event */
  #onMove(event) {
    const [origin] = this.#route;
    if (!this.#grip || !origin || !event.isPrimary) return;
    const point = this.#board.pointOf(event);
    const square = this.#board.squareAt(point, LANDING_REACH);
    if (square && square !== (this.#grip.passed.at(-1) ?? this.#route.at(-1))) this.#grip.passed.push(square);
    this.#board.drag(origin, point);
  }

  /** @param {PointerEvent} event */
  #onUp(event) {
    if (!event.isPrimary) return;
    const square = this.#squareAt(event);
    if (square && square === this.#tapped) this.#press(square);
    this.#tapped = undefined;
    const route = this.#route;
    if (!this.#grip) return;
    const { passed, wasHeld } = this.#grip;
    const isClick = square === route.at(-1) && passed.length === 0 && !this.laws?.arranging;
    if (!isClick) this.#carryOut(drop(this.#scene, route, square, passed), []);
    else if (wasHeld && this.laws) this.#carryOut({ route, isPlayed: route.length > 1 }, []);
    else this.#hold(wasHeld && route.length === 1 ? [] : route);
  }

  /**
   * @param {Outcome} outcome
   * @param {number[]} slide
   */
  #carryOut({ route, isPlayed, isGripped, touch, refusal }, slide) {
    const { laws } = this;
    const hasLanded = route.length > Math.max(this.#route.length, 1);
    if (laws && (isPlayed || hasLanded || (touch && !isGripped))) {
      this.#lastAct = { square: touch ?? route.at(-1), time: performance.now() };
    }
    if (refusal) say(refusal);
    if (isPlayed) return this.play(route, slide);
    this.#hold(route, hasLanded ? slide : []);
    if (touch) laws?.touch(touch);
    if (hasLanded) laws?.jump(route);
  }

  /**
   * @param {number[]} route
   * @param {number[]} [slide]
   */
  #hold(route, slide) {
    this.#route = route;
    this.#grip = undefined;
    this.#board.carry(route, slide);
    this.#pointOut();
  }

  #pointOut() {
    const board = this.#board;
    const route = this.#route;
    const helped = { moves: this.laws ? [] : this.#scene.moves };
    const open = continuations(helped, route);
    const mustCapture = route.length < 2 && helped.moves[0]?.includes("x");
    board.mark("held", route);
    board.mark("landing", route.length > 0 ? open.map((whole) => whole[route.length]) : []);
    board.mark("later", route.length > 0 ? open.flatMap((whole) => whole.slice(route.length + 1)) : []);
    board.mark("forced", mustCapture ? continuations(helped, []).map((whole) => whole[0]) : []);
    board.mark("movable", [...open.map((whole) => whole[0]), route.at(-1)]);
  }
}
