/** Drilling one side of a ballot: the book answers, and judges each move. */

import { counted } from "#shared/notation.js";
import { readTree, stepsFrom } from "#shared/tree.js";
import { answered, nextLine, owedIn, tryFrom } from "../model/drill.js";
import { ask, bookToCome } from "../server.js";
import { point } from "../stage.js";

/**
 * @import { Facts } from "#shared/api.js"
 * @import { Drill, Mistake } from "../model/drill.js"
 * @import { Desk } from "./desk.js"
 */

export class Drilling {
  /** @type {{ drill?: Drill, mistakes: Mistake[] }} */
  kept = { mistakes: [] };
  #desk;
  #save;

  /**
   * @param {Desk} desk
   * @param {import("./practice.js").Save} save
   */
  constructor(desk, save) {
    this.#desk = desk;
    this.#save = save;
  }

  /** Plays one line, from a mistake that is owed or else from the ballot. */
  async resume() {
    const desk = this.#desk;
    const { drill, mistakes } = this.kept;
    if (!drill) return;
    desk.stop();
    const { signal } = desk;
    if (bookToCome) {
      desk.tell("Waiting for the opening book…", "The drill begins when it has arrived.");
      desk.offer("", {});
      await bookToCome;
    }
    const { start, moves } = nextLine(mistakes, drill);
    const game = await ask("read", { text: `[FEN "${start}"] ${moves.join(" ")} *` }, signal);
    desk.setUp(start, drill.side, drill.name);
    desk.play(stepsFrom(readTree(game).next).map(({ move = "", fen }) => ({ move, fen })));
    const isOwed = owedIn(mistakes, drill).length > 0;
    desk.tell(`Play ${drill.side}`, isOwed ? "You went wrong here before." : "Any move that the book calls sound is right.");
    for (;;) {
      const known = await desk.facts();
      const reply = tryFrom(known.book, Math.random());
      this.#offer(drill, {});
      if (!reply || known.outcome) return desk.tell("End of the line", "The book goes no further.", "success");
      if (desk.turn !== drill.side) await desk.pause();
      desk.play([desk.turn === drill.side ? await this.#usersMove(drill, known) : reply]);
    }
  }

  /**
   * @param {Drill} drill
   * @param {Record<string, () => unknown>} actions
   */
  #offer(drill, actions) {
    const owed = owedIn(this.kept.mistakes, drill).length;
    this.#desk.offer(owed > 0 ? `${counted(owed, "mistake")} will come back` : "", { ...actions, "Next line": () => this.resume() });
  }

  /**
   * Asks until the user finds a sound move. Only the first answer is marked.
   * @param {Drill} drill
   * @param {Facts} known
   */
  async #usersMove(drill, { moves, book }) {
    const desk = this.#desk;
    const { path } = desk;
    const sound = book.filter((entry) => entry.sound).map(({ move }) => move);
    let isMarked = false;
    const mark = (/** @type {boolean} */ isRight) => {
      if (!isMarked) this.#save(() => (this.kept.mistakes = answered(this.kept.mistakes, path, drill.side, isRight)));
      isMarked = true;
      this.#offer(drill, { Hint: hint });
    };
    const hint = () => {
      mark(false);
      point(sound);
    };
    this.#offer(drill, { Hint: hint });
    for (;;) {
      const played = await desk.nextMove(moves);
      const entry = book.find(({ move }) => move === played.move);
      mark(Boolean(entry?.sound));
      if (entry?.sound) {
        const others = sound.filter((move) => move !== played.move);
        desk.tell(`Play ${drill.side}`, `${played.move} is right. ${others.length > 0 ? `Also sound: ${others.join(", ")}.` : "No other move is."}`, "success");
        return played;
      }
      desk.tell("Try again", `The book has ${entry?.evaluation.words} after ${played.move}, and ${book[0]?.evaluation.words} after its best move.`, "warning");
      await desk.pause();
    }
  }
}
