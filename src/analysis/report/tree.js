/** A game as a tree of steps, read from and written to the lines that `json.rs` describes. */

import { routeOf } from "./board.js";

/**
 * @typedef {"Black" | "White"} Color
 * @typedef {{ evaluation: string, black: number }} Evaluation `black` is Black's expected share of the point.
 * @typedef {Evaluation & { verdict: string }} Judged
 *
 * @typedef {{ kind: "move", move: string, mark: string, fen: string, judged?: Judged | null }
 *   | { kind: "setup", fen: string }
 *   | { kind: "comment", text: string }
 *   | { kind: "variation", line: Line }} Item
 * @typedef {{ start: string, items: Item[] }} Line
 *
 * @typedef {{ accuracy: number | null, inaccuracies: number, mistakes: number, blunders: number }} Side
 * @typedef {{ black: Side, white: Side, losing_ply: number | null }} Summary
 * @typedef {{ tags: Record<string, string>, summary: Summary | null, line: Line }} Game
 *
 * @typedef {object} Step A position, and how it was reached.
 * @property {string} fen
 * @property {string} [move] None at the start, or where the board is set up afresh.
 * @property {string} mark
 * @property {string[]} preface The comments before the first move of a variation.
 * @property {string[]} comments
 * @property {Judged | null} [judged]
 * @property {number} count The number of the move to be played from here.
 * @property {Step} [previous]
 * @property {Step} [next]
 * @property {Step[]} branches The alternatives to `next`.
 */

/**
 * @param {string} fen
 * @returns {Color}
 */
export function turnOf(fen) {
  return fen.startsWith("B") ? "Black" : "White";
}

/**
 * A step that `previous` does not lead to yet.
 * @param {{ fen: string, move?: string, mark?: string, judged?: Judged | null }} reached
 * @param {Step} [previous]
 * @returns {Step}
 */
export function newStep({ fen, move, mark = "", judged }, previous) {
  const endsRound = previous && turnOf(previous.fen) === "White" && turnOf(fen) === "Black";
  const count = (previous?.count ?? 1) + (endsRound ? 1 : 0);
  return { fen, move, mark, judged, count, previous, preface: [], comments: [], branches: [] };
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
 * The squares that a piece travels between two steps; none unless they are neighbours.
 * @param {Step | undefined} from
 * @param {Step} to
 */
export function slideBetween(from, to) {
  if (from && to.previous === from) return routeOf(to.move);
  return from?.previous === to ? routeOf(from.move).reverse() : [];
}

/**
 * Gives the first step.
 * @param {Line} line
 */
export function readTree(line) {
  const root = newStep({ fen: line.start });
  readItems(line.items, root, false);
  return root;
}

/**
 * @param {Item[]} items
 * @param {Step} origin
 * @param {boolean} isVariation
 */
function readItems(items, origin, isVariation) {
  /** @type {string[]} */
  const preface = [];
  let last = origin;
  for (const item of items) {
    const opensBranch = isVariation && last === origin;
    if (item.kind === "comment") {
      (opensBranch ? preface : last.comments).push(item.text);
    } else if (item.kind === "variation") {
      const start = last.fen === item.line.start ? last : (last.previous ?? last);
      readItems(item.line.items, start, true);
    } else {
      const step = newStep(item, last);
      if (opensBranch) origin.branches.push(Object.assign(step, { preface }));
      else last.next = step;
      last = step;
    }
  }
  if (last === origin) origin.comments.push(...preface);
}

/**
 * The variations that are written after a step: the alternatives to its move, and then any ways
 * to go on from it that have no move to be an alternative to.
 * @param {Step} step
 */
export function variationsAfter(step) {
  const alternatives = step.move && step.previous?.next === step ? step.previous.branches : [];
  return [...alternatives, ...(step.next?.move ? [] : step.branches)];
}

/**
 * The line that begins with `first`, which is the root of a tree or one of its branches.
 * @param {Step} first
 * @returns {Line}
 */
export function writeTree(first) {
  /** @type {Item[]} */
  const items = [];
  for (const step of stepsFrom(first)) {
    const { fen, move, mark, judged } = step;
    for (const text of step.preface) items.push({ kind: "comment", text });
    if (step.previous) items.push(move ? { kind: "move", move, mark, fen, judged } : { kind: "setup", fen });
    for (const text of step.comments) items.push({ kind: "comment", text });
    for (const branch of variationsAfter(step)) items.push({ kind: "variation", line: writeTree(branch) });
  }
  return { start: (first.previous ?? first).fen, items };
}
