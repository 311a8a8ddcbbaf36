//! Tells what a search has proven from what it only estimates.

use whilter_engine::{
    Engine, Line, Report,
    book::{Book, BookMove},
};
use whilter_game::{
    rules::{Color, Game, Move, Outcome, Position},
    score::{Chances, Score},
};
use whilter_tables::Wdl;

/// A score, and whether it is known to be the truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assessment {
    /// For the side to move.
    pub score: Score,
    /// It never contradicts the score.
    pub proven: Option<Wdl>,
}

impl Assessment {
    /// A score that is proven only if it says so itself, as a win or a loss does.
    pub fn of_score(score: Score) -> Self {
        let result = if score > Score::DRAW { Wdl::Win } else { Wdl::Loss };
        Self { score, proven: score.is_decisive().then_some(result) }
    }

    /// A book's score, which may be settled by the tables.
    pub fn of_book(score: Score, is_settled: bool) -> Self {
        match score {
            Score::DRAW if is_settled => Self { score, proven: Some(Wdl::Draw) },
            _ => Self::of_score(score),
        }
    }

    /// One of the book's moves in `position`.
    pub fn of_book_move(book: &Book, position: &Position, found: &BookMove) -> Self {
        Self::of_book(found.score, book.is_settled(position, found.mv))
    }

    /// One line of a search of `position`.
    pub fn of_line(engine: &Engine, position: &Position, line: &Line) -> Self {
        if line.score == Score::DRAW && table_value(engine, position, line.pv[0]) == Some(Wdl::Draw)
        {
            return Self { score: Score::DRAW, proven: Some(Wdl::Draw) };
        }
        Self::of_score(line.score)
    }

    /// The best of the moves that a search chose among, or of all if `moves` is empty.
    ///
    /// The tables know no draw rule, so nothing is proven where one overrides them.
    pub fn of_report(engine: &Engine, game: &Game, moves: &[Move], report: &Report) -> Self {
        let position = game.position();
        let score = report.score();
        let legal = position.legal_moves();
        let searched = legal.iter().filter(|mv| moves.is_empty() || moves.contains(mv));
        let values = searched.map(|&mv| table_value(engine, position, mv));
        let is_table_draw = || {
            let values: Option<Vec<Wdl>> = values.collect();
            values.is_some_and(|values| values.into_iter().max() == Some(Wdl::Draw))
        };
        if score == Score::DRAW && is_table_draw() {
            Self { score, proven: Some(Wdl::Draw) }
        } else if matches!(game.outcome(), Some(Outcome::Draw(_))) {
            Self { score, proven: None }
        } else {
            Self::of_score(score)
        }
    }

    /// The same for the side that moved into the position.
    pub(crate) fn before_move(self) -> Self {
        Self { score: (-self.score).later_by(1), proven: self.proven.map(|result| -result) }
    }

    /// Those of the score, unless a draw is proven.
    pub fn chances(self) -> Chances {
        match self.proven {
            Some(Wdl::Draw) => Chances { win: 0, draw: 1000, loss: 0 },
            _ => self.score.chances(),
        }
    }

    /// As [`Score::in_words`], but a proven draw is `drawn` and not `even`.
    pub fn in_words(self, side: Color) -> String {
        if self.proven == Some(Wdl::Draw) { "drawn".to_owned() } else { self.score.in_words(side) }
    }
}

/// What `mv` leads to for the side that makes it, if the engine may look that up.
fn table_value(engine: &Engine, position: &Position, mv: Move) -> Option<Wdl> {
    let after = position.play(mv);
    let is_in_reach = after.piece_count() as usize <= engine.options().tablebase_pieces;
    Some(-is_in_reach.then(|| engine.tablebases().probe(&after))??.value)
}
