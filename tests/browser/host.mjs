/** A plain host for static files: no special headers, and not at the root. It stands in for `Server` on the site. */

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

export const SITE = "target/dist/site";
const PATH = "/some club/checkers/";
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".json": "application/json" };

export class Host {
  url = "";
  /** What it has sent, by name. Text counts at its size in gzip, as hosts send it. @type {Map<string, number>} */
  sent = new Map();
  /** May hold a file back, change it, or give nothing for a 404. @type {(name: string, file: Buffer) => Promise<Buffer | void> | Buffer | void} */
  tamper = (_, file) => file;
  /** Gives the file that is served under a name. */
  alias = (/** @type {string} */ name) => name;
  #server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? "", this.url).pathname);
    const name = path.slice(PATH.length) || "index.html";
    const stored = path.startsWith(PATH) && (await readFile(join(this.folder, this.alias(name))).catch(() => undefined));
    const file = stored && (await this.tamper(name, stored));
    if (!file) return void response.writeHead(path === "/favicon.ico" ? 204 : 404).end();
    const type = TYPES[extname(name)];
    this.sent.set(name, type && this.counts ? gzipSync(file).length : file.length);
    response.writeHead(200, { "content-type": type ?? "application/octet-stream" }).end(file);
  });

  constructor(folder = SITE, { counts = false } = {}) {
    this.folder = folder;
    this.counts = counts;
  }

  /** Starts it, on the same port if it has run before. */
  async start() {
    await once(this.#server.listen(this.url ? Number(new URL(this.url).port) : 0, "127.0.0.1"), "listening");
    const { port } = /** @type {import("node:net").AddressInfo} */ (this.#server.address());
    this.url = encodeURI(`http://127.0.0.1:${port}${PATH}`);
    return this;
  }

  async stop() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }
}
