/** A list of a deck's ballots, with a box that narrows it. */

import { facts } from "#shared/notation.js";
import { Latest, ask } from "./server.js";

/** @import { Ballot } from "#shared/api.js" */

/** A longer list is of no use until it is narrowed. */
const MOST_OPTIONS = 200;

/**
 * Each word must begin a word of the ballot's name, and a number must be the whole of one.
 * @param {Ballot} ballot
 * @param {string} search
 */
function fits({ name, opening }, search) {
  const wordsOf = (/** @type {string} */ text) => text.toLowerCase().split(/[\s,:]+/).filter(Boolean);
  const own = wordsOf(`${name} ${opening}`);
  return wordsOf(search).every((word) => own.some((each) => (/^\d+$/.test(word) ? each === word : each.startsWith(word))));
}

export class BallotPicker {
  /** @type {Ballot[]} */
  #ballots = [];
  #deck = "";
  #loads = new Latest();
  #search;
  #list;

  /**
   * @param {HTMLInputElement} search
   * @param {HTMLSelectElement} list
   */
  constructor(search, list) {
    this.#search = search;
    this.#list = list;
    search.addEventListener("input", () => this.#show());
  }

  /** @param {string} deck */
  async load(deck) {
    if (deck === this.#deck) return;
    this.#ballots = await ask("ballots", { deck }, this.#loads.renew());
    this.#deck = deck;
    this.#search.value = "";
    this.#show();
  }

  get isRandom() {
    return this.#list.value === "";
  }

  /** The chosen ballot, or one that is drawn at random. */
  pick() {
    return this.#ballots[this.isRandom ? Math.floor(Math.random() * this.#ballots.length) : Number(this.#list.value)];
  }

  #show() {
    const found = [...this.#ballots.entries()].filter(([, ballot]) => fits(ballot, this.#search.value));
    const options = found.slice(0, MOST_OPTIONS).map(([index, { name, opening }]) => new Option(facts(name, opening), `${index}`));
    const rest = found.length - options.length;
    if (rest > 0) options.push(Object.assign(new Option(`${rest} more: narrow the search`), { disabled: true }));
    this.#list.replaceChildren(new Option(found.length > 0 ? "Drawn at random" : "None fits: drawn at random", ""), ...options);
    if (this.#search.value && found.length > 0) this.#list.selectedIndex = 1;
  }
}
