//! Positions that the opening book covers.

use std::sync::Arc;

use super::{Control, Engine, Limits, Line, Report, Source, skill::FULL_SKILL};
use crate::book::{Book, Variety};
use whilter_game::rules::{Game, Move};

/// The book's options.
pub(super) struct BookSettings {
    pub(super) is_on: bool,
    /// The book from `BookFile`, or `None` for the built-in one.
    pub(super) own: Option<Arc<Book>>,
    pub(super) variety: Variety,
}

impl Default for BookSettings {
    fn default() -> Self {
        Self { is_on: true, own: None, variety: Variety::Equal }
    }
}

impl Engine {
    /// The book that `BookFile` names.
    pub fn book(&self) -> Arc<Book> {
        self.book.own.clone().unwrap_or_else(Book::built_in)
    }

    /// The book's move, if this is play at full strength and not analysis.
    pub(super) fn consult_book(
        &self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        candidates: &[Move],
    ) -> Option<Report> {
        let is_timed = limits.clock.is_some() || limits.move_time.is_some();
        let is_analysis = self.settings.lines > 1
            || self.settings.solve
            || limits.mate.is_some()
            || control.is_analysis();
        if !self.book.is_on || !is_timed || is_analysis || self.options.skill < FULL_SKILL {
            return None;
        }
        let book = self.book();
        let chosen = book.choose(game, candidates, self.book.variety, self.game_seed)?;
        let pv = book.line(game.position(), chosen.mv);
        Some(Report {
            depth: pv.len() as u32,
            selective_depth: pv.len() as u32,
            lines: vec![Line { score: chosen.score, pv }],
            source: Source::Book,
            ..Report::default()
        })
    }
}
