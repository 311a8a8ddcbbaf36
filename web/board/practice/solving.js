/** Playing through the open collection's problems, against the best defence. */

import { facts, tagOf, winnerOf } from "#shared/notation.js";
import { collection } from "../collection.js";
import { bestPlay, expected, isSolved, keepsGoal, pose } from "../model/problem.js";
import { ask } from "../server.js";
import { point } from "../stage.js";

/**
 * @import { Played, Selection } from "#shared/api.js"
 * @import { Problem } from "../model/problem.js"
 * @import { Desk } from "./desk.js"
 */

/** @type {Omit<Selection, "skip">} */
const PROBLEMS = { words: "", result: null, reaching: null, eitherColour: false, unique: false, problems: true, order: "number", count: 1 };

export class Solving {
  /** For each collection: the problem on show, and those that were solved with no slip or hint. */
  kept = /** @type {Record<string, { index: number, solved: number[] }>} */ ({});
  #total = 0;
  #isClean = true;
  #desk;
  #save;

  /**
   * @param {Desk} desk
   * @param {() => void} save
   */
  constructor(desk, save) {
    this.#desk = desk;
    this.#save = save;
  }

  get #progress() {
    return (this.kept[collection.open?.id ?? ""] ??= { index: 0, solved: [] });
  }

  async resume() {
    const desk = this.#desk;
    desk.stop();
    const { signal } = desk;
    const selection = { ...PROBLEMS, skip: this.#progress.index };
    const { total, rows } = await collection.ask((open) => ask("games", { collection: open, selection }, signal));
    this.#total = total;
    const number = rows[0]?.number;
    if (!number) {
      desk.offer("", {});
      return desk.tell("No problems", `No game of ${collection.open?.name} starts from a set-up position.`, "warning");
    }
    const game = await collection.ask((open) => ask("game", { collection: open, number }, signal));
    desk.tell("Setting the problem…", "");
    this.#offer({});
    const { best } = await ask("weigh", { start: game.start, moves: [], move: null }, signal);
    if (!best) return desk.tell("No problem here", "The side to move has no move.", "warning");
    const problem = pose(game, best);
    desk.setUp(game.start, problem.solver, tagOf(game, "Event"));
    this.#isClean = true;
    const aim = `${problem.solver} to ${problem.goal}`;
    desk.tell(aim, problem.isRefuted ? `The file says ${tagOf(game, "Result")}, which is proven wrong.` : "Find the best move.");
    await this.#playOut(problem, aim, () => isSolved(problem, desk.path.moves));
  }

  /** @param {Record<string, () => unknown>} actions */
  #offer(actions) {
    const progress = this.#progress;
    const go = (/** @type {number} */ by) => {
      progress.index = (progress.index + by + this.#total) % this.#total;
      this.#save();
      return this.resume();
    };
    const words = facts(`Problem ${progress.index + 1} of ${this.#total}`, `${progress.solved.length} solved`);
    this.#desk.offer(words, { Previous: () => go(-1), Again: () => go(0), ...actions, "Next problem": () => go(1) });
  }

  /**
   * @param {Problem} problem
   * @param {string} aim
   * @param {() => boolean} isDone
   */
  async #playOut(problem, aim, isDone) {
    const desk = this.#desk;
    for (;;) {
      const { moves, outcome, result } = await desk.facts();
      if (outcome) return this.#end(problem.goal === "win" ? winnerOf(result ?? "") === problem.solver : !winnerOf(result ?? ""), `${outcome}.`, {});
      if (isDone()) {
        const playOn = () => this.#playOut(problem, aim, () => false);
        return this.#end(true, `${problem.solver} has kept the ${problem.goal}.`, { "Play it out": playOn });
      }
      if (desk.turn === problem.solver) {
        desk.play([await this.#solversMove(problem, aim, moves)]);
      } else {
        this.#offer({});
        const [reply] = await Promise.all([this.#bestMove(problem), desk.pause()]);
        desk.play(reply ? [reply] : []);
      }
    }
  }

  /** @param {Problem} problem */
  async #bestMove(problem) {
    const { path, signal } = this.#desk;
    const { best, tried } = await ask("weigh", { ...path, move: expected(problem, path.moves) ?? null }, signal);
    return best && bestPlay({ best, tried });
  }

  /**
   * Asks until the solver finds a move that keeps the goal.
   * @param {Problem} problem
   * @param {string} aim
   * @param {Played[]} moves
   */
  async #solversMove(problem, aim, moves) {
    const desk = this.#desk;
    const { path, signal } = desk;
    const hint = async () => {
      this.#isClean = false;
      const best = await this.#bestMove(problem);
      if (best && desk.path.moves.length === path.moves.length) point([best.move]);
    };
    this.#offer({ Hint: hint });
    for (;;) {
      const played = await desk.nextMove(moves);
      desk.tell(aim, `Checking ${played.move}…`);
      const { best, tried } = await ask("weigh", { ...path, move: played.move }, signal);
      if (!best || !tried || keepsGoal(problem, path.moves, tried, best)) {
        desk.tell(aim, `${played.move} keeps the ${problem.goal}.`, "success");
        return played;
      }
      this.#isClean = false;
      const proof = `${played.move} ${tried.value === "draw" ? "only draws" : "loses"}: that is proven.`;
      const estimate = `Whilter finds no ${problem.goal} after ${played.move} (${tried.evaluation.words}).`;
      desk.tell("Try again", tried.evaluation.proven ? proof : estimate, "warning");
      await desk.pause();
    }
  }

  /**
   * @param {boolean} isReached Whether the goal is.
   * @param {string} cause
   * @param {Record<string, () => unknown>} actions
   */
  #end(isReached, cause, actions) {
    const { index, solved } = this.#progress;
    if (isReached && this.#isClean && !solved.includes(index)) solved.push(index);
    this.#save();
    const heading = this.#isClean ? "Solved" : "Solved, with help";
    this.#desk.tell(isReached ? heading : "Not solved", cause, isReached ? "success" : "warning");
    this.#offer(actions);
  }
}
