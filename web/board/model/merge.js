/** Joins two sets of changes to one game, such as a dialog's and a review's, or those of two tabs. */

import { childrenOf, newStep, readTree, wayOf, writeLine } from "#shared/tree.js";

/**
 * @import { Game } from "#shared/api.js"
 * @import { Note, Step } from "#shared/tree.js"
 *
 * @typedef {number} Id The same moves from the start have the same one in each version of the game.
 * @typedef {string | Id} Entry A comment or a variation.
 * @typedef {{ step: Step, parent?: Id, next?: Id, preface: Entry[], notes: Entry[] }} Node
 * @typedef {Map<Id, Node>} Version
 */

/**
 * @template Value
 * @param {Value} one
 * @param {Value} other
 */
export const isSame = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

/**
 * `base` with the changes of both sides. No comment or move that either has added is lost, even if
 * the other has deleted the move that it hangs on. Where both set one mark or tag, `ours` has it.
 * @param {Game} base
 * @param {Game} ours
 * @param {Game} theirs
 * @param {{ yields?: boolean }} [how] Whether `theirs` gives up what it added to moves that `ours` deleted.
 * @returns {Game}
 */
export function merge(base, ours, theirs, { yields = false } = {}) {
  if (isSame(base, theirs)) return ours;
  if (isSame(base, ours)) return theirs;
  /** @type {Map<string, Id>} */
  const ids = new Map();
  const root = mergeTrees(versionOf(base, ids), versionOf(ours, ids), versionOf(theirs, ids), yields);
  return { tags: mergeTags(base.tags, ours.tags, theirs.tags), start: base.start, items: writeLine(root) };
}

/**
 * @param {Game} game
 * @param {Map<string, Id>} ids Those given out so far. A step's is greater than its parent's.
 * @returns {Version}
 */
function versionOf(game, ids) {
  const own = new Map([[readTree(game), 0]]);
  for (const [step, parent] of own) {
    for (const [key, child] of keyed(childrenOf(step), (each) => `${parent} ${wayOf(each)}`)) {
      const id = ids.get(key) ?? ids.size + 1;
      ids.set(key, id);
      own.set(child, id);
    }
  }
  const idOf = (/** @type {Step | undefined} */ step) => step && own.get(step);
  const entries = (/** @type {Note[]} */ notes) => notes.map((note) => (typeof note === "string" ? note : (idOf(note) ?? 0)));
  const nodeOf = (/** @type {Step} */ step) => ({ step, parent: idOf(step.previous), next: idOf(step.next), preface: entries(step.preface), notes: entries(step.notes) });
  return new Map([...own].map(([step, id]) => [id, nodeOf(step)]));
}

/**
 * The steps that must stay: those that both sides have or that one has worked on, and the way to them.
 * @param {Version} base
 * @param {Version} side
 * @param {Version} other
 */
function neededBy(base, side, other) {
  /** @type {Set<Id>} */
  const needed = new Set();
  const comments = (/** @type {Node} */ { preface, notes }) => [...preface, ...notes].filter((note) => typeof note === "string");
  for (const [id, node] of side) {
    const old = base.get(id);
    const isNeeded = other.has(id) || !old || old.step.mark !== node.step.mark || comments(node).some((text) => !comments(old).includes(text));
    for (let up = isNeeded ? id : undefined; up !== undefined && !needed.has(up); up = side.get(up)?.parent) needed.add(up);
  }
  return needed;
}

/**
 * Gives the root.
 * @param {Version} base
 * @param {Version} ours
 * @param {Version} theirs
 * @param {boolean} yields
 */
function mergeTrees(base, ours, theirs, yields) {
  const needed = new Set([...neededBy(base, ours, theirs), ...(yields ? [] : neededBy(base, theirs, ours))]);
  const stays = (/** @type {Id | undefined} */ id) => id !== undefined && (needed.has(id) || !base.has(id));
  /** @type {Version} */
  const merged = new Map();
  for (const [id, node] of [...new Map([...theirs, ...ours])].filter(([each]) => stays(each)).sort(([a], [b]) => a - b)) {
    const old = base.get(id) ?? { step: newStep({ fen: "" }), next: undefined, preface: [], notes: [] };
    const [our, their] = [ours.get(id) ?? old, theirs.get(id) ?? old];
    const mark = pick(old.step.mark, our.step.mark, their.step.mark);
    const judged = pick(old.step.judged, our.step.judged, their.step.judged);
    const wanted = pick(old.next, their.next, our.next);
    // A move that one side deleted keeps its place, if it stays after all.
    const isHeir = (/** @type {Id | undefined} */ each) => wanted !== undefined || !ours.has(each ?? 0) || !theirs.has(each ?? 0);
    merged.set(id, {
      step: newStep({ ...node.step, mark, judged }, merged.get(node.parent ?? -1)?.step),
      next: [wanted, ...[their.next, our.next].filter(isHeir)].find(stays),
      preface: mergeLists(old.preface, our.preface, their.preface),
      notes: mergeLists(old.notes, our.notes, their.notes),
    });
  }
  return link(merged, needed);
}

/**
 * Writes each variation just once: where it is first listed, or else after the move that it replaces.
 * @param {Version} nodes
 * @param {Set<Id>} needed
 */
function link(nodes, needed) {
  const unwritten = new Set(nodes.keys());
  for (const { next = -1 } of nodes.values()) unwritten.delete(next);
  /** @type {(entries: Entry[]) => Note[]} */
  const write = (entries) =>
    entries.flatMap((entry) => {
      if (typeof entry === "string") return [entry];
      const first = unwritten.delete(entry) ? nodes.get(entry) : undefined;
      for (let node = first; node; node = nodes.get(node.next ?? -1)) {
        Object.assign(node.step, { preface: write(node.preface), notes: write(node.notes), next: nodes.get(node.next ?? -1)?.step });
      }
      return /** @type {Note[]} */ (first ? [first.step] : []);
    });
  const [root] = write([0]);
  for (const id of unwritten) {
    const from = needed.has(id) ? nodes.get(id)?.step.previous : undefined;
    (from?.next?.move ? from.next : from)?.notes.push(...write([id]));
  }
  return /** @type {Step} */ (root);
}

/**
 * `first` if it has changed, and otherwise `second`.
 * @template Value
 * @param {Value} base
 * @param {Value} first
 * @param {Value} second
 */
function pick(base, first, second) {
  return isSame(base, first) ? second : first;
}

/**
 * A list by keys that tell equal entries apart by their order.
 * @template Value
 * @param {Value[]} list
 * @param {(value: Value) => string} nameOf
 */
function keyed(list, nameOf = JSON.stringify) {
  /** @type {Map<string, Value>} */
  const values = new Map();
  for (const value of list) {
    let key = nameOf(value);
    while (values.has(key)) key += "'";
    values.set(key, value);
  }
  return values;
}

/**
 * `theirs`, without what `ours` removed, and with what it added, each after its neighbour there.
 * @template Value
 * @param {Value[]} base
 * @param {Value[]} ours
 * @param {Value[]} theirs
 */
function mergeLists(base, ours, theirs) {
  const [old, our, their] = [keyed(base), keyed(ours), keyed(theirs)];
  const merged = [...their].filter(([key]) => our.has(key) || !old.has(key));
  let place = 0;
  for (const [key, value] of our) {
    if (!old.has(key) && !their.has(key)) merged.splice(place, 0, [key, value]);
    place = Math.max(place, merged.findIndex(([other]) => other === key) + 1);
  }
  return merged.map(([, value]) => value);
}

/**
 * @param {Game["tags"]} base
 * @param {Game["tags"]} ours
 * @param {Game["tags"]} theirs
 */
function mergeTags(base, ours, theirs) {
  const byName = (/** @type {Game["tags"]} */ tags) => keyed(tags, ([name]) => name);
  const [old, our, their] = [byName(base), byName(ours), byName(theirs)];
  const tags = [...new Set([...their.keys(), ...our.keys()])].map((key) => pick(old.get(key), our.get(key), their.get(key)));
  return tags.filter((tag) => tag !== undefined);
}
