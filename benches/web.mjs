/**
 * The npm package's time beside the program's with AVX2, in Node and in a browser.
 *
 *     tools/release/web.sh && npm install --prefix tests/browser && WHILTER=target/release/whilter node benches/web.mjs [DEPTH] [ROUNDS]
 *
 * Each does the searches of `whilter bench`. They take turns, and the best round of each counts.
 */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BROWSER, launchBrowser } from "../tests/browser/driver.mjs";
import { Host } from "../tests/browser/host.mjs";
import { project, whilter } from "../tests/browser/installed.mjs";
import { WHILTER } from "../tests/browser/server.mjs";

const [depth = 24, rounds = 3] = process.argv.slice(2).map(Number);
const positions = readFileSync("src/cli/bench.txt", "utf8").trim().split("\n");

/** It runs in the browser too, so it uses nothing from outside. @param {{ positions: string[], depth: number }} task */
async function bench({ positions, depth }) {
  const { Engine } = /** @type {typeof whilter} */ (Reflect.get(globalThis, "whilter"));
  const engine = await Engine.create({ OwnBook: false, TablebasePieces: 0 });
  // The program too claims its transposition table's memory before it starts its clock.
  await engine.analyse(positions[0] ?? "", { nodes: 1_000_000 });
  const start = performance.now();
  let nodes = 0;
  for (const position of positions) {
    await engine.newGame();
    nodes += (await engine.analyse(position, { depth })).nodes;
  }
  const seconds = (performance.now() - start) / 1000;
  await engine.close();
  return { nodes, seconds };
}

Object.assign(globalThis, { whilter });
writeFileSync(join(project, "index.html"), '<script type="module">import * as all from "./node_modules/whilter/index.js"; window.whilter = all;</script>');
const [host, browser] = [await new Host(project).start(), await launchBrowser()];
const page = await browser.newPage();
await page.goto(host.url);

const env = { ...process.env, ...(process.arch === "x64" && { WHILTER_SIMD: "avx2" }) };
const runners = {
  native: () => JSON.parse(execFileSync(WHILTER, ["bench", "--json", `--depth=${depth}`], { env, encoding: "utf8" })),
  node: () => bench({ positions, depth }),
  [BROWSER]: () => page.evaluate(bench, { positions, depth }),
};
/** @type {Record<string, number>} */
const best = {};
const counts = new Set();
try {
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(runners)) {
      const { nodes, seconds } = await run();
      counts.add(nodes);
      best[name] = Math.min(seconds, best[name] ?? Infinity);
    }
  }
} finally {
  await Promise.all([browser.close(), host.stop()]);
}
for (const [name, seconds] of Object.entries(best)) console.log(`${name}: ${seconds.toFixed(2)} s, ${(seconds / (best.native ?? NaN)).toFixed(2)} times native`);
assert.equal(counts.size, 1, `the node counts differ: ${[...counts]}`);
console.log(`${[...counts]} nodes in each`);
