/** A game's review: a graph of its winning chances, and how well each side played. */

import { button, element, svgElement } from "./dom.js";
import { numbered } from "./moves.js";
import { stepsFrom } from "./tree.js";

/** @typedef {import("./tree.js").Side} Side */

const GRAPH = { width: 800, height: 140 };
const FAULTS = ["inaccuracy", "mistake", "blunder"];

/**
 * @param {string} color
 * @param {Side} side
 */
function sideRow(color, side) {
  const accuracy = side.accuracy === null ? "–" : `${side.accuracy.toFixed(1)}%`;
  const counts = [side.inaccuracies, side.mistakes, side.blunders];
  const cells = counts.map((count, index) => element("td", (count > 0 && FAULTS[index]) || "", `${count}`));
  return element("tr", "", element("th", "", color), element("td", "", accuracy), ...cells);
}

export class Review {
  /** The start and each move of the main line. @type {import("./tree.js").Step[]} */
  #steps = [];
  #cursor = svgElement("path", { class: "cursor", d: `M0 0V${GRAPH.height}` });
  #panel;
  #choose;

  /**
   * @param {HTMLElement} panel
   * @param {(step: import("./tree.js").Step) => void} choose
   */
  constructor(panel, choose) {
    this.#panel = panel;
    this.#choose = choose;
  }

  /**
   * @param {import("./tree.js").Step} root
   * @param {import("./tree.js").Summary | null} summary With none, the panel is emptied.
   */
  write(root, summary) {
    this.#steps = stepsFrom(root).filter((step) => step === root || step.move);
    this.#panel.replaceChildren();
    if (!summary) return;
    const headings = ["", "Accuracy", "Inaccuracies", "Mistakes", "Blunders"].map((text) => element("th", "", text));
    const head = element("thead", "", element("tr", "", ...headings));
    const body = element("tbody", "", sideRow("Black", summary.black), sideRow("White", summary.white));
    this.#panel.append(this.#graph(), element("table", "", head, body));
    const losing = this.#steps[summary.losing_ply ?? -1];
    if (!losing) return;
    const link = button("blunder", () => this.#choose(losing), numbered(losing));
    this.#panel.append(element("p", "", "The losing move: ", link));
  }

  /** @param {import("./tree.js").Step} step */
  highlight(step) {
    const ply = this.#steps.indexOf(step);
    if (ply >= 0) this.#cursor.setAttribute("transform", `translate(${this.#across(ply)} 0)`);
  }

  /** @param {number} ply */
  #across(ply) {
    return (GRAPH.width * ply) / Math.max(this.#steps.length - 1, 1);
  }

  #graph() {
    const { width, height } = GRAPH;
    const points = this.#steps.map(({ judged }, ply) => {
      const share = (judged ?? this.#steps[1]?.judged)?.black ?? 0.5;
      return { x: this.#across(ply), y: height * (0.94 - 0.88 * share), verdict: judged?.verdict ?? "" };
    });
    const outline = points.map(({ x, y }) => `${x},${y}`).join(" ");
    const dots = points.filter(({ verdict }) => FAULTS.includes(verdict));
    const graph = svgElement("svg", { class: "graph", viewBox: `0 0 ${width} ${height}`, role: "img" });
    const title = svgElement("title", {});
    title.append("Winning chances after each move: the dark area is Black's share.");
    graph.append(
      title,
      svgElement("polygon", { points: `0,${height} ${outline} ${width},${height}` }),
      svgElement("path", { class: "even", d: `M0 ${height / 2}H${width}` }),
      this.#cursor,
      ...dots.map(({ x, y, verdict }) => svgElement("circle", { class: verdict, cx: x, cy: y, r: 7 })),
    );
    graph.addEventListener("click", (event) => {
      const box = graph.getBoundingClientRect();
      const step = this.#steps[Math.round(((event.clientX - box.left) / box.width) * (this.#steps.length - 1))];
      if (step) this.#choose(step);
    });
    return graph;
  }
}
