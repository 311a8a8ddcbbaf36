/** An engine in a worker of its own. */

import { loadBook, loadModule, loadTables } from "./files.js";
import { Game, setupOf, toJson } from "./game.js";
import { answerIn } from "./instance.js";
import { Runner } from "./runner.js";

/**
 * @import { PositionLike } from "./game.js"
 * @import { Analysis, Api, Limits, Review } from "./types.js"
 *
 * @typedef {Record<string, string | number | boolean>} Options The protocol's, such as `{ Hash: 32, Skill: 10 }`.
 */

/**
 * @template Progress
 * @typedef {object} Watching
 * @property {(progress: Progress) => void} [onProgress] Hears of the work as it goes.
 * @property {AbortSignal} [signal] Stops the work, and rejects with the signal's reason.
 */

/** Calls take their turns, so none need wait for the one before. */
export class Engine {
  #runner;
  /** Every option that has been set, with its name in lower case. @type {Record<string, string>} */
  #options = {};
  /** Ends when every call so far has joined the runner's queue. @type {Promise<unknown>} */
  #queued = Promise.resolve();

  /**
   * @private
   * @param {WebAssembly.Module} module
   */
  constructor(module) {
    if (!module) throw new TypeError("an Engine is made by `await Engine.create()`");
    this.#runner = new Runner(module);
  }

  /**
   * Starts an engine. With `OwnBook: false` the book is not loaded, nor the tables with `TablebasePieces: 0`.
   * @param {Options} options
   */
  static async create(options = {}) {
    const engine = new Engine(await loadModule());
    await engine.configure(options).catch(async (error) => {
      await engine.close();
      throw error;
    });
    return engine;
  }

  /**
   * Sets all of these options, or throws and sets none.
   * @param {Options} options
   */
  async configure(options) {
    const changes = Object.entries(options).map(([name, value]) => /** @type {const} */ ([name, `${value}`]));
    const named = Object.fromEntries(changes.map(([name, value]) => [name.toLowerCase(), value]));
    const { ownbook, tablebasepieces } = { ...this.#options, ...named };
    await this.#ask("configure", Object.fromEntries(changes), {}, { book: ownbook !== "false", tables: tablebasepieces !== "0" });
    this.#runner.setup.set("configure", toJson(Object.assign(this.#options, named)));
  }

  /** Forgets what earlier searches found. After it, a search to a depth or a node count always gives the same. */
  async newGame() {
    await this.#ask("newGame", null, {});
  }

  /**
   * The best moves of a position, with their scores. With no limit it takes a second.
   * @param {PositionLike} position
   * @param {Limits & Watching<Analysis>} request
   * @returns {Promise<Analysis>}
   */
  async analyse(position, { signal, onProgress, ...limits } = {}) {
    return this.#ask("analyse", [setupOf(position), limits], { signal, onProgress });
  }

  /**
   * Like `analyse`, but for a move to play, which is `best`. The book may give it.
   * @param {PositionLike} position
   * @param {Limits & Watching<Analysis>} request
   * @returns {Promise<Analysis>}
   */
  async play(position, { signal, onProgress, ...limits } = {}) {
    return this.#ask("play", [setupOf(position), limits], { signal, onProgress });
  }

  /**
   * Judges each move of a game. Its progress is the share that is done.
   * @param {string | Game | { pdn: string }} game PDN, a list of moves, a `Game` or a game of `readPdn`.
   * @param {Pick<Limits, "depth" | "nodes" | "movetime"> & Watching<number>} request The limits are for each move.
   * @returns {Promise<Review>}
   */
  async review(game, { signal, onProgress, ...limits } = {}) {
    const text = game instanceof Game ? game.toPdn() : typeof game === "string" ? game : game?.pdn;
    if (typeof text !== "string") throw new TypeError("a game is a text, a Game or a game of readPdn");
    return this.#ask("review", [text, limits], { signal, onProgress }, { book: true });
  }

  /** Ends every search that has been asked for. Each gives the best that it has found. */
  stop() {
    this.#queued = this.#queued.then(() => this.#runner.stop());
  }

  /** Ends the worker and frees its memory. Calls that have not been answered are rejected. */
  close() {
    return this.#runner.close();
  }

  /**
   * @template {keyof Api} Name
   * @param {Name} name
   * @param {Api[Name]["question"]} question
   * @param {Watching<any>} watching
   * @param {{ book?: boolean, tables?: boolean }} needs
   * @returns {Promise<Api[Name]["answer"]>}
   */
  async #ask(name, question, { signal, onProgress }, needs = {}) {
    const body = toJson(question);
    const hear = onProgress && ((/** @type {string} */ line) => onProgress(answerIn(line)));
    const queued = this.#queued.then(async () => {
      await Promise.all([needs.book && this.#supply("book", loadBook), needs.tables && this.#supply("tables", loadTables)]);
      return { last: this.#runner.run(name, body, { signal, hear, isSearch: Array.isArray(question) }) };
    });
    this.#queued = queued.catch(() => {});
    return answerIn(await (await queued).last);
  }

  /**
   * @param {string} name
   * @param {() => Promise<Blob>} load
   */
  async #supply(name, load) {
    if (!this.#runner.setup.has(name)) this.#runner.prepare(name, await load());
  }
}
