/** A proof or the traps of one position, on request. They stay on show while their lines are played through. */

import { button, element, find } from "#shared/dom.js";
import { numbered, trailTo, wayOf } from "#shared/tree.js";
import { Latest, ask } from "../server.js";

/**
 * @import { Illustration, Insight, Path } from "#shared/api.js"
 * @import { Step } from "#shared/tree.js"
 * @import { Trial } from "../model/visit.js"
 */

export class Insights {
  /** Kept by reference, since the explorer moves it. */
  panel = find("#insights");
  #findings = find("#findings");
  #questions = new Latest();
  /** The way to the position that was asked about. @type {Step[]} */
  #trail = [];
  #look;

  /** @param {(line: Trial) => void} look Shows a line from the start of the game. */
  constructor(look) {
    this.#look = look;
  }

  forget() {
    this.#questions.renew();
    this.#findings.replaceChildren();
  }

  /** @param {Step} step On show. The findings go unless it comes from their position. */
  follow(step) {
    const ways = trailTo(step).map(wayOf);
    if (this.#trail.some((passed, ply) => wayOf(passed) !== ways[ply])) this.forget();
  }

  /**
   * @param {"prove" | "traps"} question
   * @param {Step} step
   * @param {Path} path To that step.
   */
  async find(question, step, path) {
    const signal = this.#questions.renew();
    this.#trail = trailTo(step);
    const show = (/** @type {Insight} */ { heading, lines }) => {
      const place = element("small", "", step.move ? `After ${numbered(step)}` : "At the start");
      this.#findings.replaceChildren(element("h3", "", heading, place), ...lines.map((line) => this.#row(line)));
    };
    show({ heading: "Searching…", lines: [] });
    try {
      show(await ask(question, path, signal, show));
    } catch (error) {
      if (!signal.aborted) this.forget();
      throw error;
    }
  }

  /** @param {Illustration} line */
  #row({ caption, pv, lead, only }) {
    const moves = pv.map(({ move }, index) =>
      button("", () => this.#look([...this.#trail, ...pv.slice(0, index + 1)]), only.includes(index + 1) ? `${move}*` : move),
    );
    return element("div", "", element("small", "", caption), ...moves.slice(lead));
  }
}
