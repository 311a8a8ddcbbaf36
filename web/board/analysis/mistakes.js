/** The button that makes problems of a reviewed game's mistakes. */

import { element } from "#shared/dom.js";
import { collection } from "../collection.js";
import { titleOf } from "../model/names.js";
import { say } from "../notices.js";
import { Latest, ask } from "../server.js";

const LABEL = "Practise the mistakes";
const searches = new Latest();
let isSearching = false;

export const mistakesButton = element("button", "plain", LABEL);
Object.assign(mistakesButton.dataset, { action: "practiseMistakes", once: "" });

/**
 * Opens the problems as a collection, and gives whether there are any. Asking again stops the search.
 * @param {import("#shared/api.js").Game} game
 */
export async function collectMistakes(game) {
  const signal = searches.renew();
  if (isSearching) return false;
  const showProgress = (/** @type {{ done: number }} */ { done }) => (mistakesButton.textContent = `Stop making problems (${Math.floor(100 * done)}%)`);
  isSearching = true;
  showProgress({ done: 0 });
  try {
    const { pdn } = await ask("mistakes", game, signal, showProgress);
    if (!pdn) {
      say("None of the mistakes had a single right answer, so there is no problem to set.");
      return false;
    }
    const file = new Blob([pdn]);
    const { id, games } = await ask("collect", file, signal);
    await collection.add({ id, games, file, name: `Mistakes in ${titleOf(game)}.pdn` });
    return true;
  } finally {
    isSearching = false;
    mistakesButton.textContent = LABEL;
  }
}
