//! What is known of a position without a search.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Answered, Call, Path, read_fen};
use crate::{
    analysis::{json::AsText, report::json::EvaluationJson},
    ballots::Opening,
    book::{Book, BookMove},
    notation::{MoveError, parse_move},
    rules::{Color, DrawRule, Game, Move, Outcome, Position, QUIET_PLY_LIMIT},
    tablebase::{Tablebases, Wdl},
};

/// The board waits for this answer, so a long win is checked against the draw rules only briefly.
const TIME_FOR_TABLES: Duration = Duration::from_millis(50);

#[derive(Serialize)]
pub(super) struct MoveJson {
    r#move: AsText<Move>,
    /// The position after it.
    fen: AsText<Position>,
}

impl MoveJson {
    pub(super) fn new(before: &Position, mv: Move) -> Self {
        Self { r#move: AsText(mv), fen: AsText(before.play(mv)) }
    }
}

/// `moves`, each played from `position`.
pub(super) fn alternatives(position: &Position, moves: &[Move]) -> Vec<MoveJson> {
    moves.iter().map(|&mv| MoveJson::new(position, mv)).collect()
}

pub(super) fn outcome_in_words(outcome: Outcome, position: &Position) -> String {
    let lacking = |loser: Color| if position.pieces(loser).any() { "move" } else { "pieces" };
    match outcome {
        Outcome::Win(winner) => format!("{} has no {} left", !winner, lacking(!winner)),
        Outcome::Draw(DrawRule::Repetition) => "The position has occurred three times".to_owned(),
        Outcome::Draw(DrawRule::NoProgress) => {
            format!("{} moves each with no capture and no man moved", QUIET_PLY_LIMIT / 2)
        }
    }
}

/// Such as `Single Corner, ballot 120`, or nothing.
pub(super) fn opening_in_words(game: &Game) -> String {
    let Opening { ballot, name } = Opening::of(game);
    match (name, ballot) {
        (Some(name), Some(number)) => format!("{name}, ballot {number}"),
        (None, Some(number)) => format!("Ballot {number}"),
        (name, None) => name.unwrap_or_default().to_owned(),
    }
}

pub(super) fn describe(call: &Call) -> Answered {
    let game = call.read::<Path>()?.game()?;
    let position = game.position();
    call.answer(json!({
        "moves": alternatives(position, &position.legal_moves()),
        "outcome": game.outcome().map(|outcome| outcome_in_words(outcome, position)),
        "opening": opening_in_words(&game),
        "book": book_moves(&call.engines.book, position),
        "tables": table_verdicts(&call.engines.tablebases, &game),
    }))
}

#[derive(Serialize)]
struct BookMoveJson {
    #[serde(flatten)]
    played: MoveJson,
    #[serde(flatten)]
    score: EvaluationJson,
    trusted: bool,
}

fn book_moves(book: &Book, position: &Position) -> Vec<BookMoveJson> {
    let describe = |BookMove { mv, score, trusted }| BookMoveJson {
        played: MoveJson::new(position, mv),
        score: EvaluationJson::new(score, position.turn()),
        trusted,
    };
    book.moves(position).into_iter().map(describe).collect()
}

#[derive(Serialize)]
struct VerdictJson {
    #[serde(flatten)]
    played: MoveJson,
    value: AsText<Wdl>,
    /// The winner's moves to the end, if they are known.
    moves: Option<u32>,
}

/// Every move, best first, or none if the tables do not cover the position.
fn table_verdicts(tablebases: &Tablebases, game: &Game) -> Vec<VerdictJson> {
    let start = Instant::now();
    let ranking = tablebases.rank_moves(game, &|| start.elapsed() > TIME_FOR_TABLES);
    let moves = ranking.into_iter().flat_map(|ranking| ranking.moves);
    moves
        .map(|ranked| VerdictJson {
            played: MoveJson::new(game.position(), ranked.mv),
            value: AsText(ranked.probe().value),
            moves: ranked.probe().plies.map(|plies| plies.div_ceil(2)),
        })
        .collect()
}

/// Gives a typed move in full, or says what is wrong with it.
pub(super) fn read_move(call: &Call) -> Answered {
    #[derive(Deserialize)]
    struct Typed {
        fen: String,
        text: String,
        /// Whether a referee is to judge the move, whatever it is.
        #[serde(default)]
        laws: bool,
    }

    let Typed { fen, text, laws } = call.read()?;
    call.answer(match parse_move(&read_fen(&fen)?, &text) {
        Ok(mv) => json!({ "move": AsText(mv) }),
        Err(
            MoveError::Unfinished(..) | MoveError::CaptureCompulsory(..) | MoveError::Illegal(..),
        ) if laws => json!({ "move": text }),
        Err(fault) => json!({ "fault": AsText(fault) }),
    })
}
