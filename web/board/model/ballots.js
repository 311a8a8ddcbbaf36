/** Finding a ballot by its name, its number or its moves. */

/** @import { Ballot } from "#shared/api.js" */

/** @param {string} text */
const wordsOf = (text) => text.toLowerCase().replace(/\b\d+\.+/g, " ").split(/[\s,:;]+/).filter(Boolean);

/**
 * The ballots that have every word, with their places in the deck. A word may be cut short, but not a
 * number. Those whose moves or name are just what was typed come first, and then those that begin so.
 * @param {Ballot[]} ballots
 * @param {string} search
 */
export function findBallots(ballots, search) {
  const wanted = wordsOf(search);
  const fits = (/** @type {string} */ word, own = "") => (/^\d+$/.test(word) ? own === word : own.startsWith(word));
  const rankOf = (/** @type {string[]} */ own) => {
    if (!wanted.every((word, place) => fits(word, own[place]))) return 2;
    return own.join() === wanted.join() ? 0 : 1;
  };
  const found = ballots.flatMap((ballot, index) => {
    const { name, opening, path } = ballot;
    const own = wordsOf(`${name} ${opening}`);
    if (!wanted.every((word) => own.some((each) => fits(word, each)))) return [];
    return [{ index, ballot, rank: Math.min(...[path.moves, ...[name, ...opening.split(",")].map(wordsOf)].map(rankOf)) }];
  });
  return wanted.length > 0 ? found.sort((a, b) => a.rank - b.rank) : found;
}
