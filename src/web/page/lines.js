/** What the engine thinks of a position: its lines, arrows and bar, the book and the tables. */

import { button, element, find, findAs } from "../../analysis/report/dom.js";
import { control } from "./notices.js";
import { Latest, ask } from "./server.js";
import { point } from "./stage.js";

/**
 * @typedef {import("./server.js").Move} Move
 * @typedef {import("../../analysis/report/tree.js").Evaluation} Evaluation
 * @typedef {{ depth: number, nps: number, source: string, lines: (Evaluation & { pv: Move[] })[] }} Report
 *
 * @typedef {object} Facts
 * @property {Move[]} moves
 * @property {string | null} outcome
 * @property {string} opening
 * @property {(Move & Evaluation & { trusted: boolean })[]} book
 * @property {(Move & { value: string, moves: number | null })[]} tables
 */

/** A line that costs more of the point than this gets no arrow. */
const ARROW_MARGIN = 0.1;

export class Lines {
  settings = { isOn: true, count: 3 };
  /** @type {Move | undefined} */
  best;
  #searches = new Latest();
  #follow;

  /** @param {(moves: Move[]) => void} follow Plays moves that the user has picked. */
  constructor(follow) {
    this.#follow = follow;
  }

  stop() {
    this.#searches.renew();
  }

  /**
   * @param {import("./server.js").Path} path
   * @param {boolean} deeper
   */
  async search(path, deeper = false) {
    const [signal, { isOn, count }] = [this.#searches.renew(), this.settings];
    control("toggleEngine").ariaChecked = `${isOn}`;
    control("deeper").hidden = true;
    findAs(HTMLSelectElement, "#line-count").value = `${count}`;
    find("#bar").classList.toggle("idle", !isOn);
    this.#showLines([]);
    if (!isOn) return showHeading("Engine off", "");
    const report = await ask("analyse", { ...path, lines: count, deeper }, signal, (news) => this.#show(news));
    control("deeper").hidden = deeper || report.source !== "search" || report.lines.length === 0;
  }

  /** @param {Report & Evaluation} report */
  #show({ depth, nps, source, lines, evaluation, black }) {
    const effort = source === "search" ? `Depth ${depth} · ${(nps / 1e6).toFixed(1)} M nodes/s` : "From the endgame tables";
    showHeading(evaluation === "even" ? "Even" : evaluation, lines.length > 0 ? effort : "");
    find("#bar").ariaValueNow = `${black}`;
    find("#bar div").style.scale = `1 ${black}`;
    this.#showLines(lines);
  }

  /** @param {Report["lines"]} lines */
  #showLines(lines) {
    const [first] = lines;
    this.best = first?.pv[0];
    const near = lines.filter(({ black }) => Math.abs(black - (first?.black ?? 0)) <= ARROW_MARGIN);
    point(near.map(({ pv }) => pv[0]?.move ?? ""));
    const rows = lines.map(({ evaluation, pv }) => {
      const moves = pv.map(({ move }, index) => this.#choice(pv.slice(0, index + 1), "", move));
      return element("div", "line", chip(evaluation), ...moves);
    });
    // Empty rows keep the move list from jumping.
    while (this.settings.isOn && rows.length < this.settings.count) rows.push(element("div", "line"));
    find("#lines").replaceChildren(...rows);
  }

  /**
   * @param {Move[]} moves
   * @param {string} className
   * @param {(Node | string)[]} children
   */
  #choice(moves, className, ...children) {
    const made = button(className, () => this.#follow(moves), ...children);
    // A line may be replaced between the press and the release, and then there would be no click.
    made.addEventListener("pointerdown", (event) => event.pointerType === "mouse" && event.button === 0 && made.click());
    return made;
  }

  /** The last position's moves stay on show until the next one's come, but cannot be played. */
  forgetKnowledge() {
    find("#knowledge").inert = true;
  }

  /** @param {Facts} facts */
  showKnowledge({ opening, book, tables, outcome }) {
    find("#opening").textContent = opening;
    const inBook = book.map((entry) =>
      button(entry.trusted ? "" : "doubtful", () => this.#follow([entry]), entry.move, chip(entry.evaluation)),
    );
    const inTables = tables.map((entry) => {
      const verdict = entry.moves === null ? entry.value : `${entry.value} in ${entry.moves}`;
      return button("", () => this.#follow([entry]), entry.move, element("span", `chip ${entry.value}`, verdict));
    });
    const shelf = (/** @type {string} */ title, /** @type {HTMLElement[]} */ entries) =>
      entries.length > 0 ? [element("div", "shelf", element("h3", "", title), ...entries)] : [];
    const ending = shelf("Over", outcome ? [element("span", "", `${outcome}.`)] : []);
    find("#knowledge").replaceChildren(...ending, ...shelf("Book", inBook), ...shelf("Tables", inTables));
    find("#knowledge").inert = false;
  }
}

/**
 * @param {string} evaluation
 * @param {string} effort
 */
function showHeading(evaluation, effort) {
  find("#evaluation").textContent = evaluation;
  find("#effort").textContent = effort;
}

/**
 * An evaluation such as `Black +0.35`, with the leader shown by its colour.
 * @param {string} evaluation
 */
function chip(evaluation) {
  const [leader = "", ...lead] = evaluation.split(" ");
  const made = element("span", `chip ${leader.toLowerCase()}`, lead.join(" ") || "0.00");
  made.title = evaluation;
  return made;
}
