/** A list of a deck's ballots, with a box that narrows it. */

import { facts } from "#shared/notation.js";
import { findBallots } from "./model/ballots.js";
import { Latest, ask } from "./server.js";

/** @import { Ballot } from "#shared/api.js" */

/** A longer list is of no use until it is narrowed. */
const MOST_OPTIONS = 200;

export class BallotPicker {
  /** @type {Ballot[]} */
  #ballots = [];
  #deck = "";
  #loads = new Latest();
  #search;
  #list;
  #noteOn;

  /**
   * @param {HTMLInputElement} search
   * @param {HTMLSelectElement} list
   * @param {(ballot: Ballot) => string} [noteOn] A ballot that has one heads the list.
   */
  constructor(search, list, noteOn = () => "") {
    this.#noteOn = noteOn;
    this.#search = search;
    this.#list = list;
    search.addEventListener("input", () => this.#show());
  }

  /**
   * @param {string} deck
   * @param {string} [chosen] The list's value to start with.
   */
  async load(deck, chosen = "") {
    if (deck === this.#deck) return;
    this.#ballots = await ask("ballots", { deck }, this.#loads.renew());
    this.#deck = deck;
    const ballot = chosen ? this.#ballots[Number(chosen)] : undefined;
    this.#search.value = ballot?.name ?? "";
    this.#show();
    if (ballot) this.#list.value = chosen;
  }

  /** Makes the next `load` start afresh. */
  forget() {
    this.#deck = "";
  }

  get isRandom() {
    return this.#list.value === "";
  }

  /** The chosen ballot, or one that is drawn at random. */
  pick() {
    return this.#ballots[this.isRandom ? Math.floor(Math.random() * this.#ballots.length) : Number(this.#list.value)];
  }

  #show() {
    const found = findBallots(this.#ballots, this.#search.value).map((entry) => ({ ...entry, note: this.#noteOn(entry.ballot) }));
    if (!this.#search.value) found.sort((a, b) => Number(!a.note) - Number(!b.note));
    const options = found.slice(0, MOST_OPTIONS).map(({ index, ballot, note }) => new Option(facts(note, ballot.name, ballot.opening), `${index}`));
    const rest = found.length - options.length;
    if (rest > 0) options.push(Object.assign(new Option(`${rest} more: narrow the search`), { disabled: true }));
    this.#list.replaceChildren(new Option(found.length > 0 ? "Drawn at random" : "None fits: drawn at random", ""), ...options);
    if (this.#search.value && found.length > 0) this.#list.selectedIndex = 1;
  }
}
