/** The analysis board: a game with its variations, and the engine looking on. */

import { find, findAs } from "../../analysis/report/dom.js";
import { MoveList } from "../../analysis/report/moves.js";
import { Review } from "../../analysis/report/review.js";
import { newStep, readTree, slideBetween, stepsFrom, writeTree } from "../../analysis/report/tree.js";
import { childrenOf, neighbour, pathTo, placeOf, promote, remove, stepAfter, stepAt, trailTo } from "./branches.js";
import { facts, flatStudy } from "./files.js";
import { Lines } from "./lines.js";
import { control, isConfirmed, say } from "./notices.js";
import { Latest, ask } from "./server.js";
import { START, board, face, hand, nearSide, seat } from "./stage.js";
import { keep, keepHere, restore } from "./store.js";

/**
 * @typedef {import("../../analysis/report/tree.js").Step} Step
 * @typedef {import("../../analysis/report/tree.js").Game} Game
 */

/** @type {Game["tags"]} */
let tags = {};
let root = newStep({ fen: START });
let current = root;
/** Whether there is work here that opening the same game again would not bring back. */
let isEdited = false;
/** A review's summary, and the main line that it is of. @type {{ summary: Game["summary"], of: string }} */
let reviewed = { summary: null, of: "" };
/** @type {import("./stage.js").Color} */
let near = "Black";
const [questions, reviews] = [new Latest(), new Latest()];
const moves = new MoveList(find("#moves"), show);
const review = new Review(find("#review"), show);
const lines = new Lines(follow);

const mainLineText = () => stepsFrom(root).map(({ move }) => move).join();
const hasMoves = () => childrenOf(root).length > 0;
const summary = () => (reviewed.of === mainLineText() ? reviewed.summary : null);

/** @param {import("./store.js").Keeper} save */
function store(save) {
  const game = { tags, summary: summary(), line: writeTree(root) };
  save("analysis", { game, place: placeOf(current), near, isEdited, engine: lines.settings });
}

/** @param {Step | undefined} step */
async function show(step) {
  if (!step) return;
  const path = pathTo(step);
  hand.offer();
  board.show(step.fen, step.move, slideBetween(current, step));
  current = step;
  const known = ask("position", path, questions.renew());
  void lines.search(path);
  lines.forgetKnowledge();
  moves.highlight(step);
  review.highlight(step);
  control("promote").disabled = trailTo(step).every((passed) => passed.previous?.next === passed);
  control("remove").disabled = step === root;
  store(keepHere);
  /** @type {import("./lines.js").Facts} */
  const about = await known;
  lines.showKnowledge(about);
  hand.offer({ moves: about.moves, play: (_, move) => move && follow([move]) });
}

/**
 * Shows a step after the tree has changed.
 * @param {Step | undefined} step
 */
function rewrite(step, save = keep) {
  moves.write(root);
  review.write(root, summary());
  control("review").disabled = !root.next;
  void show(step);
  store(save);
}

/** @param {import("./server.js").Move[]} played */
function follow(played) {
  const last = played.reduce((from, move) => {
    isEdited ||= !childrenOf(from).some((child) => child.move === move.move);
    return stepAfter(from, move);
  }, current);
  rewrite(last);
}

async function reviewGame() {
  const sent = flatStudy(tags, root);
  const showProgress = (/** @type {{ done?: number }} */ { done = 1 }) => {
    control("review").textContent = `${Math.round(100 * done)}%`;
  };
  lines.stop();
  try {
    const { game } = await ask("review", sent, reviews.renew(), showProgress);
    if (JSON.stringify(flatStudy(tags, root)) !== JSON.stringify(sent)) return say("The game changed during its review.");
    load(game, placeOf(current));
    isEdited = true;
    rewrite(current);
  } finally {
    control("review").textContent = "Review";
  }
}

/**
 * @param {Game} game
 * @param {string[]} place
 */
function load(game, place) {
  const tree = readTree(game.line);
  current = stepAt(tree, place);
  [tags, root] = [{ ...game.tags }, tree];
  reviewed = { summary: game.summary, of: mainLineText() };
}

/**
 * A game with no moves.
 * @param {string} start
 * @returns {Game}
 */
export function gameFrom(start) {
  return { tags: {}, summary: null, line: { start, items: [] } };
}

/**
 * Puts a game on the analysis board, unless the user would rather keep the work that is there.
 * @param {Game} game
 * @param {{ place?: string[], isSetUp?: boolean }} [how] The step to show, and whether the game is from the editor.
 * @returns {Promise<boolean>} Whether it was opened.
 */
export async function openGame(game, { place = [], isSetUp = false } = {}) {
  // The editor starts from the position on show, so only moves can be lost to it.
  const losesWork = isEdited && (hasMoves() || !isSetUp);
  if (losesWork && !(await isConfirmed("Replace the analysis, and lose your changes to it?"))) return false;
  replace(game, place, isSetUp);
  return true;
}

/**
 * @param {Game} game
 * @param {string[]} place
 */
function replace(game, place = [], isWork = false) {
  load(game, place);
  [near, isEdited] = [nearSide(), isWork];
  store(keep);
}

/** @type {import("./main.js").Mode} */
export const analysis = {
  async restore() {
    await restore("analysis", (kept) => {
      load(kept.game, kept.place);
      // What was kept without saying may well be edited.
      isEdited = kept.isEdited ?? hasMoves();
      near = kept.near === "White" ? "White" : "Black";
      Object.assign(lines.settings, kept.engine);
    });
    store(keepHere);
  },

  enter() {
    const about = facts(tags.Event, tags.Date, tags.Result);
    seat({ Black: { name: facts(tags.Black) || "Black", note: about }, White: { name: facts(tags.White) || "White" } });
    face(near);
    rewrite(current, keepHere);
  },

  leave() {
    lines.stop();
    questions.renew();
    reviews.renew();
  },

  study: () => ({ tags, root, current }),

  actions: {
    first: () => show(root),
    back: () => show(current.previous),
    forward: () => show(childrenOf(current)[0]),
    last: () => show(stepsFrom(current).at(-1)),
    above: () => show(neighbour(current, -1)),
    below: () => show(neighbour(current, 1)),
    playBest: () => lines.best && follow([lines.best]),
    deeper: () => lines.search(pathTo(current), true),
    review: reviewGame,

    flip() {
      near = near === "Black" ? "White" : "Black";
      face(near);
      store(keepHere);
    },

    toggleEngine() {
      lines.settings.isOn = !lines.settings.isOn;
      rewrite(current);
    },

    promote() {
      promote(current);
      isEdited = true;
      rewrite(current);
    },

    async remove() {
      const step = current;
      if (childrenOf(step).length > 0 && !(await isConfirmed("Delete this move and all that follows it?"))) return;
      remove(step);
      isEdited = true;
      rewrite(step.previous);
    },

    async reset() {
      if ((hasMoves() || isEdited) && !(await isConfirmed("Clear the analysis board and its moves?"))) return;
      replace(gameFrom(START));
      analysis.enter();
    },
  },
};

const lineCount = findAs(HTMLSelectElement, "#line-count");
lineCount.addEventListener("change", () => {
  lines.settings.count = Number(lineCount.value);
  lineCount.blur();
  rewrite(current);
});
