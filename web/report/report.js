/** The report: a game's moves, graph and summary beside a board. The address names the game on show. */

import { occasion, players } from "#report/heading.js";
import { printed } from "#report/print.js";
import { Board } from "#shared/board.js";
import { element, find, findAs } from "#shared/dom.js";
import { MoveList } from "#shared/moves.js";
import { counted, facts, tagOf, turnOf } from "#shared/notation.js";
import { Review } from "#shared/review.js";
import { childrenOf, newStep, numbered, readTree, slideBetween, stepsFrom } from "#shared/tree.js";

/**
 * @import { Game } from "#shared/api.js"
 * @import { Step } from "#shared/tree.js"
 */

/** A game that could not be read has a number too. */
const blocks = [...document.querySelectorAll("script.game, script.fault")];
/** @param {string} kind */
const blocksOf = (kind) => blocks.flatMap((data, index) => (data.matches(kind) ? [[index + 1, JSON.parse(data.textContent)]] : []));
const games = new Map(/** @type {[number, Game][]} */ (blocksOf(".game")));
const faults = /** @type {[number, string][]} */ (blocksOf(".fault"));

const board = new Board(findAs(SVGSVGElement, "#board svg"));
const moves = new MoveList(find("#moves"), show);
const review = new Review(find("#review"), show);
const chooser = findAs(HTMLSelectElement, "select");
let root = newStep({ fen: "" });
let current = root;

/** @param {Step | undefined} step */
function show(step) {
  if (!step) return;
  board.show(step.fen, step.move, slideBetween(current, step));
  current = step;
  moves.highlight(step);
  review.highlight(step);
  const { verdict, evaluation } = step.judged ?? {};
  find("#status").textContent = facts(numbered(step), verdict, evaluation?.words, `${turnOf(step.fen)} to move`);
  find("#fen").textContent = step.fen;
}

function showGame() {
  const number = Number(location.hash.slice(1));
  chooser.selectedIndex = Math.max([...games.keys()].indexOf(number), 0);
  const game = games.get(Number(chooser.value));
  if (!game) return;
  document.title = players(game);
  find("h1").textContent = players(game);
  find("#facts").textContent = occasion(game);
  root = readTree(game);
  moves.write(root);
  review.write(game, root);
  show(root);
}

/** What each button does, by the key that does the same. @type {Record<string, () => void>} */
const actions = {
  Home: () => show(root),
  ArrowLeft: () => show(current.previous),
  ArrowRight: () => show(childrenOf(current)[0]),
  End: () => show(stepsFrom(root).at(-1)),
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

find("#faults").hidden = faults.length === 0;
find("#faults").append(
  element("p", "", `${counted(faults.length, "game")} could not be read:`),
  element("ul", "", ...faults.map(([number, fault]) => element("li", "", `Game ${number}: ${fault}`))),
);
for (const [number, game] of games) {
  chooser.add(new Option(facts(`${number}. ${players(game)}`, tagOf(game, "Event")), `${number}`));
}
chooser.hidden = games.size < 2;
chooser.addEventListener("change", () => (location.hash = chooser.value));
addEventListener("hashchange", showGame);
addEventListener("beforeprint", () => find("#paper").replaceChildren(...[...games.values()].map(printed)));
addEventListener("afterprint", () => find("#paper").replaceChildren());
showGame();
