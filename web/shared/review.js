/** A game's review: a graph of its winning chances, and how well each side played. */

import { button, element, svgElement } from "#shared/dom.js";
import { tagOf, turnOf } from "#shared/notation.js";
import { numbered, stepsFrom } from "#shared/tree.js";

/**
 * @import { Color, Game } from "#shared/api.js"
 * @import { Step } from "#shared/tree.js"
 */

const GRAPH = { width: 800, height: 140 };
const FAULTS = ["inaccuracy", "mistake", "blunder"];

/** @param {Step} step */
export function isFault({ judged }) {
  return FAULTS.includes(judged?.verdict ?? "");
}

export class Review {
  /** The start and each judged move of the main line. @type {Step[]} */
  #steps = [];
  #cursor = svgElement("path", { class: "cursor", d: `M0 0V${GRAPH.height}` });
  #panel;
  #choose;

  /**
   * @param {HTMLElement} panel
   * @param {(step: Step) => unknown} choose
   */
  constructor(panel, choose) {
    this.#panel = panel;
    this.#choose = choose;
  }

  /**
   * Empties the panel if no move is judged.
   * @param {Game} game
   * @param {Step} root
   */
  write(game, root) {
    this.#steps = stepsFrom(root).filter((step) => step === root || step.judged);
    this.#panel.replaceChildren();
    if (this.#steps.length === 1) return;
    const headings = ["", "Accuracy", "Inaccuracies", "Mistakes", "Blunders"].map((text) => element("th", "", text));
    const head = element("thead", "", element("tr", "", ...headings));
    const body = element("tbody", "", this.#row(game, "Black"), this.#row(game, "White"));
    this.#panel.append(this.#graph(), element("table", "", head, body));
    for (const step of this.#steps) {
      const blame = step.judged?.blame;
      if (blame) this.#panel.append(element("p", "", `${blame}: `, button("blunder", () => this.#choose(step), numbered(step))));
    }
  }

  /** @param {Step} step */
  highlight(step) {
    const ply = this.#steps.indexOf(step);
    if (ply >= 0 && this.#steps.length > 1) this.#cursor.setAttribute("transform", `translate(${this.#across(ply)} 0)`);
  }

  /**
   * @param {Game} game
   * @param {Color} color
   */
  #row(game, color) {
    const accuracy = Number.parseFloat(tagOf(game, `${color}Accuracy`));
    const cells = FAULTS.map((fault) => {
      const made = this.#steps.filter(({ fen, judged }) => turnOf(fen) !== color && judged?.verdict === fault);
      return element("td", made.length > 0 ? fault : "", `${made.length}`);
    });
    const share = element("td", "", Number.isNaN(accuracy) ? "–" : `${accuracy.toFixed(1)}%`);
    return element("tr", "", element("th", "", color), share, ...cells);
  }

  /** @param {number} ply */
  #across(ply) {
    return (GRAPH.width * ply) / (this.#steps.length - 1);
  }

  #graph() {
    const { width, height } = GRAPH;
    const points = this.#steps.map((step, ply) => {
      const share = (step.judged ?? this.#steps[1]?.judged)?.evaluation.black ?? 0.5;
      return { step, x: this.#across(ply), y: height * (0.94 - 0.88 * share) };
    });
    const outline = points.map(({ x, y }) => `${x},${y}`).join(" ");
    const dots = points.filter(({ step }) => isFault(step));
    const graph = svgElement("svg", { class: "graph", viewBox: `0 0 ${width} ${height}`, role: "img" });
    const title = svgElement("title", {});
    title.append("Winning chances after each move: the dark area is Black's share.");
    graph.append(
      title,
      svgElement("polygon", { points: `0,${height} ${outline} ${width},${height}` }),
      svgElement("path", { class: "even", d: `M0 ${height / 2}H${width}` }),
      this.#cursor,
      ...dots.map(({ x, y, step }) => svgElement("circle", { class: step.judged?.verdict ?? "", cx: x, cy: y, r: 7 })),
    );
    graph.addEventListener("click", (event) => {
      const box = graph.getBoundingClientRect();
      const step = this.#steps[Math.round(((event.clientX - box.left) / box.width) * (this.#steps.length - 1))];
      if (step) this.#choose(step);
    });
    return graph;
  }
}
