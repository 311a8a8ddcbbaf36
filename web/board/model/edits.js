/** The ways to change a study. Each gives a new one. */

import { tagOf } from "#shared/notation.js";
import { everyStep, follow, isOnMainLine, newStep, stepsFrom, trailTo, wayOf } from "#shared/tree.js";
import { currentOf, edit } from "./study.js";

/**
 * @import { Game, Played } from "#shared/api.js"
 * @import { Note, Step } from "#shared/tree.js"
 * @import { Study } from "./study.js"
 */

const ACCURACY_TAGS = ["BlackAccuracy", "WhiteAccuracy", "ReviewDepth"];

/**
 * Follows `moves` as far as the tree has them, and adds the rest. Gives the last step.
 * @param {Step} from
 * @param {{ move?: string, fen: string }[]} moves
 * @param {boolean} mayExtend Whether the main line may grow.
 */
function graft(from, moves, mayExtend) {
  const known = follow(from, moves.map(wayOf));
  let last = known.at(-1) ?? from;
  const keepsMainLine = !mayExtend && isOnMainLine(last);
  for (const [index, { move, fen }] of moves.slice(known.length).entries()) {
    const step = newStep({ move, fen }, last);
    if (last.next?.move) last.next.notes.push(step);
    else if (last.next || (index === 0 && keepsMainLine)) last.notes.push(step);
    else last.next = step;
    last = step;
  }
  return last;
}

/**
 * Plays moves from the step on show. After the end of a game with a result, they are a variation.
 * @param {Study} study
 * @param {{ move?: string, fen: string }[]} moves
 */
export function play(study, moves) {
  return edit(study, (current) => graft(current, moves, !tagOf(study.game, "Result")));
}

/**
 * Adds a line as a variation, with a comment at its end, and stays on the step on show.
 * @param {Study} study
 * @param {Played[]} moves
 * @param {string} comment
 */
export function addLine(study, moves, comment) {
  return edit(study, (current) => {
    const { notes } = graft(current, moves, false);
    if (!notes.includes(comment)) notes.push(comment);
    return current;
  });
}

/**
 * Takes a variation from where it is written, and puts `heirs` there.
 * @param {Step} root
 * @param {Step} first
 * @param {Note[]} heirs
 */
function unhook(root, first, heirs = []) {
  const lists = everyStep(root).flatMap((step) => [step.preface, step.notes]);
  const among = lists.find((notes) => notes.includes(first));
  among?.splice(among.indexOf(first), 1, ...heirs);
}

/** @param {Game["tags"]} tags */
export function withoutAccuracy(tags) {
  return tags.filter(([name]) => !ACCURACY_TAGS.includes(name));
}

/**
 * The tags without what they said of the old main line.
 * @param {Game} game
 * @returns {Game["tags"]}
 */
function withoutOutcome({ tags }) {
  return withoutAccuracy(tags).map(([name, value]) => [name, name === "Result" ? "*" : value]);
}

/**
 * A game from a position that was set up, with the tags of the game that it came from.
 * @param {Game} game
 * @param {string} start
 * @returns {Game}
 */
export function setUp(game, start) {
  const tags = withoutOutcome(game).filter(([name]) => !isDerived(name));
  return { tags, start, items: [] };
}

/** @param {string} name Of a tag. The program writes some, from the first position or from a review. */
export function isDerived(name) {
  return ["fen", "setup", "whilternotes", "evaluations"].includes(name.toLowerCase());
}

/**
 * Deletes the step on show and the rest of its line. The alternatives to it stay variations.
 * @param {Study} study
 */
export function remove(study) {
  const shown = currentOf(study);
  const tags = shown.previous && isOnMainLine(shown) ? withoutOutcome(study.game) : study.game.tags;
  return edit(study, cut, tags);
}

/**
 * @param {Step} step
 * @param {Step} root
 */
function cut(step, root) {
  const { previous } = step;
  if (!previous) return step;
  const alternatives = [...step.preface, ...step.notes].filter((note) => typeof note !== "string" && note.previous === previous);
  if (previous.next === step) {
    previous.next = undefined;
    previous.notes.push(...alternatives);
  } else {
    unhook(root, step, alternatives);
  }
  return previous;
}

/**
 * Makes the way to the step on show the main line. The old one keeps its result, as a comment.
 * @param {Study} study
 */
export function promote(study) {
  const fork = trailTo(currentOf(study)).find((step) => step.previous?.next !== step);
  const displaces = Boolean(fork?.previous?.next);
  const result = displaces && tagOf(study.game, "Result");
  const change = (/** @type {Step} */ current, /** @type {Step} */ root) => {
    if (result) stepsFrom(root).at(-1)?.notes.push(`The game ended ${result}`);
    for (const step of trailTo(current)) raise(root, step);
    return current;
  };
  return edit(study, change, displaces ? withoutOutcome(study.game) : study.game.tags);
}

/**
 * Swaps a variation with the line that it branches from.
 * @param {Step} root
 * @param {Step} step
 */
function raise(root, step) {
  const { previous } = step;
  if (!previous || previous.next === step) return;
  unhook(root, step);
  previous.notes.push(...step.preface.splice(0));
  if (previous.next) (step.move ? step : previous).notes.push(previous.next);
  previous.next = step;
}

/**
 * Replaces a list's comments, each in its place. Empty ones go, and further ones come last.
 * @param {Note[]} notes
 * @param {string[]} comments
 */
function reword(notes, comments) {
  // PDN has no way to put a closing brace in a comment.
  const texts = comments.map((text) => text.replaceAll("{", "(").replaceAll("}", ")").trim());
  const places = notes.some((note) => typeof note === "string") ? notes : ["", ...notes];
  const reworded = places.map((note) => (typeof note === "string" ? (texts.shift() ?? "") : note));
  return [...reworded, ...texts].filter((note) => note !== "");
}

/**
 * A mark without any numbered glyphs, such as `$14`, that follow it.
 * @param {string} mark
 */
export function signOf(mark) {
  return mark.split(" ")[0] ?? "";
}

/**
 * Sets the mark of the step on show, and the comments before and after it.
 * @param {Study} study
 * @param {{ sign: string, before: string[], after: string[] }} notes
 */
export function annotate(study, { sign, before, after }) {
  return edit(study, (current) => {
    if (current.move) current.mark = sign + current.mark.slice(signOf(current.mark).length);
    current.preface = reword(current.preface, before);
    current.notes = reword(current.notes, after);
    return current;
  });
}

/**
 * @param {Study} study
 * @param {Game["tags"]} tags
 */
export function setTags(study, tags) {
  return edit(study, (current) => current, tags);
}
