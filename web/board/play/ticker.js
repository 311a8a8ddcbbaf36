/** The passing of time, while the page is on show. */

const TICK_MILLISECONDS = 100;

export class Ticker {
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #timer;
  #last = 0;
  #wasHidden = document.hidden;
  #hear;

  /** @param {(passed: number) => void} hear Is told several times a second. */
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
    this.#timer = undefined;
  }

  /** Tells it now. A busy page gets its ticks late, so each is measured. */
  tick() {
    const passed = performance.now() - this.#last;
    const counts = this.#timer && !this.#wasHidden;
    this.#last += passed;
    this.#wasHidden = document.hidden;
    if (counts) this.#hear(passed);
  }
}
