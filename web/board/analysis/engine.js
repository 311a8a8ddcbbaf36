/** What the engine thinks of the position on show: its lines, its arrows and the bar. */

import { button, element, find, findAs } from "#shared/dom.js";
import { facts } from "#shared/notation.js";
import { control } from "../controls.js";
import { Memory } from "../model/memory.js";
import { sentence } from "../notices.js";
import { Latest, ask } from "../server.js";
import { point } from "../stage.js";
import { chip } from "./chip.js";

/**
 * @import { Path, Played, Report } from "#shared/api.js"
 *
 * @typedef {object} Listener
 * @property {(moves: Played[]) => void} play
 * @property {(moves: Played[], comment: string) => void} addLine
 * @property {() => void} changed The settings have.
 */

/** A line that costs more of the point than this gets no arrow. */
const ARROW_MARGIN = 0.1;
/** As much of a line as is worth putting into a game. */
const ADDED_PLIES = 12;
const MOST_LINES = 64;

export class EnginePanel {
  settings = { isOn: true, count: 3 };
  memory = new Memory();
  /** The one on show. @type {Report | undefined} */
  report;
  /** @type {Path | undefined} */
  #path;
  /** The moves to search, or none for all. @type {string[]} */
  #only = [];
  #searches = new Latest();
  #count = findAs(HTMLInputElement, "#line-count");
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#count.addEventListener("change", () => {
      this.settings.count = Math.min(Math.max(Math.round(this.#count.valueAsNumber) || 1, 1), MOST_LINES);
      this.#count.value = `${this.settings.count}`;
      listener.changed();
    });
  }

  stop() {
    this.#searches.renew();
  }

  /** Goes back to searching every move. */
  forgetChoice() {
    this.#only = [];
  }

  /** The verdict in a few words, for a comment. That on chosen moves is not the position's. */
  get verdict() {
    const { evaluation, depth, lines } = this.report ?? {};
    const after = this.#only.length > 0 ? `, after ${lines?.[0]?.pv[0]?.move}` : "";
    return evaluation && `Whilter${after}: ${evaluation.words}, ${evaluation.proven ? "proven" : `at depth ${depth}`}`;
  }

  /** @param {Path} path */
  async search(path, deeper = false) {
    if (JSON.stringify(path) !== JSON.stringify(this.#path)) this.#only = [];
    this.#path = path;
    const signal = this.#searches.renew();
    const { isOn, count } = this.settings;
    const search = { ...path, lines: Math.max(count, this.#only.length), only: this.#only, deeper };
    control("toggleEngine").ariaChecked = `${isOn}`;
    control("deeper").hidden = true;
    // A search may begin again while a number is half typed.
    if (document.activeElement !== this.#count) this.#count.value = `${count}`;
    const known = isOn ? this.memory.recall(search) : undefined;
    this.#show(known?.report);
    if (!isOn) return;

    const hear = (/** @type {Report} */ report, isFinished = false) => {
      this.memory.note(search, report, isFinished);
      this.#show(this.memory.recall(search)?.report);
    };
    try {
      if (deeper || !known?.isFinished) hear(await ask("analyse", search, signal, hear), true);
    } catch (error) {
      // Every step through a game ends a search, and Firefox logs a rejection even if the page has dealt with it.
      if (signal.aborted) return;
      throw error;
    }
    control("deeper").hidden = deeper || !this.report?.lines.length || this.report.evaluation.proven;
  }

  /**
   * Lists the legal moves, for the user to choose those that are searched.
   * @param {Played[]} moves
   */
  offerMoves(moves) {
    const toggle = (/** @type {string} */ move) => {
      this.#only = this.#only.includes(move) ? this.#only.filter((other) => other !== move) : [...this.#only, move];
      this.offerMoves(moves);
      if (this.#path) void this.search(this.#path);
    };
    const made = moves.map(({ move }) => Object.assign(button("", () => toggle(move), move), { ariaPressed: `${this.#only.includes(move)}` }));
    find("#only").replaceChildren(...made);
  }

  /** @param {Report | undefined} report */
  #show(report) {
    this.report = report;
    const { evaluation, lines = [] } = report ?? {};
    const waiting = this.settings.isOn ? "…" : "Engine off";
    const chosen = this.#only.length > 0 ? `${lines[0]?.pv[0]?.move}: ` : "";
    find("#evaluation").textContent = evaluation ? chosen + sentence(evaluation.words) : waiting;
    find("#evaluation").classList.toggle("proven", Boolean(evaluation?.proven));
    find("#effort").textContent = report && lines.length > 0 ? this.#effortOf(report) : "";
    find("#bar").classList.toggle("idle", !evaluation);
    if (evaluation) {
      find("#bar").ariaValueNow = `${evaluation.black}`;
      find("#bar div").style.scale = `1 ${evaluation.black}`;
    }
    const near = lines.filter((line) => Math.abs(line.evaluation.black - (evaluation?.black ?? 0)) <= ARROW_MARGIN);
    point(near.map(({ pv }) => pv[0]?.move ?? ""));
    // A line that is replaced between a press and its release would get no click.
    if (report && find("#lines").matches(":active") && find("#lines").textContent) return;
    const rows = lines.map((line) => this.#row(line));
    // Empty rows keep the move list from jumping.
    while (this.settings.isOn && rows.length < Math.min(this.settings.count, 5)) rows.push(element("div", "line"));
    find("#lines").replaceChildren(...rows);
  }

  /** @param {Report} report */
  #effortOf({ depth, nps, tables, evaluation }) {
    const chosen = this.#only.length > 0 && "Chosen moves";
    if (tables) return facts(chosen, evaluation.proven ? "Proven by the endgame tables" : "From the endgame tables");
    return facts(chosen, evaluation.proven ? "Proven" : "Estimate", `depth ${depth}`, !chosen && `${(nps / 1e6).toFixed(1)} M nodes/s`);
  }

  /** @param {Report["lines"][0]} line */
  #row({ evaluation, pv }) {
    const moves = pv.map(({ move }, index) => button("", () => this.#listener.play(pv.slice(0, index + 1)), move));
    const add = button("add", () => this.#listener.addLine(pv.slice(0, ADDED_PLIES), `Whilter: ${evaluation.words}`), "+");
    add.title = add.ariaLabel = "Put this line into the game";
    return element("div", "line", chip(evaluation), element("span", "pv", ...moves), add);
  }
}
