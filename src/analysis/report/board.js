/** Moves the pieces on a board that `svg.rs` has drawn, so that the look is defined only there. */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/**
 * Makes an SVG element.
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @returns {SVGElement}
 */
export function svgElement(name, attributes) {
  const made = document.createElementNS(SVG_NAMESPACE, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  return made;
}

/**
 * The pieces of a FEN as Whilter writes it, such as `"black-king"`, by square.
 * @param {string} fen
 * @returns {Map<number, string>}
 */
function piecesOf(fen) {
  const pieces = new Map();
  for (const list of fen.split(":").slice(1)) {
    const color = list.startsWith("B") ? "black" : "white";
    for (const [, crown, square] of list.matchAll(/(K?)(\d+)/g)) {
      pieces.set(Number(square), `${color}-${crown ? "king" : "man"}`);
    }
  }
  return pieces;
}

export class Board {
  /** @type {Map<number, Element>} */
  #squares = new Map();
  /** @type {Element | null} */
  #title;

  /** @param {Element} picture The `<svg>` of any position. */
  constructor(picture) {
    this.#title = picture.querySelector("title");
    for (const square of picture.querySelectorAll("[data-square]")) {
      this.#squares.set(Number(square.getAttribute("data-square")), square);
    }
  }

  /**
   * Shows a position. The squares of `move` get the class `moved`, for a style sheet to colour.
   * @param {string} fen
   * @param {string} move The move that led to it, such as `2x11x18`.
   */
  show(fen, move = "") {
    const pieces = piecesOf(fen);
    const route = move.split(/[-x]/).map(Number);
    for (const [number, square] of this.#squares) {
      const piece = pieces.get(number);
      square.querySelector("use")?.remove();
      if (piece) square.append(svgElement("use", { href: `#${piece}` }));
      square.classList.toggle("moved", route.includes(number));
    }
    this.#title?.replaceChildren(fen);
  }

  /** Turns the board round, which puts each square `n` where `33 - n` was. */
  flip() {
    const places = [...this.#squares.values()].map((square) => square.getAttribute("transform"));
    for (const square of this.#squares.values()) square.setAttribute("transform", places.pop() ?? "");
  }
}
