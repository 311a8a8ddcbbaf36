/** What differs between a browser and Node. Node's modules are not imported, so that bundlers never look for them. */

/** @type {((name: string) => any) | undefined} */
export const nodeModule = /** @type {any} */ (globalThis).process?.getBuiltinModule;

/**
 * The bytes of a file of the package or of the site.
 * @param {URL} url
 * @param {RequestCache} [cache]
 */
export async function download(url, cache) {
  if (nodeModule && url.protocol === "file:") return new Blob([await nodeModule("fs/promises").readFile(url)]);
  const response = await fetch(url, { cache });
  if (!response.ok) throw new Error(`the host answers ${response.status}`);
  return response.blob();
}

/**
 * The large files come in gzip, since few hosts would compress them. Its checksum finds any damage.
 * @param {Blob} file
 */
export function unpack(file) {
  return new Response(file.stream().pipeThrough(new DecompressionStream("gzip"))).blob().catch(() => {
    throw new Error("the file is damaged");
  });
}

/** @param {Blob} file The engine, unpacked. */
export async function compile(file) {
  return WebAssembly.compile(await file.arrayBuffer());
}
