/** Puts a review into a study that may have been edited while the review ran. */

import { follow, readTree, stepsFrom, wayOf, writeNote } from "#shared/tree.js";
import { ACCURACY_TAGS } from "./edits.js";
import { currentOf, edit, goToTwin, rootOf } from "./study.js";

/**
 * @import { Game } from "#shared/api.js"
 * @import { Step } from "#shared/tree.js"
 * @import { Study } from "./study.js"
 */

/**
 * @param {Study} study
 * @param {Game} sent The game as it was when the review began.
 * @param {Game} reviewed
 * @returns {Study}
 */
export function mergeReview(study, sent, reviewed) {
  const game = study.game === sent ? reviewed : merge(study, sent, reviewed);
  return goToTwin({ ...study, game, isEdited: true }, currentOf(study));
}

/**
 * @param {Study} study
 * @param {Game} sent
 * @param {Game} reviewed
 */
function merge(study, sent, reviewed) {
  const before = stepsFrom(readTree(sent));
  const after = stepsFrom(readTree(reviewed));
  const mainLine = stepsFrom(rootOf(study));
  const isStillMain = before.every((step, ply) => step.fen === mainLine[ply]?.fen);
  const tags = mergeLists(study.game.tags, sent.tags, reviewed.tags, (tag) => JSON.stringify(tag));
  const isOurs = (/** @type {Game["tags"][0]} */ tag) => study.game.tags.includes(tag);
  const fits = (/** @type {string} */ name) =>
    (isStillMain || !ACCURACY_TAGS.includes(name)) && !tags.some((tag) => tag[0] === name && isOurs(tag));

  const change = (/** @type {Step} */ current, /** @type {Step} */ root) => {
    const steps = [root, ...follow(root, before.slice(1).map(wayOf))];
    for (const [ply, step] of steps.entries()) mergeStep(step, before[ply] ?? step, after[ply] ?? step);
    return current;
  };
  return edit(study, change, tags.filter((tag) => isOurs(tag) || fits(tag[0]))).game;
}

/**
 * @param {Step} step
 * @param {Step} before
 * @param {Step} after
 */
function mergeStep(step, before, after) {
  step.judged = after.judged;
  if (step.mark === before.mark) step.mark = after.mark;
  step.notes = mergeLists(step.notes, before.notes, after.notes, (note) => JSON.stringify(writeNote(note)));
}

/**
 * `ours`, without what went between `before` and `after`, and with what came.
 * @template Entry
 * @param {Entry[]} ours
 * @param {Entry[]} before
 * @param {Entry[]} after
 * @param {(entry: Entry) => string} keyOf
 */
function mergeLists(ours, before, after, keyOf) {
  const without = (/** @type {Entry[]} */ list, /** @type {Entry[]} */ unwanted) => {
    const keys = unwanted.map(keyOf);
    return list.filter((entry) => {
      const index = keys.indexOf(keyOf(entry));
      if (index >= 0) keys.splice(index, 1);
      return index < 0;
    });
  };
  return [...without(ours, without(before, after)), ...without(after, before)];
}
