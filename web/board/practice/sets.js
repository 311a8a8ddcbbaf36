/** Problems that need no file of the user's. Each set is opened as a collection. */

import { collection } from "../collection.js";
import { mistakesOf } from "../model/mistakes.js";
import { titleOf } from "../model/names.js";
import { rootOf } from "../model/study.js";
import { ask } from "../server.js";

/** Their results, by the names that Whilter reads as positions. */
const CLASSIC_ENDINGS = {
  "First Position": "0-1",
  "Payne's Draw": "1/2-1/2",
  "Second Position": "1-0",
  "Third Position": "1-0",
  "Fourth Position": "1-0",
  "Fifth Position": "1/2-1/2",
};

/**
 * @param {string} name
 * @param {string[]} problems In PDN.
 */
async function open(name, problems) {
  const file = new Blob([problems.join("\n")]);
  const { id, games } = await ask("collect", file);
  await collection.add({ id, games, file, name: `${name}.pdn` });
}

export async function openClassicEndings() {
  const problems = Object.entries(CLASSIC_ENDINGS).map(async ([name, result]) => {
    const { start } = await ask("read", { text: name });
    return `[Event "${name}"]\n[FEN "${start}"]\n${result}\n`;
  });
  await open("Classic endings", await Promise.all(problems));
}

/** @param {import("../model/study.js").Study} study Of a reviewed game. */
export function openMistakes(study) {
  return open(`Mistakes in ${titleOf(study.game)}`, mistakesOf(rootOf(study)));
}
