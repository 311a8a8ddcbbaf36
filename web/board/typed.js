/** A position that the user has typed, in any form that Whilter reads. */

import { pathTo, readTree, stepsFrom } from "#shared/tree.js";
import { ask } from "./server.js";

/**
 * Its FEN, and the moves that lead to it, which count toward the draw rules.
 * @param {string} text
 * @param {AbortSignal} signal
 */
export async function readTyped(text, signal) {
  const root = readTree(await ask("read", { text }, signal));
  const last = stepsFrom(root).at(-1) ?? root;
  return { fen: last.fen, path: pathTo(last) };
}
