/** The package's large files, each loaded once however many engines there are. */

import { compile, download, unpack } from "./host.js";

/**
 * A failure is not kept, so that the next call tries again.
 * @template T
 * @param {URL} url
 * @param {(file: Blob) => T | Promise<T>} use
 */
function loader(url, use) {
  /** @type {Promise<T> | undefined} */
  let loading;
  const fail = (/** @type {Error} */ cause) => {
    loading = undefined;
    throw new Error(`cannot load ${url}: ${cause.message}`, { cause });
  };
  return () => (loading ??= download(url).then(unpack).then(use).catch(fail));
}

// Bundlers know a file by exactly this form.
export const loadModule = loader(new URL("./engine.bin", import.meta.url), compile);
export const loadBook = loader(new URL("./book.bin", import.meta.url), (file) => file);
export const loadTables = loader(new URL("./tables.bin", import.meta.url), (file) => file);
