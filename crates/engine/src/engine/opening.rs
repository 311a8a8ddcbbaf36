//! Positions that the opening book covers.

use std::sync::Arc;

use whilter_game::rules::{Game, Move};

use super::{
    Control, Engine, Limits, Line, Purpose, Report, Source, endgame, proofs::Proofs,
    skill::FULL_SKILL,
};
use crate::{
    book::{Book, BookMove},
    search::Budget,
};

impl Engine {
    /// The book that `BookFile` names.
    pub fn book(&self) -> Arc<Book> {
        self.own_book.clone().unwrap_or_else(Book::built_in)
    }

    /// What `book` has for the game's position, with lines as final as a search's, or `None` if the
    /// position is out of book. Of `limits`, only the moves and the number of lines count.
    pub fn look_up(&mut self, book: &Book, game: &Game, limits: &Limits) -> Option<Report> {
        let candidates = super::candidates(game, limits);
        let moves =
            book.moves(game.position()).into_iter().filter(|it| candidates.contains(&it.mv));
        let lines = Vec::from_iter(moves.map(|found| line(book, game, &found)));
        if lines.is_empty() {
            return candidates.is_empty().then(Report::lost);
        }
        // Any move may turn out the best, once the draw rules have had their say.
        let all = Limits { lines: Some(lines.len()), ..Limits::default() };
        let timing =
            (&Budget::new(&all, self.settings.move_overhead), &Control::under(&self.cancel));
        let ranking =
            endgame::rank(&self.settings, game, &candidates, &all, timing, &mut self.conversions);
        let mut report =
            Proofs::new(&self.settings, game, &candidates, ranking.as_ref()).settle(report(lines));
        report.lines.truncate(limits.lines.unwrap_or(self.options.multi_pv).max(1));
        Some(report)
    }

    /// The book's move, if this is play at full strength.
    pub(super) fn consult_book(
        &self,
        game: &Game,
        limits: &Limits,
        candidates: &[Move],
    ) -> Option<Report> {
        let options = &self.options;
        let is_wanted =
            limits.purpose == Purpose::Play && options.own_book && options.skill == FULL_SKILL;
        let book = is_wanted.then(|| self.book())?;
        let chosen = book.choose(game, candidates, options.book_variety, self.game_seed)?;
        Some(report(vec![line(&book, game, &chosen)]))
    }
}

fn line(book: &Book, game: &Game, found: &BookMove) -> Line {
    Line::valued(book.value(game.position(), found), book.line(game.position(), found.mv))
}

fn report(lines: Vec<Line>) -> Report {
    let depth = lines[0].pv.len() as u32;
    Report { lines, depth, selective_depth: depth, source: Source::Book, ..Report::default() }
}
