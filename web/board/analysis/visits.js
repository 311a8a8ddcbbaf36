/** The games that this tab has had on the analysis board. Each keeps what can be undone in it. */

import { collection } from "../collection.js";
import { storedIn, update } from "../database.js";
import { KeptGame, looseHome } from "../model/kept.js";
import { Visit } from "../model/visit.js";
import { ask } from "../server.js";

/**
 * @import { Game } from "#shared/api.js"
 * @import { News } from "../database.js"
 * @import { Home, Snapshot } from "../model/kept.js"
 */

/** @type {Set<Visit>} */
const visits = new Set();

/**
 * @param {Snapshot} snapshot
 * @param {ConstructorParameters<typeof Visit>[1]} [view]
 */
export function visitFrom(snapshot, view) {
  const visit = new Visit(new KeptGame(snapshot, update), view);
  visits.add(visit);
  collection.inUse.add(visit.kept);
  return visit;
}

/**
 * A game that belongs to no collection. It is stored from its first edit on.
 * @param {Game} game
 */
export function looseVisit(game, place = 0) {
  return visitFrom({ home: looseHome(), original: game, stored: game }, { place });
}

/** @param {News} news */
export function visitsTo({ id, number }) {
  return [...visits].filter(({ kept: { home } }) => home.id === id && home.number === (number ?? home.number));
}

/** @param {Visit} visit */
export function forget(visit) {
  visits.delete(visit);
  collection.inUse.delete(visit.kept);
}

/** @param {Home} home A loose game's, or one in the open collection. */
export async function visitTo(home) {
  const { id, number } = home;
  const isInFile = id === collection.open?.id && number <= collection.open.games;
  const inFile = isInFile ? await collection.ask((open) => ask("game", { collection: open, number })) : undefined;
  const stored = (await storedIn(id)).find((each) => each.number === number);
  const game = stored?.game ?? inFile;
  const [known] = visitsTo(home);
  if (known) return known;
  if (!game) throw new Error("that game has been removed");
  return visitFrom({ home, original: inFile ?? stored?.original, stored: game });
}
