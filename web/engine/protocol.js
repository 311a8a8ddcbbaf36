/** The engine's text protocol, for code that drives Stockfish that way. */

import { loadBook, loadModule, loadTables } from "./files.js";
import { answerIn } from "./instance.js";
import { Runner } from "./runner.js";

/** An engine in a worker of its own, which takes and gives lines of text. */
export class Protocol {
  #runner;
  #onLine;
  /** For each line that has not been answered yet, whether it starts a search. @type {boolean[]} */
  #unanswered = [];
  /** How many `isready` have come behind a search, and are answered here. */
  #owed = 0;

  /**
   * @private
   * @param {Runner} runner
   * @param {(line: string) => void} onLine
   */
  constructor(runner, onLine) {
    this.#runner = runner;
    this.#onLine = onLine;
  }

  /** @param {(line: string) => void} onLine Gets each line that the engine writes. */
  static async create(onLine) {
    if (typeof onLine !== "function") throw new TypeError("Protocol.create takes a function, which gets the engine's lines");
    const [module, book, tables] = await Promise.all([loadModule(), loadBook(), loadTables()]);
    const runner = new Runner(module);
    runner.prepare("book", book);
    runner.prepare("tables", tables);
    // An empty line starts the engine, so that the first search is not charged for that.
    answerIn(await runner.run("protocol", ""));
    return new Protocol(runner, onLine);
  }

  /**
   * Sends one or more lines. Those that concern a running search act at once, and the rest take their turns.
   * @param {string} lines
   */
  send(lines) {
    for (const line of lines.split("\n")) {
      const [command, ...words] = line.trim().toLowerCase().split(/\s+/);
      if (command === "stop") this.#runner.stop();
      else if (command === "ponderhit") this.#runner.ponderHit();
      else if (command === "quit") void this.close();
      else if (command === "isready" && this.#unanswered.includes(true)) this.#owed++;
      else this.#run(line, command === "go" || command === "perft", words.includes("ponder"));
      this.#answerIfSearching();
    }
  }

  /** Ends the worker and frees its memory. */
  close() {
    this.#onLine = () => {};
    return this.#runner.close();
  }

  /**
   * @param {string} line
   * @param {boolean} isSearch
   * @param {boolean} ponders
   */
  #run(line, isSearch, ponders) {
    const hear = (/** @type {string} */ reply) => this.#write(answerIn(reply).slice(0, -1));
    this.#unanswered.push(isSearch);
    void this.#runner
      .run("protocol", line, { hear, isSearch, ponders })
      .then(answerIn)
      .catch((error) => this.#write(`info string error: ${error.message}`))
      .then(() => (this.#unanswered.shift(), this.#answerIfSearching()));
  }

  /** An `isready` waits for the lines before it, but never for a search. */
  #answerIfSearching() {
    if (this.#unanswered[0] === false) return;
    for (; this.#owed > 0; this.#owed--) this.#write("readyok");
  }

  /**
   * Never from within `send`, and so that what the listener throws does not stop the search.
   * @param {string} text
   */
  #write(text) {
    for (const line of text.split("\n")) queueMicrotask(() => this.#onLine(line));
  }
}
