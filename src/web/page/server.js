/** Questions to the server. One that cannot be answered yet is asked again until it can. */

import { find } from "../../analysis/report/dom.js";

/**
 * @typedef {{ move: string, fen: string }} Move With the position after it.
 * @typedef {{ start: string, moves: string[] }} Path
 */

const RETRY_MILLISECONDS = 700;
const CHECK_MILLISECONDS = 1000;
const TOO_MANY_REQUESTS = 429;
const GONE = "The server does not answer. Start “whilter serve” again on this port, and the game goes on.";

/** The server's own words on what is wrong with a question. */
export class Refusal extends Error {}

/** Why each question that is waiting has to. @type {Map<object, string>} */
const delays = new Map();

/** Whether the server is keeping the page waiting, which no player should pay for. */
export function isDelayed() {
  return delays.size > 0;
}

let nextCheck = 0;

/** Asks something easy now and then, since only a question finds out that the server has gone. */
export async function checkServer() {
  if (performance.now() < nextCheck) return;
  nextCheck = Infinity;
  try {
    await ask("position", { start: "B:W32:B28" });
  } finally {
    nextCheck = performance.now() + CHECK_MILLISECONDS;
  }
}

function showDelays() {
  find("#trouble").hidden = !isDelayed();
  find("#trouble").textContent = [...delays.values()][0] ?? "";
}

/**
 * Gives the last line of an answer.
 * @param {string} route
 * @param {object} question A `Blob` is sent as it is, and anything else as JSON.
 * @param {AbortSignal} [signal] Hangs up, which stops a search.
 * @param {(answer: any) => void} [hear] Gets the newest line whenever some arrive.
 * @returns {Promise<any>}
 */
export async function ask(route, question, signal, hear) {
  const request = { method: "POST", signal, body: question instanceof Blob ? question : JSON.stringify(question) };
  const endDelay = () => delays.delete(request) && showDelays();
  try {
    for (;;) {
      const response = await fetch(`/api/${route}`, request).catch(() => undefined);
      if (response?.ok) {
        endDelay();
        const answer = await readLines(response, signal, hear);
        if (answer) return answer;
      }
      const cause = response && !response.ok ? (await response.text()).trim() : "";
      signal?.throwIfAborted();
      if (cause && response?.status !== TOO_MANY_REQUESTS) throw new Refusal(cause);
      delays.set(request, cause ? `Waiting for an engine: ${cause}.` : GONE);
      showDelays();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  } finally {
    endDelay();
  }
}

/**
 * Gives the last line, or nothing if the connection breaks.
 * @param {Response} response
 * @param {AbortSignal} [signal]
 * @param {(answer: any) => void} [hear]
 */
async function readLines(response, signal, hear) {
  const reader = response.body?.getReader();
  const decoder = new TextDecoder();
  let [unfinished, answer] = ["", undefined];
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || signal?.aborted) return undefined;
    if (chunk.done) return answer;
    const lines = (unfinished + decoder.decode(chunk.value, { stream: true })).split("\n");
    unfinished = lines.pop() ?? "";
    const newest = lines.at(-1);
    if (!newest) continue;
    answer = JSON.parse(newest);
    hear?.(answer);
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
