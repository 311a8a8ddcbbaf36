/** The board and the panel, as problems and drills use them. */

import { button, find } from "#shared/dom.js";
import { MoveList } from "#shared/moves.js";
import { START, turnOf } from "#shared/notation.js";
import { pathTo, slideBetween } from "#shared/tree.js";
import { play } from "../model/edits.js";
import { currentOf, gameFrom, rootOf, studyOf } from "../model/study.js";
import { Latest, ask } from "../server.js";
import { board, face, hand, point, seat } from "../stage.js";

/**
 * @import { Color, Played } from "#shared/api.js"
 * @import { Step } from "#shared/tree.js"
 */

/** A reply that comes at once is hard to follow, and so is a wrong move that is taken back at once. */
const PAUSE_MILLISECONDS = 450;

export class Desk {
  study = studyOf(gameFrom(START));
  #work = new Latest();
  /** Is raised when the exercise is left. */
  signal = this.#work.renew();
  /** @type {import("../hand.js").Offer | undefined} */
  #offer;
  /** @type {Step | undefined} */
  #shown;
  #moves = new MoveList(find("#moves"), (step) => this.show(step));

  get path() {
    return pathTo(currentOf(this.study));
  }

  get turn() {
    return turnOf(currentOf(this.study).fen);
  }

  get shown() {
    return this.#shown;
  }

  stop() {
    this.signal = this.#work.renew();
    this.#offer = undefined;
    hand.offer();
    point([]);
  }

  /**
   * @param {string} start
   * @param {Color} side The user's.
   * @param {string} note What the exercise is.
   */
  setUp(start, side, note) {
    this.study = studyOf(gameFrom(start));
    const seats = { Black: { name: "Whilter", note }, White: { name: "Whilter", note } };
    seat({ ...seats, [side]: { name: "You" } });
    face(side);
    this.play([]);
  }

  /** @param {Played[]} moves */
  play(moves) {
    this.study = play(this.study, moves);
    this.#offer = undefined;
    this.#moves.write(rootOf(this.study));
    point([]);
    this.show(currentOf(this.study));
  }

  /** @param {Step | undefined} step */
  show(step) {
    if (!step) return;
    hand.offer();
    board.show(step.fen, step.move, slideBetween(this.#shown, step));
    this.#shown = step;
    this.#moves.highlight(step);
    if (!step.next) hand.offer(this.#offer);
  }

  /**
   * Waits for the user's move. A wrong one before it is taken back.
   * @param {Played[]} moves
   * @returns {Promise<Played>}
   */
  nextMove(moves) {
    return new Promise((resolve) => {
      this.#offer = {
        moves,
        play: (_, move) => {
          this.#offer = undefined;
          if (move) resolve(move);
        },
      };
      this.show(currentOf(this.study));
    });
  }

  async pause() {
    const { signal } = this;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
    signal.throwIfAborted();
  }

  /** The legal moves, the book's, and whether the game is over. */
  facts() {
    return ask("position", this.path, this.signal);
  }

  /**
   * @param {string} heading
   * @param {string} detail
   * @param {"" | "warning" | "success"} tone
   */
  tell(heading, detail, tone = "") {
    find("#task").textContent = heading;
    find("#advice").textContent = detail;
    find("#exercise").className = tone;
  }

  /**
   * @param {string} progress
   * @param {Record<string, () => unknown>} actions By their labels. The last is the main one.
   */
  offer(progress, actions) {
    find("#progress").textContent = progress;
    const made = Object.entries(actions).map(([label, action], index, all) => button(index === all.length - 1 ? "primary" : "", action, label));
    find("#exercise .row").replaceChildren(...made);
  }
}
