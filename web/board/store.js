/**
 * What the browser keeps. Each tab has a copy of its own, and a new tab starts from the copy that
 * was changed last.
 */

import { VERSION, upgrade } from "./model/upgrade.js";
import { say } from "./notices.js";
import { Refusal, UNAVAILABLE } from "./server.js";

/** @typedef {(part: string, value: object) => void} Keeper `keep`, `keepUp` or `keepHere`. */

/** The text that this tab started from or last kept for new tabs, by part. @type {Map<string, string | null>} */
const shared = new Map();

/** @param {string} part */
const keyOf = (part) => `whilter.${part}`;

/**
 * The text that is kept. A browser that is told to keep nothing throws.
 * @param {() => Storage} storage
 * @param {string} part
 */
function read(storage, part) {
  try {
    return storage().getItem(keyOf(part));
  } catch {
    return null;
  }
}

/**
 * Gives what was kept to `use`. If the text is at fault, it is set aside and not overwritten.
 * @template Kept
 * @param {string} part
 * @param {(kept: Kept) => unknown} use
 */
export async function restore(part, use) {
  const text = read(() => sessionStorage, part) ?? read(() => localStorage, part);
  if (text === null) return;
  try {
    await use(/** @type {Kept} */ (upgrade(part, JSON.parse(text))));
    shared.set(part, text);
  } catch (error) {
    if (error instanceof Refusal && error.status === UNAVAILABLE) throw error;
    write(() => localStorage, `${part}.unread`, text);
    const cause = error instanceof Error ? error.message : error;
    say(`The saved ${part} cannot be read (${cause}). It is set aside in the browser's storage.`);
  }
}

/**
 * Keeps something for this tab.
 * @param {string} part
 * @param {object} value
 */
export function keepHere(part, value) {
  write(() => sessionStorage, part, JSON.stringify({ version: VERSION, ...value }));
}

/**
 * Keeps it for new tabs too. Only what the user does may replace another tab's work.
 * @param {string} part
 * @param {object} value
 */
export function keep(part, value) {
  const text = JSON.stringify({ version: VERSION, ...value });
  for (const storage of [() => sessionStorage, () => localStorage]) write(storage, part, text);
  shared.set(part, read(() => localStorage, part));
}

/** @param {string} part */
const isOurs = (part) => read(() => localStorage, part) === (shared.get(part) ?? null);

/**
 * What another tab has kept since this one last did, if anything.
 * @param {string} part
 */
export function keptElsewhere(part) {
  try {
    return isOurs(part) ? undefined : upgrade(part, JSON.parse(read(() => localStorage, part) ?? ""));
  } catch {
    return undefined;
  }
}

/**
 * Keeps it for new tabs only if their copy is still this tab's.
 * @param {string} part
 * @param {object} value
 */
export function keepUp(part, value) {
  (isOurs(part) ? keep : keepHere)(part, value);
}

let hasWarned = false;

/**
 * @param {() => Storage} storage
 * @param {string} part
 * @param {string} text
 */
function write(storage, part, text) {
  try {
    storage().setItem(keyOf(part), text);
  } catch {
    if (!hasWarned) say("This browser cannot keep the game. Save it before you close the page.");
    hasWarned = true;
  }
}
