/**
 * A flag that a worker can read in the midst of a search, when no message would reach it.
 *
 * Shared memory needs headers that a static host may not send. Without it the flag is a blob's URL,
 * which the page revokes to raise it, and which the worker tries to load.
 */

/** @typedef {Int32Array | string | boolean} FlagHandle What is sent to the worker. A boolean never changes. */

/** How often a worker looks. A look at a URL takes half a millisecond or more, in which it does not search. */
const LOOK_MILLISECONDS = 50;

const newUrl = () => URL.createObjectURL(new Blob());

export class Flag {
  /** @type {FlagHandle} */
  #handle = false;

  share() {
    const hasSharedMemory = "SharedArrayBuffer" in globalThis && globalThis.crossOriginIsolated !== false;
    return (this.#handle ||= hasSharedMemory ? new Int32Array(new SharedArrayBuffer(4)) : newUrl());
  }

  /** This also frees it. */
  raise() {
    if (typeof this.#handle === "string") URL.revokeObjectURL(this.#handle);
    if (typeof this.#handle === "object") Atomics.store(this.#handle, 0, 1);
    this.#handle = true;
  }
}

/** @param {string} url */
function loads(url) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

/** Whether URLs load at all. If a page's policy forbids it, a failure means nothing. @type {boolean | undefined} */
let canLoad;

/**
 * Gives the worker's test of a flag, which is cheap to call often.
 * @param {FlagHandle} handle
 * @returns {() => boolean}
 */
export function watch(handle) {
  if (typeof handle === "boolean") return () => handle;
  if (typeof handle === "object") return () => Atomics.load(handle, 0) !== 0;
  let [isRaised, lastLook] = [false, performance.now()];
  return () => {
    if (isRaised || canLoad === false || performance.now() < lastLook + LOOK_MILLISECONDS) return isRaised;
    isRaised = !loads(handle) && (canLoad ??= loads(newUrl()));
    lastLook = performance.now();
    return isRaised;
  };
}
