/** Answers the board's questions as its server does, from workers. */

import { UNAVAILABLE } from "../board/server.js";
import { answerIn } from "../engine/instance.js";
import { Runner } from "../engine/runner.js";

/** Each search has a worker of its own, so these two bound the page's memory. */
const MOST_SEARCHES = 2;
const HASH_MEBIBYTES = 16;
/** The status that `server.js` knows each kind of refusal by. @type {Record<string, number>} */
const STATUSES = { bad: 400, conflict: 409, gone: 410, busy: 429, failed: 500, unavailable: UNAVAILABLE };

export const refuse = (/** @type {string} */ kind, /** @type {string} */ cause) => new Response(cause, { status: STATUSES[kind] });

export class Workers {
  #module;
  /** It keeps the collections, and never waits for a search. */
  #quick;
  /** Each with the question that it was last asked. @type {Map<Runner, string>} */
  #searchers = new Map();
  /** The names of the questions that search. @type {string[] | undefined} */
  #searches;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
    this.#quick = new Runner(module);
    this.#quick.prepare("board", `${HASH_MEBIBYTES}`);
  }

  /**
   * Hands the book or the tables to every worker. A search that is running ends without them.
   * @param {string} name
   * @param {Blob} file
   */
  supply(name, file) {
    for (const runner of [this.#quick, ...this.#searchers.keys()]) runner.prepare(name, file);
  }

  /**
   * @param {string} name
   * @param {{ body: string | Blob, signal?: AbortSignal }} request
   * @returns {Promise<Response>}
   */
  async answer(name, { body, signal }) {
    try {
      this.#searches ??= answerIn(await this.#quick.run("board/about", "null")).searches;
      if (!this.#searches?.includes(name)) return whole(await this.#quick.run(`board/${name}`, body, { signal }));
      const runner = this.#searcherFor(name);
      if (!runner) return refuse("busy", `${MOST_SEARCHES} searches are running already, which is the limit`);
      return await streamed((hear) => runner.run(`board/${name}`, body, { signal, hear, isSearch: true }));
    } catch (error) {
      signal?.throwIfAborted();
      return refuse(this.#searches ? "failed" : "unavailable", /** @type {Error} */ (error).message);
    }
  }

  /**
   * One that last had the same question has the most use of its transposition table.
   * @param {string} name
   */
  #searcherFor(name) {
    const free = [...this.#searchers.keys()].filter((runner) => runner.isFree);
    let runner = free.find((each) => this.#searchers.get(each) === name) ?? free[0];
    if (!runner && this.#searchers.size < MOST_SEARCHES) {
      runner = new Runner(this.#module);
      runner.setup = new Map(this.#quick.setup);
    }
    if (runner) this.#searchers.set(runner, name);
    return runner;
  }
}

/** @param {string} line The only one of an answer. */
function whole(line) {
  if (!line.startsWith('{"refusal"')) return new Response(`${line}\n`);
  const { kind, refusal } = JSON.parse(line);
  return refuse(kind, refusal);
}

/**
 * Responds as soon as there is a line.
 * @param {(hear: (line: string) => void) => Promise<string>} run
 * @returns {Promise<Response>}
 */
function streamed(run) {
  return new Promise((resolve, reject) => {
    /** @type {ReadableStreamDefaultController<Uint8Array> | undefined} */
    let stream;
    const hear = (/** @type {string} */ line) => {
      if (!stream) resolve(new Response(new ReadableStream({ start: (controller) => void (stream = controller) })));
      stream?.enqueue(new TextEncoder().encode(`${line}\n`));
    };
    const end = (/** @type {string} */ last) => {
      if (!stream) return resolve(whole(last));
      hear(last);
      stream.close();
    };
    run(hear).then(end, (error) => (stream ? end(JSON.stringify({ refusal: error.message })) : reject(error)));
  });
}
