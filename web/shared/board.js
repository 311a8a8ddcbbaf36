/** Moves the pieces on a board that `svg.rs` has drawn, so that the look is defined only there. */

import { svgElement } from "#shared/dom.js";
import { piecesOf, routeOf } from "#shared/notation.js";

/** @typedef {{ x: number, y: number }} Point In the picture's units. */

/** The side of a square, as in `svg.rs`. */
export const SIDE = 60;
const HOP_MILLISECONDS = matchMedia("(prefers-reduced-motion)").matches ? 0 : 190;

/** @param {Point} centre */
function centredOn({ x, y }) {
  return `translate(${x - SIDE / 2}px, ${y - SIDE / 2}px)`;
}

export class Board {
  /** @type {Map<number, SVGGElement>} */
  #squares = new Map();
  /** Above all squares, so that a piece can travel over them. */
  #layer = svgElement("g", { class: "pieces" });
  /** @type {Map<number, SVGElement>} */
  #pieces = new Map();
  /** Whether a piece is away from where `fen` has it. */
  #disturbed = false;
  fen = "";
  flipped = false;

  /** @param {SVGSVGElement} picture Of any position. */
  constructor(picture) {
    this.picture = picture;
    picture.querySelector("title")?.remove();
    for (const square of picture.querySelectorAll("g")) {
      if (!square.dataset.square) continue;
      this.#squares.set(Number(square.dataset.square), square);
      square.querySelector("use")?.remove();
    }
    picture.append(this.#layer);
  }

  /**
   * Shows a position. The squares of `move` get the class `moved`, for a style sheet to colour.
   * @param {string} fen
   * @param {string} move The move that led to it.
   * @param {number[]} slide The squares that a piece is seen to travel on the way there.
   */
  show(fen, move = "", slide = []) {
    this.mark("moved", routeOf(move));
    if (fen === this.fen && !this.#disturbed) return;
    const before = this.#pieces;
    const [origin] = routeOf(move);
    this.fen = fen;
    this.#setUp();
    for (const [square, piece] of slide.length > 0 ? before : []) {
      if (this.#pieces.has(square) || square === origin || square === slide[0]) continue;
      this.#fade(piece, Math.max(this.#hopOver(square, slide), 0));
    }
    this.#slide(this.#pieces.get(slide.at(-1) ?? 0), slide);
  }

  /**
   * Shows a move that is not finished: its piece at the end of `route`, and those that it has
   * jumped dimmed. With no route, every piece is back in its place.
   * @param {number[]} route
   * @param {number[]} slide
   */
  carry(route, slide = []) {
    if (!this.#disturbed && route.length < 2) return;
    this.#setUp();
    const piece = this.#pieces.get(route[0] ?? 0);
    const end = route.at(-1);
    if (!piece || !end) return;
    this.#disturbed = true;
    piece.style.transform = centredOn(this.centre(end));
    for (const [square, other] of this.#pieces) {
      other.classList.toggle("jumped", this.#hopOver(square, route) >= 0);
    }
    this.#slide(piece, slide);
  }

  /**
   * Holds the piece of a square at any point.
   * @param {number} square
   * @param {Point} point
   */
  drag(square, point) {
    const piece = this.#pieces.get(square);
    if (!piece) return;
    this.#disturbed = true;
    piece.classList.add("dragged");
    piece.style.transform = centredOn(point);
    if (piece.nextSibling) this.#layer.append(piece);
  }

  /**
   * Gives a class to these squares, and takes it from the others.
   * @param {string} className
   * @param {(number | undefined)[]} squares
   */
  mark(className, squares) {
    for (const [number, square] of this.#squares) {
      square.classList.toggle(className, squares.includes(number));
    }
  }

  /** Turns the board round, which puts each square `n` where `33 - n` was. */
  flip() {
    const places = [...this.#squares.values()].map((square) => square.getAttribute("transform"));
    for (const square of this.#squares.values()) square.setAttribute("transform", places.pop() ?? "");
    this.flipped = !this.flipped;
    this.#setUp();
  }

  /** Waits until no piece is moving. */
  async settled() {
    await Promise.allSettled(this.#layer.getAnimations({ subtree: true }).map((each) => each.finished));
  }

  /**
   * @param {number} square
   * @returns {Point}
   */
  centre(square) {
    const corner = this.#squares.get(square)?.transform.baseVal.getItem(0).matrix;
    return { x: (corner?.e ?? 0) + SIDE / 2, y: (corner?.f ?? 0) + SIDE / 2 };
  }

  /**
   * Where the pointer is.
   * @param {MouseEvent} event
   * @returns {Point}
   */
  pointOf({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.picture.getScreenCTM()?.inverse());
  }

  /**
   * The playing square whose centre is within `reach` of a point, across and down.
   * @param {Point} point
   */
  squareAt({ x, y }, reach = SIDE / 2) {
    return [...this.#squares.keys()].find((square) => {
      const centre = this.centre(square);
      return Math.max(Math.abs(centre.x - x), Math.abs(centre.y - y)) <= reach;
    });
  }

  #setUp() {
    this.#pieces = new Map();
    this.#disturbed = false;
    for (const [square, kind] of piecesOf(this.fen)) {
      const piece = svgElement("use", { href: `#${kind}` });
      piece.style.transform = centredOn(this.centre(square));
      this.#pieces.set(square, piece);
    }
    this.#layer.replaceChildren(...this.#pieces.values());
    this.picture.setAttribute("aria-label", this.fen);
  }

  /**
   * Which hop of a route passes over a square, or -1.
   * @param {number} square
   * @param {number[]} route
   */
  #hopOver(square, route) {
    const { x, y } = this.centre(square);
    return route.slice(1).findIndex((landing, hop) => {
      const from = this.centre(route[hop] ?? landing);
      const to = this.centre(landing);
      return from.x + to.x === 2 * x && from.y + to.y === 2 * y;
    });
  }

  /**
   * @param {SVGElement | undefined} piece
   * @param {number[]} squares
   */
  #slide(piece, squares) {
    if (!piece || squares.length < 2) return;
    const stops = squares.map((square) => ({ transform: centredOn(this.centre(square)), easing: "ease-in-out" }));
    this.#layer.append(piece);
    piece.animate(stops, HOP_MILLISECONDS * (squares.length - 1));
  }

  /**
   * Shows a piece that has been taken until `hop` has passed over it.
   * @param {SVGElement} piece
   * @param {number} hop
   */
  #fade(piece, hop) {
    this.#layer.append(piece);
    const timing = { duration: HOP_MILLISECONDS, delay: HOP_MILLISECONDS * (hop + 0.5) };
    piece.animate({ opacity: 0 }, { ...timing, fill: "forwards" }).onfinish = () => piece.remove();
  }
}
