/** The rules and PDN. They take no time, so they run in the caller's thread, whatever the engines are doing. */

import { loadModule } from "./files.js";
import { answerIn, instantiate } from "./instance.js";

/**
 * @import { Api, PdnGame, Setup, Standing } from "./types.js"
 *
 * @typedef {string | number | { start: string, moves: readonly string[] }} PositionLike
 *   A FEN, a list of moves, an opening's name, a ballot's number, a `Game` or a game of `readPdn`.
 */

/** @type {import("./instance.js").Ask} */
let rules;

async function loadRules() {
  rules ??= await instantiate(await loadModule());
}

/**
 * As JSON, which would turn a NaN into a null, and so into no limit at all.
 * @param {unknown} question
 */
export function toJson(question) {
  return JSON.stringify(question, (key, value) => {
    if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError(`${key} cannot be ${value}`);
    return typeof value === "bigint" ? Number(value) : value;
  });
}

/**
 * @template {keyof Api} Name
 * @param {Name} name
 * @param {Api[Name]["question"]} question
 * @returns {Api[Name]["answer"]}
 */
const ask = (name, question) => answerIn(rules(name, toJson(question)));

/**
 * @param {PositionLike} position
 * @returns {Setup}
 */
export function setupOf(position) {
  if (typeof position === "string" || typeof position === "number") return { position: `${position}`, moves: [] };
  if (typeof position?.start === "string" && Array.isArray(position.moves)) return { position: position.start, moves: [...position.moves] };
  throw new TypeError("a position is a text, a ballot's number, a Game or { start, moves }");
}

/** A game under the rules of English checkers. */
export class Game {
  /** @type {Standing} */
  #standing;

  /**
   * @private
   * @param {Setup} setup
   */
  constructor(setup) {
    if (!rules || !setup?.moves) throw new TypeError("a Game is made by `await Game.create()`");
    this.#standing = ask("describe", setup);
  }

  /** @param {PositionLike} position */
  static async create(position = "startpos") {
    const setup = setupOf(position);
    await loadRules();
    return new Game(setup);
  }

  /** The first position, as FEN. */
  get start() {
    return this.#standing.start;
  }

  /** The moves that have been played. */
  get moves() {
    return [...this.#standing.moves];
  }

  /** The current position. */
  get fen() {
    return this.#standing.fen;
  }

  get turn() {
    return this.#standing.turn;
  }

  get pieces() {
    return structuredClone(this.#standing.pieces);
  }

  /** Every legal move, with each square that it lands on: `11-15`, `2x9x18`. */
  get legal() {
    return [...this.#standing.legal];
  }

  /** Who has won, `"draw"`, or null while the game goes on. */
  get outcome() {
    return this.#standing.outcome;
  }

  /**
   * Plays a move, or throws and changes nothing.
   * @param {string} move
   */
  play(move) {
    if (typeof move !== "string") throw new TypeError(`a move is a text such as "11-15", not ${move}`);
    this.#standing = ask("describe", { position: this.start, moves: [...this.moves, move] });
  }

  /** Takes the last move back, and gives it. */
  undo() {
    const { moves } = this;
    const last = moves.pop();
    this.#standing = ask("describe", { position: this.start, moves });
    return last;
  }

  /** @param {Record<string, string>} tags Such as `{ Black: "Wyllie" }`. */
  toPdn(tags = {}) {
    return ask("writePdn", [setupOf(this), tags]);
  }

  /** A picture of the current position. Each dark square has its number as `data-square`. */
  toSvg({ flipped = false } = {}) {
    return ask("diagram", [setupOf(this), flipped]);
  }
}

/**
 * The games of a PDN file. Give it as bytes, and its encoding is found.
 * @param {string | Uint8Array | ArrayBuffer | Blob} file
 * @param {{ onError?: (error: Error) => void }} options With `onError`, a faulty game is passed over instead of thrown.
 * @returns {Promise<PdnGame[]>}
 */
export async function readPdn(file, { onError } = {}) {
  if (typeof file !== "string" && !(file instanceof Blob || file instanceof ArrayBuffer || ArrayBuffer.isView(file))) {
    throw new TypeError("PDN is a text, bytes or a Blob");
  }
  const bytes = new Uint8Array(await new Blob([/** @type {BlobPart} */ (file)]).arrayBuffer());
  await loadRules();
  /** @type {Api["readPdn"]["answer"]} */
  const readings = answerIn(rules("readPdn", bytes));
  return readings.flatMap((reading) => {
    if ("game" in reading) return [reading.game];
    if (!onError) throw new Error(reading.error);
    onError(new Error(reading.error));
    return [];
  });
}
