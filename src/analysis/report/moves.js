/** The move list: the main line in two columns, with its comments and variations between the rows. */

import { button, element } from "./dom.js";
import { stepsFrom, turnOf, variationsAfter } from "./tree.js";

/** @typedef {import("./tree.js").Step} Step */

/**
 * A move with its number and mark, such as `7… 22-18?`.
 * @param {Step} step
 */
export function numbered({ previous, move, mark }) {
  if (!previous || !move) return "";
  return `${previous.count}${turnOf(previous.fen) === "Black" ? "." : "…"}\u00a0${move}${mark}`;
}

export class MoveList {
  /** @type {Map<Step, HTMLElement>} */
  #buttons = new Map();
  #list;
  #choose;

  /**
   * @param {HTMLElement} list
   * @param {(step: Step) => void} choose
   */
  constructor(list, choose) {
    this.#list = list;
    this.#choose = choose;
  }

  /** @param {Step} root */
  write(root) {
    this.#buttons.clear();
    const rows = document.createDocumentFragment();
    let interrupted = true;
    for (const step of stepsFrom(root)) {
      if (step.previous && step.move) {
        const mover = turnOf(step.previous.fen);
        if (interrupted || mover === "Black") rows.append(element("span", "count", `${step.previous.count}`));
        rows.append(this.#button(step, `by-${mover.toLowerCase()}`, step.move + step.mark));
      }
      const notes = this.#notes(step);
      if (notes.hasChildNodes()) rows.append(element("div", "notes", notes));
      interrupted = !step.move || rows.lastElementChild?.className === "notes";
    }
    this.#list.replaceChildren(rows);
  }

  /** @param {Step} step */
  highlight(step) {
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const chosen = this.#buttons.get(step);
    chosen?.setAttribute("aria-current", "true");
    // Scrolls the list alone: on a phone, scrolling the page would hide the board.
    // It moves no further than it must, so that a move that is clicked stays under the pointer.
    const [list, top, row] = [this.#list, chosen?.offsetTop ?? 0, chosen?.offsetHeight ?? 0];
    const notes = chosen?.nextElementSibling?.matches(".notes") ? chosen.nextElementSibling.clientHeight : 0;
    list.scrollTop = Math.min(Math.max(list.scrollTop, top + notes + 2 * row - list.clientHeight), top - row);
  }

  /**
   * All that follows a move. A set-up has no move, and goes by its first comment.
   * @param {Step} step
   */
  #notes(step) {
    const [notes, comments] = [document.createDocumentFragment(), [...step.comments]];
    if (step.previous && !step.move) notes.append(this.#button(step, "setup", comments.shift() ?? "A new position"), " ");
    for (const text of comments) notes.append(element("span", "comment", text), " ");
    for (const branch of variationsAfter(step)) notes.append(this.#variation(branch));
    return notes;
  }

  /** @param {Step} first */
  #variation(first) {
    const line = element("div", "variation");
    for (const step of stepsFrom(first)) {
      for (const text of step.preface) line.append(element("span", "comment", text), " ");
      const needsNumber = turnOf(step.fen) === "White" || line.lastElementChild?.tagName !== "BUTTON";
      if (step.move) line.append(this.#button(step, "", needsNumber ? numbered(step) : step.move + step.mark), " ");
      line.append(this.#notes(step));
    }
    return line;
  }

  /**
   * @param {Step} step
   * @param {string} className
   * @param {string} text
   */
  #button(step, className, text) {
    const made = button(`${className} ${step.judged?.verdict ?? ""}`, () => this.#choose(step), text);
    made.title = step.judged?.evaluation ?? "";
    this.#buttons.set(step, made);
    return made;
  }
}
