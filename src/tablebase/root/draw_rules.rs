//! Whether a table win survives repetition and the 80-ply rule, of which the tables know nothing.

use std::iter;

use super::{RankedMove, stretch::Stretch};
use crate::{
    rules::{Position, QUIET_PLY_LIMIT},
    tablebase::{
        Tablebases,
        probe::lock,
        value::{Cell, Detail, Wdl},
    },
};

/// Solving a [`Stretch`] can take a tenth of a second, so it is left out while the main line has
/// this many plies to spare. Another defence may stall for longer, but is seen when it is played.
const MARGIN: u32 = 16;

/// What a game's history allows.
pub(super) struct DrawRules<'a> {
    tables: &'a Tablebases,
    root: Position,
    /// The plies within which a capture, a man's step or the end must come.
    plies_left: u32,
    /// The positions that draw if they occur once more.
    seen_twice: Vec<Position>,
}

impl<'a> DrawRules<'a> {
    /// `recent` are the positions that can recur, ending with the current one.
    pub(super) fn new(tables: &'a Tablebases, recent: &[Position], quiet_plies: usize) -> Self {
        // Older positions cannot matter: after that many plies every king's step draws anyway.
        let recent = &recent[recent.len().saturating_sub(QUIET_PLY_LIMIT + 1)..];
        let repeated = (0..recent.len()).filter(|&nth| recent[..nth].contains(&recent[nth]));
        Self {
            tables,
            root: recent[recent.len() - 1],
            plies_left: QUIET_PLY_LIMIT.saturating_sub(quiet_plies).max(1) as u32,
            seen_twice: repeated.map(|nth| recent[nth]).collect(),
        }
    }

    /// Marks those of `moves`, which are in table order, that the rules turn into draws.
    pub(super) fn apply(&self, moves: &mut [RankedMove], must_stop: &dyn Fn() -> bool) {
        for ranked in moves.iter_mut() {
            let after = self.root.play(ranked.mv);
            let ends_now = self.plies_left == 1 || self.seen_twice.contains(&after);
            if self.root.is_reversible(ranked.mv) && ends_now && after.has_move() {
                (ranked.drawn_by_rule, ranked.pitfalls) = (true, [0; 2]);
            }
        }
        let Some(best) = moves.first().copied().filter(|&best| self.is_in_doubt(best)) else {
            return;
        };
        let mut stretch = lock(&self.tables.last_stretch);
        if !stretch.covers(&self.root, self.plies_left, &self.seen_twice) {
            let solved = Stretch::solve(
                self.tables,
                self.root,
                best.cell.wdl(),
                self.plies_left,
                &self.seen_twice,
                must_stop,
            );
            let Some(solved) = solved else { return };
            *stretch = solved;
        }
        let plies_needed = |ranked: &RankedMove| {
            let is_step = self.root.is_reversible(ranked.mv);
            let plies = if is_step { 1 + stretch.plies(&self.root.play(ranked.mv))? } else { 1 };
            (plies <= self.plies_left).then_some(plies)
        };
        let decided = moves.partition_point(|ranked| ranked.cell.wdl() == best.cell.wdl());
        // Once the quickest win is too slow, the winner heads straight for progress.
        let hurry = best.cell >= Cell::WIN && plies_needed(&best).is_none();
        let soonest = moves[..decided].iter().filter_map(plies_needed).min().filter(|_| hurry);
        for ranked in &mut moves[..decided] {
            ranked.drawn_by_rule |= plies_needed(ranked).is_none();
            ranked.is_urgent = soonest.is_some() && plies_needed(ranked) == soonest;
        }
    }

    /// Whether the rules might change the result of the best move.
    fn is_in_doubt(&self, best: RankedMove) -> bool {
        let Some(plies) = best.cell.plies() else { return false };
        // Best play only ever shortens the distance, so it meets no position that is farther.
        let is_ahead = |position| {
            let distance = self.tables.probe(position).and_then(|probe| probe.plies);
            distance.is_some_and(|distance| distance < plies)
        };
        let ends_stretch = best.cell.wdl() == Wdl::Win && !self.root.is_reversible(best.mv);
        let runs_late =
            || plies > self.plies_left && self.stall(best.cell) + MARGIN > self.plies_left;
        !ends_stretch && (self.seen_twice.iter().any(is_ahead) || runs_late())
    }

    /// The kings' steps in a row if the winner plays for the quickest win and the loser for the
    /// slowest loss, and each takes a king's step whenever one will do.
    fn stall(&self, root_cell: Cell) -> u32 {
        let step = |&(position, cell): &(Position, Cell)| {
            let steps = position.legal_moves().into_iter().filter(|&mv| position.is_reversible(mv));
            let quiet = steps.map(|mv| position.play(mv)).filter(|next| !next.has_capture());
            let valued = quiet
                .filter_map(|next| Some((next, self.tables.cell(&next, Detail::Distances).ok()?)));
            let best = valued.min_by_key(|&(_, next)| next);
            best.filter(|(_, next)| cell < Cell::DRAW || next.before() == cell)
        };
        let line = iter::successors(Some((self.root, root_cell)), step);
        line.skip(1).take(QUIET_PLY_LIMIT).count() as u32
    }
}
