// Written from the Rust types by `UPDATE_TYPES=1 cargo test types_are`.

export type Api = {
  collect: { question: Blob, answer: Collected },
  about: { question: null, answer: About },
  position: { question: Path, answer: Facts },
  move: { question: TypedMove, answer: string },
  analyse: { question: Search, answer: Report },
  problem: { question: GameRef, answer: Posed },
  weigh: { question: Trial, answer: Comparison },
  prove: { question: Path, answer: Insight },
  traps: { question: Path, answer: Insight },
  ballots: { question: DeckName, answer: Array<Ballot> },
  read: { question: Typed, answer: Game },
  save: { question: Game, answer: Saved },
  review: { question: Game, answer: Reviewing },
  games: { question: Selecting, answer: Listing },
  game: { question: GameRef, answer: Game },
  explore: { question: Exploring, answer: Explored },
  export: { question: CollectionRef, answer: Exported },
  play: { question: GameState, answer: View },
  act: { question: Turn, answer: Action },
  draw: { question: GameState, answer: DrawAnswer },
  plan: { question: Size, answer: Plan },
  build: { question: Size, answer: Building },
};

export type About = { named: Named | null, tablePieces: number,
/**
 * Whether `plan` and `build` are answered.
 */
buildsTables: boolean, largestFileMebibytes: number, searches: Array<string>,
/**
 * From a random mover up to full strength.
 */
levels: Array<RatedLevel>, };

/**
 * An [`Act`] under the laws, or one of the ways to end a game that they do not govern.
 */
export type Action = { "kind": "move", route: Array<number>, } | { "kind": "touch", square: number, } | { "kind": "arrange", begin: boolean, } | { "kind": "huff", square: number, } | { "kind": "compel" } | { "kind": "stand" } | { "kind": "delay", milliseconds: number, } | { "kind": "resign" } | { "kind": "flag" } | { "kind": "draw" };

export type Ballot = { name: string, opening: string, path: Path, };

/**
 * A move's part in a loss.
 */
export type Blame = "The losing move" | "Perhaps the losing move";

export type BookMove = { evaluation: Evaluation,
/**
 * Whether its score is near enough to the best.
 */
sound: boolean,
/**
 * Whether it is an only move.
 */
only: boolean,
/**
 * The plies of best play that the book knows, this move included.
 */
depth: number, move: string, fen: string, };

export type Building = {
/**
 * The share of the work.
 */
done: number, };

export type Collected = { id: string, games: number,
/**
 * The game, if there is just one.
 */
only: Game | null,
/**
 * Where that game is first shown.
 */
ply: number, warnings: Array<string>, };

/**
 * A file that the board has been sent, and what the page has made of it since.
 */
export type CollectionRef = { id: string, edits: Array<Edit>, };

/**
 * A side. `!color` is its opponent.
 */
export type Color = "Black" | "White";

export type Comparison = {
/**
 * None if there is no move.
 */
best: Weighed | null, tried: Weighed | null, };

export type DeckName = { deck: string, };

export type DrawAnswer = {
/**
 * Why the draw is declined, if it is.
 */
refusal: string | null, };

/**
 * A game that replaces the one of its number, or is added if the file has no such number.
 */
export type Edit = { number: number, game: Game, };

export type End = { result: string, cause: string, };

/**
 * A score in the forms that a page shows.
 */
export type Evaluation = { words: string, leader: Color | null,
/**
 * Black's expected share of the point.
 */
black: number, proven: boolean,
/**
 * For Black.
 */
score: number, };

export type Explored = { total: Tally,
/**
 * The most played first.
 */
moves: Array<TalliedMove>, };

export type Exploring = { collection: CollectionRef, fen: string, };

export type Exported = {
/**
 * The file keeps its encoding, which JSON cannot.
 */
base64: string, pdn: boolean, };

export type Facts = { moves: Array<Played>,
/**
 * Why the game is over, if it is.
 */
outcome: string | null, result: string | null, opening: string, book: Array<BookMove>, tables: Array<TableMove>, };

/**
 * A game with its notes and variations.
 *
 * Browsers store this shape, so a change needs a version in `web/board/model/upgrade.js`.
 */
export type Game = { tags: Array<[string, string]>, start: string, items: Array<Item>, };

export type GameRef = { collection: CollectionRef, number: number, };

/**
 * A game as the page keeps it. Browsers store this shape, so a change needs a version in `upgrade.js`.
 */
export type GameState = { opening: Path, laws: boolean,
/**
 * The first player's colour, if it was chosen and not left to the lot.
 */
color: Color | null, lot: number,
/**
 * The games of the match before this one.
 */
round: number, deeds: Array<Signed>, };

/**
 * A line from the position that was asked about.
 */
export type Illustration = { caption: string, pv: Array<Played>,
/**
 * How many of the moves only lead up to it.
 */
lead: number,
/**
 * The plies, counted from 1, that are only moves.
 */
only: Array<number>, };

/**
 * A finding, with the lines that bear it out.
 */
export type Insight = { heading: string, lines: Array<Illustration>, };

/**
 * A variation lies between an `open` and a `close`, since JSON cannot nest as deeply as PDN.
 */
export type Item = { "kind": "move", move: string, fen: string, mark: string, judged: Judged | null, } | { "kind": "setup", fen: string, } | { "kind": "comment", text: string, } | { "kind": "open", start: string, } | { "kind": "close" };

/**
 * What a review made of a move.
 */
export type Judged = { verdict: Verdict, blame: Blame | null, evaluation: Evaluation, };

export type Line = { evaluation: Evaluation, pv: Array<Played>, };

export type Listing = { total: number, rows: Array<Row>, };

/**
 * The collection that the command line names.
 */
export type Named = { id: string, name: string, games: number, };

export type Order = "number" | "newest" | "oldest" | "black" | "white" | "event" | "shortest" | "longest";

/**
 * A position, as the moves that lead to it, since they count toward the draw rules.
 */
export type Path = { start: string, moves: Array<string>, };

/**
 * What a build needs, in words.
 */
export type Plan = { folder: string, complete: boolean, disk: string, memory: string, time: string,
/**
 * Why it cannot be done.
 */
obstacle: string | null, };

/**
 * A move, and the position after it.
 */
export type Played = { move: string, fen: string, };

/**
 * A game of a collection, as a problem.
 */
export type Posed = { title: string, start: string, claim: { value: Wdl | null, best: string[], avoid: string[], solution: string[] }, };

/**
 * A value of `skill`, and its rating among programs.
 */
export type RatedLevel = { skill: number, elo: number, margin: number, };

export type Report = { depth: number, nps: number,
/**
 * Whether the endgame tables gave it, with no search.
 */
tables: boolean, evaluation: Evaluation, lines: Array<Line>, };

export type Reviewing = {
/**
 * The share of the work.
 */
done: number,
/**
 * In the last answer only.
 */
game: Game | null, };

export type Row = { number: number, black: string, white: string, event: string, date: string, result: string, plies: number,
/**
 * Where it reaches the position that was asked for.
 */
ply: number, edited: boolean,
/**
 * Why it could not be read.
 */
fault: string | null, };

export type Saved = { pdn: string, };

export type Search = { lines: number,
/**
 * The moves to search, or none for all.
 */
only: Array<string>, deeper: boolean, start: string, moves: Array<string>, };

export type Selecting = { collection: CollectionRef, selection: Selection, };

export type Selection = {
/**
 * Words of the tags and comments, or a game's number.
 */
words: string, result: string | null, reaching: string | null, eitherColour: boolean, unique: boolean,
/**
 * Only the games that start from a set-up position.
 */
problems: boolean, order: Order, skip: number, count: number, };

export type Signed = { by: Color, } & ({ "kind": "move", route: Array<number>, } | { "kind": "touch", square: number, } | { "kind": "arrange", begin: boolean, } | { "kind": "huff", square: number, } | { "kind": "compel" } | { "kind": "stand" } | { "kind": "delay", milliseconds: number, } | { "kind": "resign" } | { "kind": "flag" } | { "kind": "draw" });

export type Size = { pieces: number, };

export type TableMove = { evaluation: Evaluation, move: string, fen: string, };

export type TalliedMove = { tally: Tally, move: string, fen: string, };

export type Tally = { games: number, black: number, draw: number, white: number, };

/**
 * In milliseconds.
 */
export type TimeLeft = { remaining: number, increment: number, };

export type Trial = { move: string | null, start: string, moves: Array<string>, };

export type Turn = { sheet: GameState, skill: number, clock: TimeLeft | null, };

export type Typed = { text: string, };

export type TypedMove = { fen: string, text: string,
/**
 * Whether a referee is to judge the move, whatever it is.
 */
laws: boolean, };

/**
 * What is said of a move, from harmless to worst.
 */
export type Verdict = "forced" | "best" | "good" | "inaccuracy" | "mistake" | "blunder";

/**
 * What a game's state comes to.
 */
export type View = {
/**
 * How many actions there have been.
 */
deeds: number,
/**
 * The first player's colour.
 */
player: Color, turn: Color, game: Game, opening: string, moves: Array<Played>, choices: Array<Action>, touched: number | null, arranging: boolean, compelled: boolean,
/**
 * The square whose piece has just cost a caution.
 */
caution: number | null, cautioned: Array<Color>,
/**
 * The milliseconds before time is called, and those after.
 */
allowed: number, grace: number, ending: End | null, };

/**
 * The result with best play, for the side to move. Greater is better.
 */
export type Wdl = "loss" | "draw" | "win";

export type Weighed = {
/**
 * For the side that makes the move: the proven result, or else the likely one.
 */
value: Wdl, evaluation: Evaluation, move: string, fen: string, };
