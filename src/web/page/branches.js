/** Finding the way in a game's tree, and changing it. */

import { newStep } from "../../analysis/report/tree.js";

/** @typedef {import("../../analysis/report/tree.js").Step} Step */

/**
 * The steps that follow this one, the main one first.
 * @param {Step | undefined} step
 */
export function childrenOf(step) {
  return step?.next ? [step.next, ...step.branches] : (step?.branches ?? []);
}

/**
 * The steps from the first move to this one.
 * @param {Step} last
 */
export function trailTo(last) {
  const trail = [];
  for (let step = last; step.previous; step = step.previous) trail.push(step);
  return trail.reverse();
}

/**
 * A step's place in its tree, in a form that can be kept.
 * @param {Step} last
 */
export function placeOf(last) {
  return trailTo(last).map(({ move, fen }) => move ?? fen);
}

/**
 * The step at a place, or as far toward it as this tree goes.
 * @param {Step} root
 * @param {string[]} place
 */
export function stepAt(root, place) {
  let step = root;
  for (const way of place) {
    const child = childrenOf(step).find(({ move, fen }) => (move ?? fen) === way);
    if (!child) break;
    step = child;
  }
  return step;
}

/**
 * The moves to a step from the start, or from the last set-up.
 * @param {Step} last
 * @returns {import("./server.js").Path}
 */
export function pathTo(last) {
  const moves = [];
  let step = last;
  for (; step.move && step.previous; step = step.previous) moves.push(step.move);
  return { start: step.fen, moves: moves.reverse() };
}

/**
 * The step that a move leads to, which is added if it is new.
 * @param {Step} from
 * @param {import("./server.js").Move} played
 */
export function stepAfter(from, { move, fen }) {
  const known = childrenOf(from).find((child) => child.move === move);
  if (known) return known;
  const step = newStep({ move, fen }, from);
  if (from.next) from.branches.push(step);
  else from.next = step;
  return step;
}

/**
 * @param {Step | undefined} step
 * @param {Step[]} children
 */
function setChildren(step, [next, ...branches]) {
  if (step) Object.assign(step, { next, branches });
}

/**
 * Makes the way to a step the main line.
 * @param {Step} last
 */
export function promote(last) {
  for (const step of trailTo(last)) {
    setChildren(step.previous, [step, ...childrenOf(step.previous).filter((child) => child !== step)]);
  }
}

/**
 * Removes a step and all that follows it.
 * @param {Step} step
 */
export function remove(step) {
  setChildren(step.previous, childrenOf(step.previous).filter((child) => child !== step));
}

/**
 * The start of the variation above (-1) or below (1) the one that a step is in.
 * @param {Step} last
 * @param {number} direction
 */
export function neighbour(last, direction) {
  const fork = trailTo(last).findLast((step) => childrenOf(step.previous).length > 1);
  const siblings = childrenOf(fork?.previous);
  return fork && siblings[siblings.indexOf(fork) + direction];
}
