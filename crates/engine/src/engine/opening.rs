//! Positions that the opening book covers.

use std::sync::Arc;

use whilter_game::rules::{Game, Move};

use super::{
    Control, Engine, Limits, Line, Purpose, Report, Source, endgame, proofs::Proofs,
    skill::FULL_SKILL,
};
use crate::{
    book::{Book, BookMove, Variety},
    search::Budget,
};

/// About the nodes that one thread searches in a second.
const USUAL_SPEED: f64 = 3e6;
/// A book move is checked if the search can have this many times the nodes that stand behind it.
const CHECK_RATIO: u64 = 4;
/// No shorter search overrules a book, however little stands behind its move.
const LEAST_CHECK: u64 = 20_000;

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

    /// If `limits` allow a search so much longer than the book's that it might know better, the
    /// nodes that it must really have searched to be believed.
    pub(super) fn nodes_to_overrule(
        &self,
        game: &Game,
        from_book: &Report,
        limits: &Limits,
        budget: &Budget,
    ) -> Option<u64> {
        let speed = USUAL_SPEED * self.options.threads as f64;
        let by_time = budget.usual().map(|time| (time.as_secs_f64() * speed) as u64);
        let nodes = by_time.into_iter().chain(limits.nodes).min()?;
        let evidence = self.book().evidence(game.position(), &from_book.lines[0].pv);
        (nodes / CHECK_RATIO > evidence).then_some(LEAST_CHECK.max(evidence / CHECK_RATIO))
    }
}

/// Gives the search the last word on a book move. Half of the time goes to finding the best move,
/// and up to a quarter to the book's, which stands unless it is clearly worse.
///
/// `search` chooses among all the candidates, unless it is given one move.
pub(super) fn check(
    from_book: Report,
    least_nodes: u64,
    limits: &Limits,
    budget: &Budget,
    mut search: impl FnMut(Option<Move>, &Limits, &Budget) -> Report,
) -> Report {
    let part =
        |divisor| Limits { nodes: limits.nodes.map(|nodes| nodes / divisor), ..limits.clone() };
    let best = search(None, &part(2), &budget.part(2));
    debug_assert!(best.depth > 0, "the first iteration always finishes");
    let mut nodes = best.nodes;
    // A stop, a limit of depth or a slow machine may have left it knowing less than the book.
    let is_too_short = nodes < least_nodes && !best.score().is_decisive();
    let stands = is_too_short || best.best_move() == from_book.best_move() || {
        let as_deep = Limits { depth: Some(best.depth), ..part(4) };
        let own = search(from_book.best_move(), &as_deep, &budget.part(3).without_target());
        nodes += own.nodes;
        own.depth + 2 >= best.depth && Variety::Sound.allows(own.score(), best.score())
    };
    let report = if stands {
        from_book
    } else {
        // With no time left this one ends at once, and the first is the better.
        let last = search(None, &part(4), budget);
        nodes += last.nodes;
        if last.depth >= best.depth { last } else { best }
    };
    Report { nodes, time: budget.elapsed(), ..report }
}

fn line(book: &Book, game: &Game, found: &BookMove) -> Line {
    Line::valued(book.value(game.position(), found), book.line(game.position(), found.mv))
}

fn report(lines: Vec<Line>) -> Report {
    let depth = lines[0].pv.len() as u32;
    Report { lines, depth, selective_depth: depth, source: Source::Book, ..Report::default() }
}
