/** One instance of the WebAssembly module. `crates/wasm/src/exports.rs` is the other side. */

/**
 * @typedef {object} Listener
 * @property {(line: string) => void} [hear] Gets every line but the last.
 * @property {(() => boolean)[]} [flags] Whether to stop, and whether the opponent has played the expected move.
 *
 * @typedef {(name: string, body: string | Uint8Array, listener?: Listener) => string} Ask Gives the last line.
 */

const NAP_MILLISECONDS = 5;

/** Any worker may wait on shared memory of its own, even where it could not share it. */
function sleeper() {
  /** @type {Int32Array | undefined} */
  let cell;
  return () => {
    cell ??= new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);
    Atomics.wait(cell, 0, 0, NAP_MILLISECONDS);
  };
}

/**
 * An instance that has thrown is of no more use. A refusal is a line like any other.
 * @param {WebAssembly.Module} module
 * @returns {Promise<Ask>}
 */
export async function instantiate(module) {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  /** @type {Listener} */
  let listener = {};
  let last = "";
  const host = {
    now: () => performance.now(),
    random: Math.random,
    nap: sleeper(),
    is_raised: (/** @type {number} */ flag) => listener.flags?.[flag]?.() ?? false,
    hear(/** @type {number} */ start, /** @type {number} */ length, /** @type {number} */ isLast) {
      const line = decoder.decode(bytesAt(start, length));
      if (isLast) last = line;
      else listener.hear?.(line);
    },
  };
  const { exports } = await WebAssembly.instantiate(module, { host });
  const { memory, reserve, ask } = /** @type {{ memory: WebAssembly.Memory, reserve: (length: number) => number, ask: () => void }} */ (exports);
  /** An address arrives as a signed number. @type {(start: number, length: number) => Uint8Array} */
  const bytesAt = (start, length) => new Uint8Array(memory.buffer, start >>> 0, length);

  return (name, body, given = {}) => {
    [listener, last] = [given, ""];
    const head = encoder.encode(`${name}\n`);
    const rest = typeof body === "string" ? encoder.encode(body) : body;
    const start = reserve(head.length + rest.length);
    if (!start) throw new Error("there is not enough memory");
    bytesAt(start, head.length).set(head);
    bytesAt(start + head.length, rest.length).set(rest);
    try {
      ask();
    } catch (cause) {
      // A panic says why before it traps. Only a lack of memory traps in silence.
      const trap = cause instanceof WebAssembly.RuntimeError ? "there is not enough memory" : `${cause}`;
      throw new Error(last ? JSON.parse(last).refusal : trap, { cause });
    }
    return last;
  };
}

/**
 * The answer that a line holds. A refusal is thrown.
 * @param {string} line
 */
export function answerIn(line) {
  const { answer, refusal } = JSON.parse(line);
  if (refusal !== undefined) throw new Error(refusal);
  return answer;
}
