/** Playing through the open collection's problems, against the best defence. */

import { element, find, findAs } from "#shared/dom.js";
import { counted } from "#shared/notation.js";
import { collection } from "../collection.js";
import { bestPlay, briefing, captionOf, expected, isSolved, judge, pose, wordsFor } from "../model/problem.js";
import { sentence } from "../notices.js";
import { Refusal, ask } from "../server.js";
import { point } from "../stage.js";

/**
 * @import { Played, Selection } from "#shared/api.js"
 * @import { Problem, Ruling } from "../model/problem.js"
 * @import { Desk } from "./desk.js"
 *
 * @typedef {object} Attempt How far the solver has got with the problem on show.
 * @property {string} start
 * @property {Played[]} moves
 * @property {boolean} isClean Whether there has been no slip and no hint.
 * @property {Ruling} [last] On the solver's last move.
 */

/** @type {Omit<Selection, "problems" | "skip" | "count">} */
const UNFILTERED = { words: "", result: null, reaching: null, eitherColour: false, unique: false, order: "number" };
const MOST_FAULTS = 100;

export class Solving {
  /** For each collection: the problem on show, and those that were solved with no slip or hint. */
  kept = /** @type {Record<string, { index: number, solved: number[], attempt?: Attempt }>} */ ({});
  #total = 0;
  #jump = findAs(HTMLInputElement, "#jump input");
  #desk;
  #save;

  /**
   * @param {Desk} desk
   * @param {import("./practice.js").Save} save
   */
  constructor(desk, save) {
    this.#desk = desk;
    this.#save = save;
    this.#jump.addEventListener("change", () => this.#goTo(Math.min(Math.max(Math.round(this.#jump.valueAsNumber) || 1, 1), this.#total) - 1));
  }

  get #progress() {
    return (this.kept[collection.open?.id ?? ""] ??= { index: 0, solved: [] });
  }

  /** @param {Solving["kept"]} theirs Another tab's, which is newer. */
  takeIn(theirs) {
    for (const [id, progress] of Object.entries(theirs)) {
      const ours = id === collection.open?.id && this.kept[id];
      this.kept[id] = ours ? Object.assign(ours, { solved: progress.solved }) : progress;
    }
  }

  async resume() {
    const desk = this.#desk;
    desk.stop();
    const { signal } = desk;
    const list = (/** @type {Pick<Selection, "problems" | "skip" | "count">} */ part) =>
      collection.ask((open) => ask("games", { collection: open, selection: { ...UNFILTERED, ...part } }, signal));
    const { total, rows } = await list({ problems: true, skip: this.#progress.index, count: 1 });
    // The games that cannot be read head the whole list.
    const unread = (await list({ problems: false, skip: 0, count: MOST_FAULTS })).rows.flatMap(({ fault }) => fault ?? []);
    find("#unread").hidden = unread.length === 0;
    find("#unread summary").textContent = `${unread.length === MOST_FAULTS ? "At least " : ""}${counted(unread.length, "game")} of the file cannot be read`;
    find("#unread ul").replaceChildren(...unread.map((fault) => element("li", "", sentence(fault))));
    find("#jump").hidden = total === 0;
    this.#total = total;
    if (rows[0]) return this.#set(rows[0].number);
    if (total > 0) return this.#goTo(0);
    desk.offer("", {});
    desk.tell("No problems", `No game of ${collection.open?.name} starts from a set-up position.`, "warning");
  }

  /**
   * @param {number} index
   * @returns {Promise<void>}
   */
  #goTo(index) {
    Object.assign(this.#progress, { index: (index + this.#total) % this.#total, attempt: undefined });
    this.#save();
    return this.resume();
  }

  /** @param {number} number The game's, in the collection. */
  async #set(number) {
    const desk = this.#desk;
    const { signal } = desk;
    desk.tell("Setting the problem…", "");
    this.#offer({});
    const posed = await collection.ask((open) => ask("problem", { collection: open, number }, signal)).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      desk.tell("This problem cannot be set", `${sentence(error.message)}.`, "warning");
    });
    if (!posed) return;
    const { start, title } = posed;
    const { best } = await ask("weigh", { start, moves: [], move: null }, signal);
    if (!best) return desk.tell("No problem here", "The side to move has no move.", "warning");
    const problem = pose(posed, best);
    const progress = this.#progress;
    const attempt = (progress.attempt = progress.attempt?.start === start ? progress.attempt : { start, moves: [], isClean: true });
    desk.setUp(start, problem.solver, captionOf(title));
    desk.play(attempt.moves);
    desk.tell(aimOf(problem), briefing(problem, posed));
    await this.#playOut(problem, attempt, () => isSolved(problem, desk.path.moves, attempt.last));
  }

  /** @param {Record<string, () => unknown>} actions */
  #offer(actions) {
    const { index, solved } = this.#progress;
    const go = (/** @type {number} */ by) => () => this.#goTo(index + by);
    Object.assign(this.#jump, { value: `${index + 1}`, max: `${this.#total}` });
    this.#desk.offer(`of ${this.#total} · ${solved.length} solved`, { Previous: go(-1), Again: go(0), ...actions, "Next problem": go(1) });
  }

  /**
   * @param {Problem} problem
   * @param {Attempt} attempt
   * @param {() => boolean} isDone
   * @returns {Promise<void>}
   */
  async #playOut(problem, attempt, isDone) {
    const desk = this.#desk;
    const { solver, goal } = problem;
    for (;;) {
      const { moves, outcome, result } = await desk.facts();
      const isDrawn = result === "1/2-1/2";
      // The side that is to move at the end has lost, unless it is a draw.
      if (outcome) return this.#end(attempt, isDrawn ? goal === "draw" : desk.turn !== solver, `${outcome}.`, {});
      if (isDone()) {
        const cause = { proof: `${solver} has kept the ${goal}.`, file: "That is the file's solution.", estimate: `${solver} seems to have kept the ${goal}.` };
        return this.#end(attempt, true, cause[attempt.last?.ground ?? "estimate"], { "Play it out": () => this.#playOut(problem, attempt, () => false) });
      }
      if (desk.turn !== solver) this.#offer({});
      const played = desk.turn === solver ? await this.#solversMove(problem, attempt, moves) : (await Promise.all([this.#bestMove(problem), desk.pause()]))[0];
      if (!played) return;
      attempt.moves.push({ move: played.move, fen: played.fen });
      this.#save();
      desk.play([played]);
    }
  }

  /** @param {Problem} problem */
  async #bestMove(problem) {
    const { path, signal } = this.#desk;
    const { best, tried } = await ask("weigh", { ...path, move: expected(problem, path.moves)[0] ?? null }, signal);
    return best && bestPlay({ best, tried });
  }

  /**
   * Asks until the solver finds a move that may keep the goal. It gives nothing if none can.
   * @param {Problem} problem
   * @param {Attempt} attempt
   * @param {Played[]} moves
   */
  async #solversMove(problem, attempt, moves) {
    const desk = this.#desk;
    const { path, signal } = desk;
    const slip = () => {
      attempt.isClean = false;
      this.#save();
    };
    const hint = async () => {
      slip();
      const best = await this.#bestMove(problem);
      if (best && desk.path.moves.length === path.moves.length) point([best.move]);
    };
    this.#offer({ Hint: hint });
    for (let doubted = ""; ; await desk.pause()) {
      const played = await desk.nextMove(moves);
      desk.tell(aimOf(problem), `Checking ${played.move}…`);
      const { best, tried } = await ask("weigh", { ...path, move: played.move }, signal);
      if (!best || !tried) throw new Error("the search was cut short");
      const ruling = judge(problem, path.moves, tried, best);
      const words = wordsFor(ruling, problem.goal, tried);
      if (ruling.outcome === "gone") return this.#end(attempt, false, words, {});
      if (ruling.outcome === "fails") {
        slip();
        desk.tell("Try again", words, "warning");
      } else if (ruling.outcome === "unsure" && expected(problem, path.moves).length > 0 && doubted !== played.move) {
        doubted = played.move;
        desk.tell(aimOf(problem), `${words} The file has another move. Play yours again to go on with it.`);
      } else {
        attempt.last = ruling;
        desk.tell(aimOf(problem), words, ruling.outcome === "keeps" ? "success" : "");
        return played;
      }
    }
  }

  /**
   * @param {Attempt} attempt
   * @param {boolean} isReached Whether the goal is.
   * @param {string} cause
   * @param {Record<string, () => unknown>} actions
   * @returns {undefined}
   */
  #end({ isClean }, isReached, cause, actions) {
    this.#save(() => {
      const { index, solved } = this.#progress;
      if (isReached && isClean && !solved.includes(index)) solved.push(index);
    });
    const heading = isClean ? "Solved" : "Solved, with help";
    this.#desk.tell(isReached ? heading : "Not solved", cause, isReached ? "success" : "warning");
    this.#offer(actions);
  }
}

/** @param {Problem} problem */
const aimOf = ({ solver, goal }) => `${solver} to ${goal}`;
