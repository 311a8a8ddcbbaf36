/** Drilling one side of a ballot: which line comes next, and which mistakes are still owed. */

/**
 * @import { BookMove, Color, Path } from "#shared/api.js"
 * @typedef {{ name: string, opening: Path, side: Color }} Drill
 * @typedef {{ path: Path, side: Color, owed: number }} Mistake A position that was answered wrongly.
 */

/** A mistake comes back until it has been answered rightly this many times running. */
const TIMES_OWED = 2;

/**
 * @param {Path} path
 * @param {Path} beginning
 */
function beginsWith(path, beginning) {
  return path.start === beginning.start && beginning.moves.every((move, ply) => move === path.moves[ply]);
}

/**
 * The mistakes that belong to a drill, the longest waiting first.
 * @param {Mistake[]} mistakes
 * @param {Omit<Drill, "name">} drill
 */
export function owedIn(mistakes, { opening, side }) {
  return mistakes.filter((mistake) => mistake.side === side && beginsWith(mistake.path, opening));
}

/**
 * Where the next line starts.
 * @param {Mistake[]} mistakes
 * @param {Drill} drill
 */
export function nextLine(mistakes, drill) {
  return owedIn(mistakes, drill)[0]?.path ?? drill.opening;
}

/**
 * The mistakes after a first answer in a position. A hint counts as a wrong one.
 * @param {Mistake[]} mistakes
 * @param {Path} path
 * @param {Color} side
 * @param {boolean} isRight
 * @returns {Mistake[]}
 */
export function answered(mistakes, path, side, isRight) {
  const known = mistakes.find((mistake) => beginsWith(mistake.path, path) && beginsWith(path, mistake.path));
  const owed = isRight ? (known?.owed ?? 0) - 1 : TIMES_OWED;
  const others = mistakes.filter((mistake) => mistake !== known);
  return owed > 0 ? [...others, { path, side, owed }] : others;
}

/**
 * The opponent's move: any sound one.
 * @param {BookMove[]} book
 * @param {number} random From 0 up to 1.
 */
export function tryFrom(book, random) {
  const sound = book.filter((entry) => entry.sound);
  return sound[Math.floor(random * sound.length)];
}
