/** The moves from the position on show: what the book and the tables say, and how the collection's games went. */

import { button, element, find } from "#shared/dom.js";
import { counted } from "#shared/notation.js";
import { collection } from "../collection.js";
import { Latest, ask } from "../server.js";
import { chip } from "./chip.js";

/** @import { BookMove, Explored, Facts, Played, Tally } from "#shared/api.js" */

/** A share of a bar that is smaller than this has no room for its figure. */
const LEAST_LABELLED = 0.17;

/** @param {Tally} tally */
function resultBar({ black, draw, white }) {
  const decided = black + draw + white;
  const parts = Object.entries({ black, draw, white }).filter(([, count]) => count > 0).map(([name, count]) => {
    const part = element("span", name, count / decided < LEAST_LABELLED ? "" : `${Math.round((100 * count) / decided)}%`);
    part.style.flexGrow = `${count}`;
    return part;
  });
  return Object.assign(element("span", "results", ...parts), { title: `Black won ${black}, ${draw} drawn, White won ${white}` });
}

/**
 * @param {string} className
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 */
function table(className, headings, rows) {
  const head = element("div", "head", ...headings.map((heading) => element("span", "", heading)));
  return rows.length > 0 ? [element("div", `table ${className}`, head, ...rows)] : [];
}

export class Explorer {
  #questions = new Latest();
  /** @type {{ fen: string, known: Facts } | undefined} */
  #shown;
  #play;
  #top;

  /**
   * @param {(moves: Played[]) => void} play
   * @param {HTMLElement} top What stands above the tables.
   */
  constructor(play, top) {
    this.#top = top;
    this.#play = play;
  }

  /** The last position's moves stay on show until the next one's come, but cannot be played. */
  forget() {
    this.#questions.renew();
    this.#shown = undefined;
    find("#knowledge").inert = true;
  }

  /** Counts the games again, since one has changed. */
  async recount() {
    if (this.#shown) await this.show(this.#shown.fen, this.#shown.known);
  }

  /**
   * @param {string} fen
   * @param {Facts} known
   */
  async show(fen, known) {
    const { book, tables, outcome } = known;
    this.#shown = { fen, known };
    const signal = this.#questions.renew();
    const explored = collection.open && (await collection.ask((open) => ask("explore", { collection: open, fen }, signal)));
    signal.throwIfAborted();
    const inTables = tables.map((entry) => this.#row(entry, "", chip(entry.evaluation)));
    const parts = [
      ...(outcome ? [element("p", "", `${outcome}.`)] : []),
      ...table("tables", ["Move", "Endgame tables"], inTables),
      ...(explored ? this.#games(explored, book) : []),
      ...table("book", ["Move", "Book", "Depth"], book.map((entry) => this.#bookRow(entry))),
    ];
    find("#knowledge").replaceChildren(this.#top, ...(parts.length > 0 ? parts : [element("p", "", "This position is not in the book or the tables.")]));
    find("#knowledge").inert = false;
  }

  /**
   * @param {Explored} explored
   * @param {BookMove[]} book
   */
  #games({ total, moves }, book) {
    if (moves.length === 0) {
      return [element("p", "", total.games > 0 ? `${counted(total.games, "game")} ended here.` : "No game of the collection reached this position.")];
    }
    const rows = moves.map((entry) => {
      const score = book.find(({ move }) => move === entry.move)?.evaluation;
      const count = element("span", "count", entry.tally.games.toLocaleString("en"));
      return this.#row(entry, "", count, resultBar(entry.tally), score ? chip(score) : "");
    });
    return table("played", ["Move", "Games", "Black · draw · White", "Book"], rows);
  }

  /** @param {BookMove} entry */
  #bookRow(entry) {
    const depth = element("span", "count", `${entry.depth}`);
    const row = this.#row(entry, entry.sound ? "" : "worse", chip(entry.evaluation), depth);
    if (entry.only) row.firstElementChild?.append("*");
    row.title = entry.only ? "The only move that holds" : entry.sound ? "A sound move" : "Worse than the best";
    return row;
  }

  /**
   * @param {Played} played
   * @param {string} className
   * @param {(Node | string)[]} cells
   */
  #row(played, className, ...cells) {
    return button(className, () => this.#play([played]), element("b", "", played.move), ...cells);
  }
}
