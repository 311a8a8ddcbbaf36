//! What is known of a position without a search.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Answer, Call, Evaluation, Path, Played, Refusal};
use whilter_engine::book::{self, Book, Variety};
use whilter_game::{
    ballots::Opening,
    notation::{MoveError, parse_move, pdn::GameResult},
    rules::{Color, DrawRule, Game, Outcome, Position, QUIET_PLY_LIMIT},
};
use whilter_sys::host::Instant;
use whilter_tables::Tablebases;

/// The board waits for this answer, so a long win is checked against the draw rules only briefly.
const TIME_FOR_TABLES: Duration = Duration::from_millis(50);

pub(super) fn outcome_in_words(outcome: Outcome, position: &Position) -> String {
    let lacking = |loser: Color| if position.pieces(loser).any() { "move" } else { "pieces" };
    match outcome {
        Outcome::Win(winner) => format!("{} has no {} left", !winner, lacking(!winner)),
        Outcome::Draw(DrawRule::Repetition) => {
            "Drawn by repetition: the position has occurred three times".to_owned()
        }
        Outcome::Draw(DrawRule::NoProgress) => {
            format!("Drawn by the {}-move rule: no capture and no man moved", QUIET_PLY_LIMIT / 2)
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

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Facts {
    moves: Vec<Played>,
    /// Why the game is over, if it is.
    outcome: Option<String>,
    result: Option<&'static str>,
    opening: String,
    book: Vec<BookMove>,
    tables: Vec<TableMove>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct BookMove {
    #[serde(flatten)]
    played: Played,
    evaluation: Evaluation,
    /// Whether its score is near enough to the best.
    sound: bool,
    /// Whether it is an only move.
    only: bool,
    /// The plies of best play that the book knows, this move included.
    depth: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct TableMove {
    #[serde(flatten)]
    played: Played,
    evaluation: Evaluation,
}

pub(super) fn describe(call: &Call, path: Path) -> Answer<Facts> {
    let game = path.game()?;
    let position = game.position();
    let model = call.board.model();
    let (book, tablebases) = (model.book(), model.tablebases());
    drop(model);
    Ok(Facts {
        moves: Played::each(position, &position.legal_moves()),
        outcome: game.outcome().map(|outcome| outcome_in_words(outcome, position)),
        result: game.outcome().map(|outcome| GameResult::from(outcome).as_pdn()),
        opening: opening_in_words(&game),
        book: book_moves(&book, position),
        tables: table_moves(&tablebases, &game),
    })
}

fn book_moves(book: &Book, position: &Position) -> Vec<BookMove> {
    let moves = book.moves(position);
    let only_move = book::critical_move(&moves);
    let describe = |found: &book::BookMove| BookMove {
        played: Played::new(position, found.mv),
        evaluation: Evaluation::new(book.value(position, found), position.turn()),
        sound: book::good_enough(&moves, Variety::Sound).any(|sound| sound.mv == found.mv),
        only: only_move == Some(found.mv),
        depth: book.line(position, found.mv).len(),
    };
    moves.iter().map(describe).collect()
}

/// Every move, best first, or none if the tables do not cover the position or the draw rules leave
/// a move in doubt.
fn table_moves(tablebases: &Tablebases, game: &Game) -> Vec<TableMove> {
    let start = Instant::now();
    let ranking = tablebases.rank_moves(game, &|| start.elapsed() > TIME_FOR_TABLES);
    let position = game.position();
    let ranking = ranking.filter(|ranking| ranking.moves.iter().all(|ranked| ranked.is_sure()));
    let moves = ranking.into_iter().flat_map(|ranking| ranking.moves);
    moves
        .map(|ranked| TableMove {
            played: Played::new(position, ranked.mv),
            evaluation: Evaluation::new(ranked.probe().into(), position.turn()),
        })
        .collect()
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct TypedMove {
    fen: String,
    text: String,
    /// Whether a referee is to judge the move, whatever it is.
    laws: bool,
}

/// Gives a typed move in full, or says what is wrong with it.
pub(super) fn read_move(_: &Call, typed: TypedMove) -> Answer<String> {
    match parse_move(&typed.fen.parse()?, &typed.text) {
        Ok(mv) => Ok(mv.to_string()),
        Err(
            MoveError::Unfinished(..) | MoveError::CaptureCompulsory(..) | MoveError::Illegal(..),
        ) if typed.laws => Ok(typed.text),
        Err(fault) => Err(Refusal::bad(fault)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use whilter_engine::book::testing::book_of;

    #[test]
    fn the_board_stars_the_only_moves_that_probe_does() {
        let first = |best, next| {
            let book = book_of(Position::START, &[("11-15", best), ("9-14", next)]);
            book_moves(&book, &Position::START).remove(0)
        };
        assert!(first(90, 10).only && !first(-55, -62).only);
        assert_eq!(first(0, -5).depth, 1);
    }
}
