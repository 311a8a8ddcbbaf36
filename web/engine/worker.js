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

/**
 * A worker makes too little garbage for its copy of a large file ever to be collected, so the copy is sent to nobody.
 * @param {ArrayBuffer} buffer
 */
function free(buffer) {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(null, [buffer]);
  port2.close();
}

/** @type {import("./instance.js").Ask | undefined} */
let ask;

port.onmessage = async (/** @type {MessageEvent<Order>} */ { data: { module, name, body, flags } }) => {
  try {
    ask ??= await instantiate(module);
    const bytes = typeof body === "string" ? body : new Uint8Array(await body.arrayBuffer());
    reply({ last: ask(name, bytes, { hear: (line) => reply({ line }), flags: flags.map(watch) }) });
    if (typeof bytes !== "string") free(bytes.buffer);
  } catch (error) {
    reply({ failure: error instanceof Error ? error.message : `${error}` });
  }
};
