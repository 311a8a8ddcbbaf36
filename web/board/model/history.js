/** Undo and redo, for any state that is never changed in place. */

/**
 * @template State
 * @typedef {{ past: State[], present: State, future: State[] }} History
 */

const MOST_UNDOS = 500;

/**
 * @template State
 * @param {State} present
 * @returns {History<State>}
 */
export function begin(present) {
  return { past: [], present, future: [] };
}

/**
 * @template State
 * @param {History<State>} history
 * @param {State} next
 * @returns {History<State>}
 */
export function record({ past, present }, next) {
  return { past: [...past, present].slice(-MOST_UNDOS), present: next, future: [] };
}

/**
 * A change that is not worth undoing, such as a step through the game.
 * @template State
 * @param {History<State>} history
 * @param {State} present
 * @returns {History<State>}
 */
export function amend(history, present) {
  return { ...history, present };
}

/**
 * @template State
 * @param {History<State>} history
 * @returns {History<State>}
 */
export function undo(history) {
  const { past, present, future } = history;
  const last = past.at(-1);
  return last === undefined ? history : { past: past.slice(0, -1), present: last, future: [present, ...future] };
}

/**
 * @template State
 * @param {History<State>} history
 * @returns {History<State>}
 */
export function redo(history) {
  const [next, ...future] = history.future;
  return next === undefined ? history : { past: [...history.past, history.present], present: next, future };
}
