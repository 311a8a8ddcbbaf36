/** An instance of the module in a worker, which answers questions in turn and is replaced if it fails. */

import { Flag } from "./flag.js";
import { nodeModule } from "./host.js";

/**
 * @import { Order, Reply } from "./worker.js"
 *
 * @typedef {object} Terms
 * @property {(line: string) => void} [hear] Gets every line but the last.
 * @property {AbortSignal} [signal] Stops the work, and rejects at once.
 * @property {boolean} [isSearch] Whether it can be stopped once it has begun.
 * @property {boolean} [ponders] Whether it waits for a ponder hit.
 *
 * @typedef {object} Work
 * @property {string} name
 * @property {string | Blob} body
 * @property {Flag} stop
 * @property {Flag} hit
 * @property {(last: string) => void} resolve
 * @property {(error: unknown) => void} reject
 *
 * @typedef {Terms & Work} Job
 * @typedef {Worker & { ref?: () => void, unref?: () => void }} Thread
 */

/** A worker that has not stopped by then cannot see its flag, and is replaced. */
const GRACE_MILLISECONDS = 5000;

/**
 * @param {(reply: Reply) => void} hear
 * @returns {Thread}
 */
function spawn(hear) {
  if (nodeModule) {
    const here = import.meta.url;
    // The program's own flags, such as --input-type, may not suit a worker.
    const worker = new (nodeModule("worker_threads").Worker)(new URL("./worker.js", here), { execArgv: [] });
    return worker.on("message", hear).on("error", (/** @type {Error} */ error) => hear({ failure: error.message }));
  }
  // Bundlers know a worker by exactly this form.
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = (event) => hear({ failure: event.message || "its worker could not be loaded" });
  return worker;
}

export class Runner {
  /** What a new worker is asked first, by name. @type {Map<string, string | Blob>} */
  setup = new Map();
  #module;
  /** @type {Thread | undefined} */
  #worker;
  /** @type {Job | undefined} */
  #running;
  /** @type {Job[]} */
  #waiting = [];
  /** The part of `setup` that the worker has yet to get. @type {[string, string | Blob][]} */
  #lacking = [];
  #isBusy = false;
  #isClosed = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #deadline;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
  }

  /** Whether a new job would start as soon as an abandoned one has stopped. */
  get isFree() {
    return this.#jobs().every((job) => job.signal?.aborted);
  }

  /**
   * Has the worker, and any that replaces it, answer this before its next job.
   * @param {string} name
   * @param {string | Blob} body
   */
  prepare(name, body) {
    this.setup.set(name, body);
    this.#lacking.push([name, body]);
  }

  /**
   * Gives the last line of the answer.
   * @param {string} name
   * @param {string | Blob} body
   * @param {Terms} terms
   * @returns {Promise<string>}
   */
  run(name, body, terms = {}) {
    const done = new AbortController();
    /** @type {Promise<string>} */
    const last = new Promise((resolve, reject) => {
      if (this.#isClosed) throw new Error("the engine is closed");
      const { signal } = terms;
      signal?.throwIfAborted();
      const job = { ...terms, name, body, stop: new Flag(), hit: new Flag(), resolve, reject };
      signal?.addEventListener("abort", () => this.#abandon(job, signal.reason), { signal: done.signal });
      this.#waiting.push(job);
      this.#advance();
    });
    return last.finally(() => done.abort());
  }

  /** Ends every search that has been asked for, each with its answer so far. */
  stop() {
    this.#jobs().forEach((job) => this.#stop(job));
  }

  ponderHit() {
    this.#jobs().forEach((job) => job.ponders && job.hit.raise());
  }

  async close() {
    this.#isClosed = true;
    const error = new Error("the engine is closed");
    this.#waiting.splice(0).forEach((job) => job.reject(error));
    await this.#discardWorker(error);
  }

  #jobs() {
    return this.#running ? [this.#running, ...this.#waiting] : this.#waiting;
  }

  /** @param {Job} job */
  #stop(job) {
    job.stop.raise();
    if (job !== this.#running || !job.isSearch) return;
    const cause = "the search did not stop: the page's Content-Security-Policy may lack connect-src blob:";
    this.#deadline ??= setTimeout(() => this.#discardWorker(new Error(cause)), GRACE_MILLISECONDS);
  }

  /**
   * @param {Job} job
   * @param {unknown} reason
   */
  #abandon(job, reason) {
    this.#waiting = this.#waiting.filter((other) => other !== job);
    job.hear = undefined;
    job.reject(reason);
    this.#stop(job);
  }

  #advance() {
    if (this.#isBusy) return;
    // An idle worker does not keep Node running.
    if (this.#waiting.length === 0) return this.#worker?.unref?.();
    if (!this.#worker) {
      const worker = spawn((reply) => worker === this.#worker && this.#receive(reply));
      [this.#worker, this.#lacking] = [worker, [...this.setup]];
    }
    const preparation = this.#lacking.shift();
    const job = (this.#running = preparation ? undefined : this.#waiting.shift());
    const [name = "", body = ""] = preparation ?? [job?.name, job?.body];
    const flags = job?.isSearch ? [job.stop.share(), Boolean(job.ponders) && job.hit.share()] : [];
    this.#isBusy = true;
    this.#worker.ref?.();
    this.#worker.postMessage(/** @satisfies {Order} */ ({ module: this.#module, name, body, flags }));
  }

  /** @param {Reply} reply */
  #receive(reply) {
    const job = this.#running;
    if ("failure" in reply) return void this.#discardWorker(new Error(`the engine failed: ${reply.failure}`));
    if ("last" in reply) {
      job?.resolve(reply.last);
      return this.#finish();
    }
    try {
      job?.hear?.(reply.line);
    } catch (error) {
      if (job) this.#abandon(job, error);
    }
  }

  /** @param {Error} error For the job in hand, or else for the one that the worker was being prepared for. */
  #discardWorker(error) {
    const ended = this.#worker?.terminate();
    this.#worker = undefined;
    (this.#running ?? this.#waiting.shift())?.reject(error);
    this.#finish();
    return ended;
  }

  #finish() {
    clearTimeout(this.#deadline);
    [this.#running?.stop, this.#running?.hit].forEach((flag) => flag?.raise());
    [this.#running, this.#deadline, this.#isBusy] = [undefined, undefined, false];
    this.#advance();
  }
}
