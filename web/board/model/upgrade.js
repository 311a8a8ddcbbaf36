/** Brings what an earlier version kept in the browser up to date. */

import { childrenOf, follow, stepsFrom } from "#shared/tree.js";
import { looseHome } from "./kept.js";
import { goTo, rootOf, studyOf } from "./study.js";

/**
 * @import { Item, Judged } from "#shared/api.js"
 * @import { Home } from "./kept.js"
 * @import { Study } from "./study.js"
 *
 * @typedef {Study & { isEdited: boolean, origin?: Home }} OldStudy
 * @typedef {{ verdict: Judged["verdict"], evaluation: string, black: number }} OldJudged
 * @typedef {{ kind: "move", move: string, fen: string, mark: string, judged?: OldJudged | null }
 *   | { kind: "variation", line: OldLine }
 *   | Extract<Item, { kind: "setup" | "comment" }>} OldItem
 * @typedef {{ start: string, items: OldItem[] }} OldLine
 * @typedef {{ tags: Record<string, string>, summary: { losing_ply: number | null } | null, line: OldLine }} OldGame
 * @typedef {{ game: OldGame, place: string[], isEdited?: boolean, near: string, engine: object }} OldAnalysis
 */

export const VERSION = 3;

/**
 * @param {string} part
 * @param {{ version?: unknown }} stored
 * @returns {object}
 */
export function upgrade(part, { version, ...kept }) {
  if (version !== 1 && version !== 2 && version !== VERSION) throw new Error("it is from another version of Whilter");
  if (version === VERSION || part !== "analysis") return kept;
  const { near, engine, ...old } = /** @type {OldAnalysis & { study: OldStudy }} */ (kept);
  return { ...visitFrom(version === 1 ? studyFrom(old) : old.study), near, engine };
}

/**
 * Until version 3 a tab had a copy of the game, with notes that its collection may lack. The copy gets
 * a home of its own, and `origin` says where to look for the same game.
 * @param {OldStudy} study
 */
function visitFrom({ game, place, isEdited, origin }) {
  return { kept: { home: looseHome(), stored: game, ...(isEdited ? { unsaved: game } : { original: game }) }, place, origin };
}

/**
 * Version 1 nested its variations, named its place by the moves, and had a review's summary apart.
 * @param {Omit<OldAnalysis, "near" | "engine">} old
 * @returns {OldStudy}
 */
function studyFrom({ game: { tags, summary, line }, place, isEdited }) {
  const study = studyOf({ tags: Object.entries(tags), start: line.start, items: line.items.flatMap(itemsFrom) });
  const root = rootOf(study);
  const losing = stepsFrom(root).filter((step) => step.move)[(summary?.losing_ply ?? 0) - 1];
  if (losing?.judged) losing.judged.blame = "The losing move";
  return { ...goTo(study, follow(root, place).at(-1)), isEdited: isEdited ?? childrenOf(root).length > 0 };
}

/**
 * @param {OldItem} item
 * @returns {Item[]}
 */
function itemsFrom(item) {
  if (item.kind === "variation") {
    return [{ kind: "open", start: item.line.start }, ...item.line.items.flatMap(itemsFrom), { kind: "close" }];
  }
  return [item.kind === "move" ? { ...item, judged: item.judged ? judgedFrom(item.judged) : null } : item];
}

/**
 * @param {OldJudged} old
 * @returns {Judged}
 */
function judgedFrom({ verdict, evaluation: words, black }) {
  const leader = /** @type {const} */ (["Black", "White"]).find((color) => words.startsWith(color)) ?? null;
  const men = words.split("+")[1];
  const proven = leader !== null && men === undefined;
  const lead = proven ? 10_000 : Math.round(100 * Number(men ?? 0));
  return { verdict, blame: null, evaluation: { words, leader, black, proven, score: leader === "White" ? -lead : lead } };
}
