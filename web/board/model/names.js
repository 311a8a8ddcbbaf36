/** Names for games, and for the files that are downloaded. */

import { START, tagOf } from "#shared/notation.js";

/** @import { Game } from "#shared/api.js" */

const LONGEST_STEM = 80;

/**
 * @param {string} words
 * @param {string} fallback
 */
function pdnName(words, fallback) {
  const stem = words.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? fallback;
  return `${[...stem].slice(0, LONGEST_STEM).join("")}.pdn`;
}

/**
 * Such as `Tinsley – Chinook`, or else its event, or how it begins.
 * @param {Game} game
 */
export function titleOf(game) {
  const [black, white] = [tagOf(game, "Black"), tagOf(game, "White")];
  if (black || white) return `${black || "?"} – ${white || "?"}`;
  const moves = game.items.flatMap((item) => (item.kind === "move" ? [item.move] : []));
  return tagOf(game, "Event") || (game.start === START && moves.slice(0, 4).join(" ")) || game.start;
}

/**
 * Such as `Tinsley-Chinook-1994-08-15.pdn`.
 * @param {Game} game
 * @param {Date} today
 */
export function gameFileName(game, today) {
  const who = `${tagOf(game, "Black")} ${tagOf(game, "White")}`.trim() || tagOf(game, "Event") || "analysis";
  const when = tagOf(game, "Date") || today.toLocaleDateString("sv");
  return pdnName(`${who} ${when} ${tagOf(game, "Round")}`, "game");
}

/** @param {string} name Of the file that was opened. */
export function collectionFileName(name) {
  return pdnName(name.replace(/\.\w+$/, ""), "games");
}
