/** The report: a game's moves, graph and summary beside a board. Users' words only become text nodes. */

import { Board, svgElement } from "./board.js";

/**
 * @typedef {object} Judged
 * @property {string} verdict
 * @property {string} evaluation
 * @property {number} black Black's expected share of the point after the move.
 *
 * @typedef {{ kind: "move", number: string, move: string, mark: string, fen: string, judged: Judged | null }} MoveItem
 * @typedef {MoveItem | { kind: "comment", text: string } | { kind: "variation", line: Line }} Item
 * @typedef {{ start: string, items: Item[] }} Line
 *
 * @typedef {{ accuracy: number | null, inaccuracies: number, mistakes: number, blunders: number }} Side
 * @typedef {object} Game
 * @property {Record<string, string>} tags
 * @property {Side} black
 * @property {Side} white
 * @property {number | null} losing_ply
 * @property {Line} line
 *
 * @typedef {object} Step A position that can be shown, linked to its neighbours.
 * @property {string} fen
 * @property {MoveItem} [item]
 * @property {HTMLElement} [button]
 * @property {Step} [previous]
 * @property {Step} [next]
 */

const GRAPH = { width: 800, height: 140 };
const FAULTS = ["inaccuracy", "mistake", "blunder"];

/** @param {string} selector */
function find(selector) {
  const found = document.querySelector(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @param {string} name
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

/** @type {Game[]} */
const games = [...document.querySelectorAll("script.game")].map((data) => JSON.parse(data.textContent));
const board = new Board(find("#board svg"));
/** The start and each move of the game on show. @type {Step[]} */
let mainLine = [];
/** @type {Step | undefined} */
let current;

/** @param {MoveItem} item */
function moveText(item) {
  return `${item.number} ${item.move}${item.mark}`;
}

/** @param {Step | undefined} step */
function show(step) {
  if (!step) return;
  current?.button?.removeAttribute("aria-current");
  current = step;
  board.show(step.fen, step.item?.move);
  if (step.button) {
    step.button.setAttribute("aria-current", "true");
    // Scrolls the list alone: on a phone, scrolling the page would hide the board.
    const list = find("#moves");
    list.scrollTop = step.button.offsetTop - list.clientHeight / 2;
  }
  const judged = step.item?.judged;
  const turn = `${step.fen.startsWith("B") ? "Black" : "White"} to move`;
  const parts = [step.item && moveText(step.item), judged?.verdict, judged?.evaluation, turn];
  find("#status").textContent = parts.filter(Boolean).join(" · ");
  find("#fen").textContent = step.fen;
  const ply = mainLine.indexOf(step);
  if (ply >= 0) find("#cursor").setAttribute("transform", `translate(${graphX(ply)} 0)`);
}

/**
 * Writes a line into `list`, and returns the steps of its moves.
 * @param {Line} line
 * @param {Element} list
 * @param {Step} origin The step that its first move is played from.
 * @returns {Step[]}
 */
function writeLine(line, list, origin) {
  /** @type {Step[]} */
  const steps = [];
  for (const item of line.items) {
    const last = steps.at(-1) ?? origin;
    if (item.kind === "comment") {
      list.append(element("span", "comment", item.text), " ");
    } else if (item.kind === "variation") {
      const inner = list.appendChild(element("div", "variation"));
      const known = [last, last.previous].find((step) => step?.fen === item.line.start);
      writeLine(item.line, inner, known ?? { fen: item.line.start, previous: last });
    } else {
      const followsMove = list.lastElementChild?.tagName === "BUTTON" && item.number.endsWith("...");
      const text = followsMove ? item.move + item.mark : moveText(item);
      const button = element("button", item.judged?.verdict ?? "", text);
      /** @type {Step} */
      const step = { fen: item.fen, item, button, previous: last };
      if (steps.length > 0) last.next = step;
      button.addEventListener("click", () => show(step));
      list.append(button, " ");
      steps.push(step);
    }
  }
  return steps;
}

/** @param {number} ply */
function graphX(ply) {
  return (GRAPH.width * ply) / Math.max(mainLine.length - 1, 1);
}

function drawGraph() {
  const points = mainLine.map((step, ply) => {
    const share = step.item?.judged?.black ?? mainLine[1]?.item?.judged?.black ?? 0.5;
    return { x: graphX(ply), y: GRAPH.height * (0.96 - 0.92 * share), verdict: step.item?.judged?.verdict ?? "" };
  });
  const outline = points.map(({ x, y }) => `${x},${y}`).join(" ");
  const dots = points.filter(({ verdict }) => FAULTS.includes(verdict));
  find("#graph").replaceChildren(
    svgElement("polygon", { points: `0,${GRAPH.height} ${outline} ${GRAPH.width},${GRAPH.height}` }),
    svgElement("path", { class: "even", d: `M0 ${GRAPH.height / 2}H${GRAPH.width}` }),
    svgElement("path", { id: "cursor", d: `M0 0V${GRAPH.height}` }),
    ...dots.map(({ x, y, verdict }) => svgElement("circle", { class: verdict, cx: x, cy: y, r: 7 })),
  );
}

/** @param {Game} game */
function players({ tags }) {
  const named = (/** @type {string} */ color) => (tags[color] ? `${tags[color]} (${color})` : color);
  return `${named("Black")} – ${named("White")}`;
}

/**
 * @param {"Black" | "White"} color
 * @param {Side} side
 */
function sideRow(color, side) {
  const accuracy = side.accuracy === null ? "–" : `${side.accuracy.toFixed(1)}%`;
  const cells = [accuracy, side.inaccuracies, side.mistakes, side.blunders];
  const heading = element("th", "", color);
  return element("tr", "", heading, ...cells.map((cell) => element("td", "", String(cell))));
}

/** @param {Game | undefined} game */
function showGame(game) {
  if (!game) return;
  const { tags } = game;
  document.title = players(game);
  find("h1").textContent = players(game);
  const facts = [tags.Event, tags.Site, tags.Date, tags.Opening, tags.Result];
  find("#facts").textContent = facts.filter((fact) => fact && !/^[?*.]+$/.test(fact)).join(" · ");
  find("#sides").replaceChildren(sideRow("Black", game.black), sideRow("White", game.white));

  /** @type {Step} */
  const start = { fen: game.line.start };
  find("#moves").replaceChildren();
  mainLine = [start, ...writeLine(game.line, find("#moves"), start)];
  start.next = mainLine[1];
  drawGraph();

  const losing = game.losing_ply === null ? undefined : mainLine[game.losing_ply];
  find("#losing").replaceChildren();
  if (losing?.item) {
    const button = element("button", "blunder", moveText(losing.item));
    button.addEventListener("click", () => show(losing));
    find("#losing").append("The losing move: ", button);
  }
  show(start);
}

/** What each button does, by the key that does the same. @type {Record<string, () => void>} */
const actions = {
  Home: () => show(mainLine[0]),
  ArrowLeft: () => show(current?.previous),
  ArrowRight: () => show(current?.next),
  End: () => show(mainLine.at(-1)),
  f: () => board.flip(),
};
for (const [key, action] of Object.entries(actions)) {
  find(`[data-key="${key}"]`).addEventListener("click", action);
}
document.addEventListener("keydown", (event) => {
  const action = actions[event.key];
  if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  action();
});

/** @type {SVGElement} */ (find("#graph")).addEventListener("click", (event) => {
  const { left, width } = find("#graph").getBoundingClientRect();
  show(mainLine[Math.round(((event.clientX - left) / width) * (mainLine.length - 1))]);
});

const chooser = /** @type {HTMLSelectElement} */ (find("select"));
for (const [index, game] of games.entries()) {
  chooser.add(new Option([`${index + 1}. ${players(game)}`, game.tags.Event].filter(Boolean).join(", ")));
}
chooser.hidden = games.length < 2;
chooser.addEventListener("change", () => showGame(games[chooser.selectedIndex]));
showGame(games[0]);
