/**
 * A game at its one home in the browser's store. A tab never writes its own copy there: it sends
 * changes, and each is made to the game as the home then has it.
 */

import { isSame, merge } from "./merge.js";

/**
 * @import { Game } from "#shared/api.js"
 *
 * @typedef {{ id: string, number: number }} Home A collection, or `LOOSE`, and a game's number in it.
 * @typedef {(game: Game) => Game} Change
 * @typedef {{ number: number, game: Game, original?: Game }} Stored What a home holds. A game that is
 *   as its collection's file has it needs nothing.
 * @typedef {(home: Home, revise: (stored?: Stored) => Stored | undefined) => Promise<unknown>} Update
 *   Reads and writes a home in one step, which no other tab can come between.
 *
 * @typedef {object} Snapshot
 * @property {Home} home
 * @property {Game} [original] As its file has it, if it came from one.
 * @property {Game} stored As it was last seen at its home.
 * @property {Game} [unsaved] With the changes that have not reached its home, if there are any.
 */

/** In place of a collection's id, for the games that belong to none. */
export const LOOSE = "";

/**
 * The numbers go by time, so that the games can be listed in order.
 * @returns {Home}
 */
export function looseHome() {
  return { id: LOOSE, number: Date.now() * 1024 + Math.floor(Math.random() * 1024) };
}

export class KeptGame {
  home;
  original;
  /** With this tab's changes, even before they are stored. */
  game;
  #stored;
  /** @type {Change[]} */
  #unsaved = [];
  #writing = Promise.resolve();
  #update;

  /**
   * @param {Snapshot} snapshot
   * @param {Update} update
   */
  constructor({ home, original, stored, unsaved }, update) {
    this.home = home;
    this.original = original;
    this.game = this.#stored = stored;
    this.#update = update;
    if (unsaved) this.apply((game) => merge(stored, unsaved, game));
  }

  /** @returns {Snapshot} */
  get snapshot() {
    const { home, original, game } = this;
    return { home, original, stored: this.#stored, unsaved: this.isUnsaved ? game : undefined };
  }

  get isUnsaved() {
    return this.#unsaved.length > 0;
  }

  /** Whether it can be put back as its file has it. */
  get isEdited() {
    return Boolean(this.original) && !isSame(this.game, this.original);
  }

  /** Whether it was added to a collection whose file lacks it. */
  get isAdded() {
    return this.home.id !== LOOSE && !this.original;
  }

  /** @param {Change} change It shows at once, and reaches the home with the next `sync`. */
  apply(change) {
    this.game = change(this.game);
    this.#unsaved.push(change);
  }

  /** @param {Home} home A new one, which no other game has. */
  moveTo(home) {
    const { game } = this;
    this.home = home;
    this.original = undefined;
    this.apply(() => game);
  }

  /** Stores this tab's changes, and takes in those of others. If the store fails, they wait for the next try. */
  sync() {
    const written = this.#writing.then(() => this.#write());
    this.#writing = written.catch(() => {});
    return written;
  }

  async #write() {
    const { home, original } = this;
    const changes = [...this.#unsaved];
    const inFile = home.id === LOOSE ? undefined : original;
    let game = this.#stored;
    await this.#update(home, (stored) => {
      game = withChanges(stored?.game ?? inFile ?? game, changes);
      if (isSame(game, inFile)) return undefined;
      return changes.length > 0 ? { number: home.number, game, ...(!inFile && original && { original }) } : stored;
    });
    this.#stored = game;
    this.#unsaved.splice(0, changes.length);
    const latest = withChanges(game, this.#unsaved);
    if (!isSame(latest, this.game)) this.game = latest;
  }
}

/**
 * @param {Game} game
 * @param {Change[]} changes
 */
const withChanges = (game, changes) => changes.reduce((changed, change) => change(changed), game);
