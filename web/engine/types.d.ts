// Written from the Rust types by `UPDATE_TYPES=1 cargo test types_are`.

export type Api = {
  readPdn: { question: Blob, answer: Array<Reading> },
  describe: { question: Setup, answer: Standing },
  writePdn: { question: [Setup, { [key in string]: string }], answer: string },
  diagram: { question: [Setup, boolean], answer: string },
  configure: { question: { [key in string]: string }, answer: null },
  newGame: { question: null, answer: null },
  analyse: { question: [Setup, Limits], answer: Analysis },
  play: { question: [Setup, Limits], answer: Analysis },
  review: { question: [string, Limits], answer: Review },
};

/**
 * One move of an [`Analysis`].
 */
export type AnalysedLine = {
/**
 * The move.
 */
move: string,
/**
 * The expected play, from the move on.
 */
pv: Array<string>, score: Score,
/**
 * The result, if it is no estimate.
 */
proven: Wdl | null,
/**
 * The chances of a win, a draw and a loss, in thousandths.
 */
wdl: [number, number, number], };

/**
 * The analysis of one position. As JSON it holds no time, so that the same question gets the same
 * bytes.
 *
 * ```
 * use whilter_engine::{Engine, Limits};
 * use whilter_game::rules::Game;
 * use whilter_study::analysis::Analysis;
 *
 * let game = Game::new("B:WK29:BK22,K30".parse()?);
 * let analysis = Analysis::new(&game, Engine::new()?.search(&game, &Limits::depth(4)));
 * assert_eq!(serde_json::to_value(analysis)?["lines"][0]["proven"], "win");
 * # Ok::<(), Box<dyn std::error::Error>>(())
 * ```
 */
export type Analysis = {
/**
 * The position.
 */
fen: string,
/**
 * The best move, if there is any.
 */
best: string | null,
/**
 * The iteration that gave the lines.
 */
depth: number,
/**
 * The positions that were visited.
 */
nodes: number,
/**
 * Best first.
 */
lines: Array<AnalysedLine>,
/**
 * Where the answer came from.
 */
source: "search" | "tablebase" | "book",
/**
 * Every legal move.
 */
legal: Array<string>,
/**
 * How the game has ended, if it has.
 */
outcome: "black" | "white" | "draw" | null, score: Score,
/**
 * The result, if it is no estimate.
 */
proven: Wdl | null,
/**
 * The chances of a win, a draw and a loss, in thousandths.
 */
wdl: [number, number, number], };

/**
 * How sure it is that a move lost the game.
 */
export type Certainty = "proven" | "clear" | "unsettled";

/**
 * A player's time.
 */
export type Clock = {
/**
 * In milliseconds.
 */
remaining: number,
/**
 * The milliseconds that are added after each move.
 */
increment?: number,
/**
 * The moves to make before the clock is refilled.
 */
movestogo?: number, };

/**
 * The rule by which a move lets the opponent draw.
 */
export type DrawByRule = "repetition" | "quiet_play";

/**
 * A move that was played, beside the best one. All scores are for the side that moved.
 */
export type Judgement = {
/**
 * Where the move was played.
 */
fen: string,
/**
 * The move.
 */
move: string,
/**
 * Its score.
 */
score: Score,
/**
 * Its result, if that is proven.
 */
proven: Wdl | null,
/**
 * The best move.
 */
best: string,
/**
 * The score of the best move.
 */
best_score: Score,
/**
 * The result of the best move, if that is proven.
 */
best_proven: Wdl | null,
/**
 * The best move and the play after it.
 */
pv: Array<string>, loss: number, verdict: Verdict, only_move: boolean,
/**
 * The win or the draw that it gives away, if it is a fault that does.
 */
misses: Wdl | null,
/**
 * How many plies deep the other moves were searched; `None` if they needed no search.
 */
depth: number | null,
/**
 * The rule that alone makes it a fault, if one does.
 */
allows_draw?: DrawByRule,
/**
 * Where the best move came from.
 */
source: "search" | "tablebase" | "book", };

/**
 * A search ends at the first of these that it reaches.
 */
export type Limits = {
/**
 * In plies.
 */
depth?: number,
/**
 * The positions to visit.
 */
nodes?: number,
/**
 * In milliseconds.
 */
movetime?: number,
/**
 * That of the side to move. The engine takes what the position needs.
 */
clock?: Clock,
/**
 * With no other limit, search until stopped or until nothing is left to find.
 */
infinite?: boolean,
/**
 * How many of the best moves get a line.
 */
multipv?: number,
/**
 * Choose among these moves only.
 */
searchmoves?: Array<string>, };

/**
 * A game of a PDN file.
 */
export type PdnGame = { tags: { [key in string]: string }, start: string,
/**
 * Those of the main line, up to any fresh set-up of the board.
 */
moves: Array<string>, result: "black" | "white" | "draw" | "unknown",
/**
 * The whole game, with its comments and variations.
 */
pdn: string, };

/**
 * A man or a king.
 */
export type Piece = {
/**
 * From 1 to 32.
 */
square: number, color: "black" | "white", king: boolean, };

export type Reading = { "game": PdnGame } | { "error": string };

/**
 * A game with each move judged.
 */
export type Review = { moves: Array<Judgement>,
/**
 * The game with the review's marks, comments and better lines.
 */
pdn: string,
/**
 * The first move that the opening book does not play.
 */
left_book_ply: number | null,
/**
 * The likeliest suspect, unless that is a missed capture, which is no ply.
 */
losing_ply: number | null,
/**
 * How sure that is.
 */
losing_certainty: Certainty | null,
/**
 * The moves that may have lost, likeliest first.
 */
suspect_plies: Array<number>,
/**
 * The least [`depth`](Judgement::depth) to which any move was checked, if any needed a search.
 */
least_depth: number | null,
/**
 * The positions that were visited for the main line.
 */
nodes: number,
/**
 * How Black played.
 */
black: SideSummary,
/**
 * How White played.
 */
white: SideSummary,
/**
 * The longest ballot that the game's first positions reach, in whatever order of moves.
 */
opening: string | null, opening_name: string | null,
/**
 * Its number among the three-move ballots.
 */
ballot: number | null, };

/**
 * For the side to move: in hundredths of a man, or the moves to a forced win (a loss if negative).
 */
export type Score = { cp: number, mate?: undefined } | { mate: number, cp?: undefined };

/**
 * A position in any form that the program takes, and the moves that follow it.
 */
export type Setup = { position: string, moves: Array<string>, };

/**
 * How one side played.
 */
export type SideSummary = {
/**
 * In per cent, or `None` if the side never had a choice.
 */
accuracy: number | null, inaccuracies: number, mistakes: number, blunders: number, missed_wins: number, lost_draws: number, };

/**
 * What the rules say of a game.
 */
export type Standing = { start: string, moves: Array<string>, fen: string, turn: "black" | "white", pieces: Array<Piece>, legal: Array<string>, outcome: "black" | "white" | "draw" | null, };

/**
 * What is said of a move, from harmless to worst.
 */
export type Verdict = "forced" | "best" | "good" | "inaccuracy" | "mistake" | "blunder";

/**
 * The result with best play, for the side to move. Greater is better.
 */
export type Wdl = "loss" | "draw" | "win";
