/** The worker of a `Runner`. It gets one job at a time. */

import { watch } from "./flag.js";
import { nodeModule } from "./host.js";
import { instantiate } from "./instance.js";

/**
 * @typedef {object} Order
 * @property {WebAssembly.Module} module
 * @property {string} name
 * @property {string | Blob} body
 * @property {import("./flag.js").FlagHandle[]} flags
 *
 * @typedef {{ line: string } | { last: string } | { failure: string }} Reply
 */

/** @type {MessagePort} */
const port = nodeModule?.("worker_threads").parentPort ?? globalThis;
const reply = (/** @type {Reply} */ message) => port.postMessage(message);

/** @type {import("./instance.js").Ask | undefined} */
let ask;

port.onmessage = async (/** @type {MessageEvent<Order>} */ { data: { module, name, body, flags } }) => {
  try {
    ask ??= await instantiate(module);
    const bytes = typeof body === "string" ? body : new Uint8Array(await body.arrayBuffer());
    reply({ last: ask(name, bytes, { hear: (line) => reply({ line }), flags: flags.map(watch) }) });
    // A worker makes too little garbage for its copy of a large file ever to be collected.
    if (typeof bytes !== "string") Reflect.get(bytes.buffer, "transfer")?.call(bytes.buffer, 0);
  } catch (error) {
    reply({ failure: error instanceof Error ? error.message : `${error}` });
  }
};
