/**
 * A game as a tree of steps. Each comment and variation stays where its author wrote it, so a
 * tree is written back as the items that it was read from.
 */

import { routeOf, turnOf } from "#shared/notation.js";

/**
 * @import { Game, Item, Judged, Path } from "#shared/api.js"
 *
 * @typedef {string | Step} Note A comment, or the first step of a variation.
 *
 * @typedef {object} Step A position, and how it was reached.
 * @property {string} fen
 * @property {string} [move] None at the start, or where the board is set up afresh.
 * @property {string} mark
 * @property {Judged | null} judged
 * @property {number} count The number of the move to be played from here.
 * @property {Note[]} preface What stands before the first step of a variation.
 * @property {Note[]} notes What stands after this step.
 * @property {Step} [previous]
 * @property {Step} [next] In the same line.
 * @property {Step[]} branches The variations that start here, wherever they are written.
 */

/**
 * A step that `previous` does not lead to yet.
 * @param {{ fen: string, move?: string, mark?: string, judged?: Judged | null }} reached
 * @param {Step} [previous]
 * @returns {Step}
 */
export function newStep({ fen, move, mark = "", judged = null }, previous) {
  const endsRound = previous && turnOf(previous.fen) === "White" && turnOf(fen) === "Black";
  const count = (previous?.count ?? 1) + (endsRound ? 1 : 0);
  return { fen, move, mark, judged, count, previous, preface: [], notes: [], branches: [] };
}

/**
 * Gives the root, which is the first position.
 * @param {Omit<Game, "tags">} game
 */
export function readTree({ start, items }) {
  const root = newStep({ fen: start });
  readLine(items.values(), root);
  return root;
}

/**
 * Takes the items of one line.
 * @param {IterableIterator<Item>} items
 * @param {Step} origin
 * @param {Note[]} [among] Where the line is written, if it is a variation.
 */
function readLine(items, origin, among) {
  /** @type {Note[]} */
  const preface = [];
  let last = origin;
  for (const item of items) {
    if (item.kind === "close") break;
    const notes = among && last === origin ? preface : last.notes;
    if (item.kind === "comment") {
      notes.push(item.text);
    } else if (item.kind === "open") {
      readLine(items, last.fen === item.start ? last : (last.previous ?? last), notes);
    } else if (among && last === origin) {
      last = { ...newStep(item, origin), preface };
      among.push(last);
      origin.branches.push(last);
    } else {
      last.next = newStep(item, last);
      last = last.next;
    }
  }
  if (last === origin) among?.push(...preface);
}

/**
 * The items of the line that begins with `first`.
 * @param {Step} first
 * @returns {Item[]}
 */
export function writeLine(first) {
  return stepsFrom(first).flatMap((step) => [
    ...step.preface.flatMap(writeNote),
    ...(step.previous ? [writeStep(step)] : []),
    ...step.notes.flatMap(writeNote),
  ]);
}

/**
 * @param {Step} step
 * @returns {Item}
 */
function writeStep({ move, fen, mark, judged }) {
  return move ? { kind: "move", move, fen, mark, judged } : { kind: "setup", fen };
}

/**
 * @param {Note} note
 * @returns {Item[]}
 */
export function writeNote(note) {
  if (typeof note === "string") return [{ kind: "comment", text: note }];
  return [{ kind: "open", start: (note.previous ?? note).fen }, ...writeLine(note), { kind: "close" }];
}

/**
 * The steps from `first` to the end of its line.
 * @param {Step | undefined} first
 */
export function stepsFrom(first) {
  const steps = [];
  for (let step = first; step; step = step.next) steps.push(step);
  return steps;
}

/**
 * Every step of a line and its variations, in the order in which they are written.
 * @param {Note} first
 * @returns {Step[]}
 */
export function everyStep(first) {
  if (typeof first === "string") return [];
  return stepsFrom(first).flatMap((step) => [...step.preface.flatMap(everyStep), step, ...step.notes.flatMap(everyStep)]);
}

/**
 * The steps that follow this one, that of its own line first.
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

/** @param {Step} step */
export function isOnMainLine(step) {
  return trailTo(step).every((passed) => passed.previous?.next === passed);
}

/**
 * What tells a step from the others that follow the same position.
 * @param {{ move?: string, fen: string }} step
 */
export function wayOf({ move, fen }) {
  return move ?? fen;
}

/**
 * The steps that go furthest along `ways`. Several lines may begin alike.
 * @param {Step} from
 * @param {string[]} ways
 * @returns {Step[]}
 */
export function follow(from, [way, ...rest]) {
  const fitting = childrenOf(from).filter((child) => wayOf(child) === way);
  const trails = fitting.map((child) => [child, ...follow(child, rest)]);
  return trails.reduce((best, trail) => (trail.length > best.length ? trail : best), []);
}

/**
 * The moves to a step from the start, or from the last set-up.
 * @param {Step} last
 * @returns {Path}
 */
export function pathTo(last) {
  const moves = [];
  let step = last;
  for (; step.move && step.previous; step = step.previous) moves.push(step.move);
  return { start: step.fen, moves: moves.reverse() };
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

/**
 * The squares that a piece travels from one position to a step; none unless they are neighbours.
 * @param {Step | undefined} from
 * @param {Step} to
 */
export function slideBetween(from, to) {
  if (from && to.previous?.fen === from.fen) return routeOf(to.move);
  return from?.previous?.fen === to.fen ? routeOf(from.move).reverse() : [];
}

/**
 * A move with its number and mark, such as `7… 22-18?`.
 * @param {Step} step
 */
export function numbered({ previous, move, mark }) {
  if (!previous || !move) return "";
  return `${previous.count}${turnOf(previous.fen) === "Black" ? "." : "…"}\u00a0${move}${mark}`;
}
