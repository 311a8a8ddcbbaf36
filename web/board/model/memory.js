/** The deepest analysis of each position so far, so that stepping away and back loses nothing. */

/**
 * @import { Api, Report } from "#shared/api.js"
 * @typedef {Api["analyse"]["question"]} Search
 * @typedef {{ report: Report, lines: number, isFinished: boolean }} Memo
 */

const MOST_POSITIONS = 2000;

/** The moves count as well as the position, because of the draw rules. @param {Search} search */
const keyOf = ({ start, moves, only }) => JSON.stringify([start, moves, only.toSorted()]);

export class Memory {
  /** For each position, by the number of lines. @type {Map<string, Map<number, Memo>>} */
  #positions = new Map();

  /**
   * The deepest result with enough lines.
   * @param {Search} search
   * @returns {Memo | undefined}
   */
  recall(search) {
    const memos = [...(this.#positions.get(keyOf(search))?.values() ?? [])];
    const [best] = memos.filter(({ lines }) => lines >= search.lines).sort((a, b) => b.report.depth - a.report.depth);
    return best && { ...best, report: { ...best.report, lines: best.report.lines.slice(0, search.lines) } };
  }

  /**
   * @param {Search} search
   * @param {Report} report
   * @param {boolean} isFinished Whether the search ran to its limit.
   */
  note(search, report, isFinished) {
    const key = keyOf(search);
    const memos = this.#positions.get(key) ?? new Map();
    /** @type {Memo | undefined} */
    const known = memos.get(search.lines);
    memos.set(search.lines, {
      report: known && known.report.depth > report.depth ? known.report : report,
      lines: search.lines,
      isFinished: isFinished || Boolean(known?.isFinished),
    });
    this.#positions.delete(key);
    this.#positions.set(key, memos);
    if (this.#positions.size > MOST_POSITIONS) this.#positions.delete(this.#positions.keys().next().value ?? "");
  }

  forget() {
    this.#positions.clear();
  }
}
