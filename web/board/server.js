/** Questions to the server. One that cannot be answered yet is asked again until it can. */

/** @import { Api } from "#shared/api.js" */

const RETRY_MILLISECONDS = 700;
const TOO_MANY_REQUESTS = 429;
/** The static site's answer to every question if its engine cannot start. */
export const UNAVAILABLE = 503;
const GONE = "The server does not answer. Start “whilter serve” again on this port, and the game goes on.";

/** The server's own words on what is wrong with a question. */
export class Refusal extends Error {
  /**
   * @param {string} cause
   * @param {number} [status]
   */
  constructor(cause, status) {
    super(cause);
    this.name = "Refusal";
    this.status = status;
  }
}

/** @typedef {(route: string, request: { body: string | Blob, signal?: AbortSignal }) => Promise<Response>} Transport */

/** @type {Transport} */
let send = (route, request) => fetch(`/api/${route}`, { method: "POST", ...request });

/** On the static site, until the opening book has arrived. @type {Promise<unknown> | undefined} */
export let bookToCome;

/**
 * @param {Transport} transport Takes the server's place, on the static site.
 * @param {Promise<unknown>} book Ends when it has the opening book.
 */
export function useTransport(transport, book) {
  send = transport;
  bookToCome = book.then(() => (bookToCome = undefined));
}

/** Ends when the server is back. @type {Promise<void> | undefined} */
let outage;
/** The questions that wait for an engine, each with the server's reason. @type {Map<object, string>} */
const queued = new Map();
/** @type {(() => void)[]} */
const watchers = [];

/** Why the server is keeping the page waiting, which no player should pay for. */
export function trouble() {
  return outage ? GONE : ([...queued.values()][0] ?? "");
}

/** @param {() => void} watcher Hears of each change of `trouble`. */
export function watchTrouble(watcher) {
  watchers.push(watcher);
}

const tellWatchers = () => watchers.forEach((watcher) => watcher());
const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));

/** Asks something easy, since the question that failed may take the server a long time. */
async function awaitReturn() {
  do await pause();
  while (!(await send("about", { body: "null" }).catch(() => undefined)));
  outage = undefined;
  tellWatchers();
}

/**
 * Gives the last line of an answer.
 * @template {keyof Api} Route
 * @param {Route} route
 * @param {Api[Route]["question"]} question A `Blob` is sent as it is, and anything else as JSON.
 * @param {AbortSignal} [signal] Hangs up, which stops a search.
 * @param {(answer: Api[Route]["answer"]) => void} [hear] Gets the newest line whenever some arrive.
 * @returns {Promise<Api[Route]["answer"]>}
 */
export async function ask(route, question, signal, hear) {
  const request = { signal, body: question instanceof Blob ? question : JSON.stringify(question) };
  const leaveQueue = () => queued.delete(request) && tellWatchers();
  try {
    for (;;) {
      const response = await send(route, request).catch(() => undefined);
      if (response && !response.ok) {
        const cause = (await response.text()).trim();
        if (response.status !== TOO_MANY_REQUESTS) throw new Refusal(cause, response.status);
        queued.set(request, `Waiting for an engine: ${cause}.`);
        tellWatchers();
        await pause();
        continue;
      }
      leaveQueue();
      const last = response && (await readLines(response, signal, hear));
      signal?.throwIfAborted();
      if (last) return last.answer;
      outage ??= awaitReturn();
      tellWatchers();
      await outage;
    }
  } finally {
    leaveQueue();
  }
}

/**
 * Gives the last line, or nothing if the connection breaks.
 * @template Answer
 * @param {Response} response
 * @param {AbortSignal} [signal]
 * @param {(answer: Answer) => void} [hear]
 * @returns {Promise<{ answer: Answer } | undefined>}
 */
async function readLines(response, signal, hear) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  let last;
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || signal?.aborted) return undefined;
    if (chunk.done) return last;
    unfinished += chunk.value;
    if (!chunk.value.includes("\n")) continue;
    const lines = unfinished.split("\n");
    unfinished = lines.pop() ?? "";
    const newest = lines.findLast(Boolean);
    if (!newest) continue;
    last = JSON.parse(newest);
    if ("refusal" in last) throw new Refusal(last.refusal);
    hear?.(last.answer);
  }
}

/** A run of questions in which each makes those before it pointless. */
export class Latest {
  #controller = new AbortController();

  /** Hangs up on the questions so far, and gives the signal for the next. */
  renew() {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}
