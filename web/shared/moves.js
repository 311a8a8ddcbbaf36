/** The move list: the main line in two columns, with its comments and variations between the rows. */

import { button, element } from "#shared/dom.js";
import { turnOf } from "#shared/notation.js";
import { numbered, stepsFrom } from "#shared/tree.js";

/** @import { Note, Step } from "#shared/tree.js" */

export class MoveList {
  /** @type {Map<Step, HTMLElement>} */
  #buttons = new Map();
  #list;
  #choose;

  /**
   * @param {HTMLElement} list
   * @param {(step: Step) => unknown} choose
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
      const notes = this.#after(step);
      if (notes.length > 0) rows.append(element("div", "notes", ...notes));
      interrupted = !step.move || notes.length > 0;
    }
    this.#list.replaceChildren(rows);
  }

  /** @param {Step} step */
  highlight(step) {
    const list = this.#list;
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const chosen = this.#buttons.get(step);
    chosen?.setAttribute("aria-current", "true");
    // Scrolls the list alone: on a phone, scrolling the page would hide the board.
    // It moves no further than it must, so that a move that is clicked stays under the pointer.
    const { offsetTop: top = 0, offsetHeight: row = 0 } = chosen ?? {};
    const notes = chosen?.nextElementSibling?.matches(".notes") ? chosen.nextElementSibling.clientHeight : 0;
    list.scrollTop = Math.min(Math.max(list.scrollTop, top + notes + 2 * row - list.clientHeight), top - row);
  }

  /** @param {Step[]} steps Those that are only being tried, and are not the game's. */
  markTried(steps) {
    for (const [step, made] of this.#buttons) made.classList.toggle("tried", steps.includes(step));
  }

  /**
   * All that follows a move. A set-up has no move, and goes by its first comment.
   * @param {Step} step
   */
  #after(step) {
    if (step.move || !step.previous) return this.#notes(step.notes);
    const [first, ...rest] = step.notes;
    const isNamed = typeof first === "string";
    return [this.#button(step, "setup", isNamed ? first : "A new position"), " ", ...this.#notes(isNamed ? rest : step.notes)];
  }

  /**
   * @param {Note[]} notes
   * @returns {(Node | string)[]}
   */
  #notes(notes) {
    return notes.flatMap((note) => [typeof note === "string" ? element("span", "comment", note) : this.#variation(note), " "]);
  }

  /** @param {Step} first */
  #variation(first) {
    const line = element("div", "variation", ...this.#notes(first.preface));
    for (const step of stepsFrom(first)) {
      const needsNumber = turnOf(step.fen) === "White" || line.lastElementChild?.tagName !== "BUTTON";
      if (step.move) line.append(this.#button(step, "", needsNumber ? numbered(step) : step.move + step.mark), " ");
      line.append(...this.#after(step));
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
    made.title = step.judged?.evaluation.words ?? "";
    this.#buttons.set(step, made);
    return made;
  }
}
