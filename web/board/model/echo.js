/** Tells the second half of a double click from a new click, since a click may change what is under it. */

export const DOUBLE_CLICK_MILLISECONDS = 500;
const DOUBLE_CLICK_PIXELS = 12;

/**
 * @typedef {{ time: number, x: number, y: number, target: unknown, isOnce?: boolean }} Press `target` is what it
 *   acts on. `isOnce` is for a button such as Delete, whose second press acts on another thing than its first.
 */

/**
 * Whether `press` is the rest of a double click, and would act on something other than the first did.
 * @param {Press | undefined} first
 * @param {Press} press
 */
export function isStray(first, press) {
  if (!first || (first.target === press.target && !press.isOnce)) return false;
  const isNear = Math.hypot(press.x - first.x, press.y - first.y) <= DOUBLE_CLICK_PIXELS;
  return isNear && press.time - first.time <= DOUBLE_CLICK_MILLISECONDS;
}
