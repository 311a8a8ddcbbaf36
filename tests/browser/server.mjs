/** A running `whilter serve`. `WHILTER` names the program. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const WHILTER = process.env.WHILTER ?? "target/debug/whilter";

export class Server {
  url = "";
  /** @type {import("node:child_process").ChildProcess | undefined} */
  process;
  #tables = "";

  /**
   * Starts it, on the same port if it has run before.
   * @param {string[]} more Arguments.
   */
  async start(...more) {
    const port = this.url ? new URL(this.url).port : "0";
    // The small book and an empty folder of tables, so that no test depends on what a user has installed.
    this.#tables = mkdtempSync(join(tmpdir(), "whilter-"));
    const env = { ...process.env, WHILTER_TABLEBASES: this.#tables };
    const options = ["--hash=4", "--book=tests/data/version-1.book", ...more];
    const started = spawn(WHILTER, ["serve", "--port", port, ...options], { env, stdio: ["ignore", "pipe", "inherit"] });
    this.process = started;
    [this.url] = await once(createInterface(started.stdout), "line");
    return this;
  }

  async stop() {
    if (this.process?.kill()) await once(this.process, "exit");
    rmSync(this.#tables, { recursive: true, force: true });
  }
}
