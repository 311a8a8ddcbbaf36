/** A game's time: what each side has left, and how long the turn has taken. */

/**
 * @typedef {import("../../analysis/report/tree.js").Color} Color
 * @typedef {{ base: number, increment: number }} TimeControl In milliseconds, as all times are.
 * @typedef {{ Black: number, White: number, turn: number }} Times
 */

const TICK_MILLISECONDS = 100;
/** Below this a clock shows tenths, and looks urgent. */
export const LOW_TIME = 10_000;

/**
 * Such as `4:07`, or `0:08.3`.
 * @param {number} time
 */
export function clockFace(time) {
  const tenths = Math.ceil(Math.max(time, 0) / 100);
  const seconds = time < LOW_TIME ? Math.floor(tenths / 10) : Math.ceil(tenths / 10);
  const face = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return time < LOW_TIME ? `${face}.${tenths % 10}` : face;
}

/** Tells how much time has passed with the page on show, several times a second. */
export class Ticker {
  #timer = 0;
  #last = 0;
  #wasHidden = document.hidden;
  #hear;

  /** @param {(passed: number) => void} hear */
  constructor(hear) {
    this.#hear = hear;
    // So that the time between two ticks is all on show, or all hidden.
    document.addEventListener("visibilitychange", () => this.tick());
  }

  start() {
    this.stop();
    this.#last = performance.now();
    this.#timer = setInterval(() => this.tick(), TICK_MILLISECONDS);
  }

  stop() {
    clearInterval(this.#timer);
    this.#timer = 0;
  }

  /** Tells it now. A busy page gets its ticks late, so each is measured. */
  tick() {
    const [last, wasHidden] = [this.#last, this.#wasHidden];
    [this.#last, this.#wasHidden] = [performance.now(), document.hidden];
    if (this.#timer && !wasHidden) this.#hear(this.#last - last);
  }
}
