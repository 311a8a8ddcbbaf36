/** A game, and the step on show. A study is never changed in place. */

import { everyStep, follow, readTree, stepsFrom, trailTo, wayOf, writeLine } from "#shared/tree.js";

/**
 * @import { Game } from "#shared/api.js"
 * @import { Step } from "#shared/tree.js"
 *
 * @typedef {object} Study
 * @property {Game} game
 * @property {number} place The step on show, counted in the order in which the steps are written.
 */

/** @type {WeakMap<Game, Step>} */
const trees = new WeakMap();

/**
 * A game with no moves.
 * @param {string} start
 * @returns {Game}
 */
export function gameFrom(start) {
  return { tags: [], start, items: [] };
}

/**
 * @param {Game} game
 * @returns {Study}
 */
export function studyOf(game) {
  return { game, place: 0 };
}

/**
 * The tree, which is for reading only: `edit` gives one to change.
 * @param {{ game: Game }} study
 */
export function rootOf({ game }) {
  const root = trees.get(game) ?? readTree(game);
  trees.set(game, root);
  return root;
}

/** @param {Study} study */
export function currentOf(study) {
  return everyStep(rootOf(study))[study.place] ?? rootOf(study);
}

/**
 * @param {Study} study
 * @param {Step | undefined} step Of its own tree.
 * @returns {Study}
 */
export function goTo(study, step) {
  return step ? { ...study, place: everyStep(rootOf(study)).indexOf(step) } : study;
}

/**
 * A game that shows a ply of its main line.
 * @param {Game} game
 * @param {number} ply
 */
export function studyAt(game, ply) {
  return goTo(studyOf(game), stepsFrom(rootOf({ game }))[ply]);
}

/**
 * Goes to the step that matches one of another tree, or as near as this game gets.
 * @param {Study} study
 * @param {Step} twin
 */
export function goToTwin(study, twin) {
  const trail = trailTo(twin);
  if ((trail[0]?.previous ?? twin) === rootOf(study)) return goTo(study, twin);
  // What comes after it tells two lines apart that begin alike.
  const found = follow(rootOf(study), [...trail, ...stepsFrom(twin.next)].map(wayOf));
  return goTo(study, found.slice(0, trail.length).at(-1) ?? rootOf(study));
}

/**
 * Lets `change` work on a copy of the tree. If it changes nothing, the game is the same object.
 * @param {Study} study
 * @param {(current: Step, root: Step) => Step} change Gives the step to show.
 * @returns {Study}
 */
export function edit(study, change, tags = study.game.tags) {
  const root = readTree(study.game);
  const before = JSON.stringify([study.game.tags, writeLine(root)]);
  const shown = change(everyStep(root)[study.place] ?? root, root);
  const place = Math.max(everyStep(root).indexOf(shown), 0);
  const items = writeLine(root);
  if (JSON.stringify([tags, items]) === before) return { ...study, place };
  return { game: { tags, start: root.fen, items }, place };
}
