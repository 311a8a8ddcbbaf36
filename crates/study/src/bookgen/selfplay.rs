//! Games at time odds, which find the lines where the book ends too soon.
//!
//! The book's side searches a tenth as long as its rival once it is out of book. If it then gets
//! into danger, the book should have gone on.

use super::budget::Budget;
use whilter_engine::{
    Engine, Limits, Source,
    book::{Book, Variety},
};
use whilter_game::{
    rules::{Color, Game, Position},
    score::Score,
};

/// The rival's nodes for each of the book's side, which has a quick search for each move.
const ODDS: u64 = 10;
/// The book's side is in danger when its rival leads by this much, and by so much more than the
/// opening gave it.
const DANGER: Score = Score(45);
const LEAST_GAIN: i32 = 20;
/// The plies out of book after which a game counts as held.
const LONGEST_PLAY: usize = 36;
/// The most plies out of book that a game adds to the book.
const FED_PLIES: usize = 10;

/// One game.
#[derive(Clone, Copy)]
pub(super) struct SelfPlayGame {
    opening: Position,
    book_side: Color,
    /// Whether the rival plays any sound move of the book's, or thinks for itself.
    rival_has_book: bool,
    seed: u64,
}

impl SelfPlayGame {
    /// The games go round the `openings`, each with both colours. There are none without any.
    pub(super) fn numbered(number: usize, openings: &[Position]) -> Option<Self> {
        let round = (number / 2).checked_div(openings.len())?;
        Some(Self {
            opening: openings[number / 2 % openings.len()],
            book_side: Color::ALL[number % 2],
            rival_has_book: round % 2 == 1,
            seed: number as u64,
        })
    }

    /// The positions with a choice that led the book's side into danger, or none if it held.
    /// `full` is the size of a full search, and the game's nodes are added to `spent`.
    pub(super) fn play(
        self,
        engine: &mut Engine,
        book: &Book,
        full: u64,
        spent: &mut u64,
    ) -> Vec<Position> {
        let given = book.entry(&self.opening).unwrap_or_default().score;
        let given = if self.opening.turn() == self.book_side { -given } else { given };
        let danger = DANGER.max(given + LEAST_GAIN);
        let mut game = Game::new(self.opening);
        let mut book_plies = 0;
        while game.outcome().is_none() && game.moves().len() < book_plies + LONGEST_PLAY {
            let legal = game.position().legal_moves();
            let is_rival = game.position().turn() != self.book_side;
            let variety = if is_rival { Variety::Sound } else { Variety::Equal };
            let known = book.choose(&game, &legal, variety, self.seed);
            if known.is_some() && !is_rival {
                book_plies = game.moves().len() + 1;
            }
            let known = known.filter(|_| !is_rival || self.rival_has_book).map(|found| found.mv);
            if let Some(mv) = known.or((legal.len() == 1).then(|| legal[0])) {
                game.push(mv);
                continue;
            }
            // Neither side may learn from the other's search.
            engine.new_game();
            let nodes = Budget::Quick.nodes(full) * if is_rival { ODDS } else { 1 };
            let report = engine.search(&game, &Limits::nodes(nodes));
            *spent += report.nodes;
            if is_rival && report.score() >= danger {
                let line = game.positions().iter().take(book_plies + FED_PLIES + 1);
                return line.copied().filter(|it| it.legal_moves().len() > 1).collect();
            }
            match report.best_move() {
                Some(mv) if report.source == Source::Search => game.push(mv),
                _ => break,
            }
        }
        Vec::new()
    }
}
