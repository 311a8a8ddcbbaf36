/** What a game is called in the report. */

import { facts, tagOf } from "#shared/notation.js";

/** @import { Game } from "#shared/api.js" */

/** @param {Game} game */
export function players(game) {
  const named = (/** @type {string} */ color) => (tagOf(game, color) ? `${tagOf(game, color)} (${color})` : color);
  return `${named("Black")} – ${named("White")}`;
}

/** @param {Game} game */
export function occasion(game) {
  return facts(...["Event", "Site", "Date", "OpeningName", "Opening", "Result"].map((name) => tagOf(game, name)));
}
