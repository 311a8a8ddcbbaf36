/** The report: a game's moves, graph and summary beside a board. */

import { Board } from "./board.js";
import { find, findAs } from "./dom.js";
import { MoveList, numbered } from "./moves.js";
import { Review } from "./review.js";
import { newStep, readTree, slideBetween, stepsFrom, turnOf } from "./tree.js";

/** @type {import("./tree.js").Game[]} */
const games = [...document.querySelectorAll("script.game")].map((data) => JSON.parse(data.textContent));
const board = new Board(findAs(SVGSVGElement, "#board svg"));
const moves = new MoveList(find("#moves"), show);
const review = new Review(find("#review"), show);
let root = newStep({ fen: "" });
let current = root;

/** @param {import("./tree.js").Step | undefined} step */
function show(step) {
  if (!step) return;
  board.show(step.fen, step.move, slideBetween(current, step));
  current = step;
  moves.highlight(step);
  review.highlight(step);
  const parts = [numbered(step), step.judged?.verdict, step.judged?.evaluation, `${turnOf(step.fen)} to move`];
  find("#status").textContent = parts.filter(Boolean).join(" · ");
  find("#fen").textContent = step.fen;
}

/** @param {import("./tree.js").Game} game */
function players({ tags }) {
  const named = (/** @type {string} */ color) => (tags[color] ? `${tags[color]} (${color})` : color);
  return `${named("Black")} – ${named("White")}`;
}

/** @param {import("./tree.js").Game | undefined} game */
function showGame(game) {
  if (!game) return;
  const { tags } = game;
  document.title = players(game);
  find("h1").textContent = players(game);
  const facts = [tags.Event, tags.Site, tags.Date, tags.OpeningName, tags.Opening, tags.Result];
  find("#facts").textContent = facts.filter((fact) => fact && !/^[?*.]+$/.test(fact)).join(" · ");
  root = readTree(game.line);
  moves.write(root);
  review.write(root, game.summary);
  show(root);
}

/** What each button does, by the key that does the same. @type {Record<string, () => void>} */
const actions = {
  Home: () => show(root),
  ArrowLeft: () => show(current.previous),
  ArrowRight: () => show(current.next),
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

const chooser = findAs(HTMLSelectElement, "select");
for (const [index, game] of games.entries()) {
  chooser.add(new Option([`${index + 1}. ${players(game)}`, game.tags.Event].filter(Boolean).join(", ")));
}
chooser.hidden = games.length < 2;
chooser.addEventListener("change", () => showGame(games[chooser.selectedIndex]));
showGame(games[0]);
