//! Whether another move that keeps a problem's result is a solution of its own.

use std::borrow::BorrowMut;

use serde::Serialize;
use whilter_engine::Engine;
use whilter_game::rules::{Color, Move, Position};
use whilter_tables::Wdl;

use super::{audit::Auditor, estimate::rows_to_go};

/// How many plies another move may take to come back to the solution.
pub(super) const DETOUR_PLIES: u32 = 8;
/// How far back or on in the solution it may come back, so that a long one costs no more per move.
const NEARBY_PLIES: usize = 32;

/// How a move that keeps the result relates to the solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Detour {
    /// The defence can bring back a position that the solver has already had.
    Waiting,
    /// The defence can steer into the solution further on.
    Transposition,
    /// It is a way of its own: a second key on the first move, and a dual later.
    Independent,
}

impl<E: BorrowMut<Engine>> Auditor<'_, E> {
    /// What leaving `line[ply]` by `mv` comes to, if the defence tries to return to the line and
    /// the solver tries to make progress without it.
    pub(super) fn detour(&mut self, line: &[Position], ply: usize, mv: Move) -> Detour {
        let first = ply.saturating_sub(NEARBY_PLIES);
        let nearby = &line[first..line.len().min(ply + NEARBY_PLIES)];
        self.follow(nearby, ply - first, line[ply].play(mv), DETOUR_PLIES)
    }

    fn follow(&mut self, line: &[Position], ply: usize, position: Position, plies: u32) -> Detour {
        if let Some(index) = line.iter().position(|&other| other == position) {
            return if index <= ply { Detour::Waiting } else { Detour::Transposition };
        }
        if !line.iter().any(|target| may_reach(&position, target, plies)) {
            return Detour::Independent;
        }
        let is_solver = position.turn() == self.solver;
        let moves = if is_solver {
            self.good_moves(&position)
        } else {
            position.distinct_moves().into_iter().map(|mv| (mv, false)).collect()
        };
        // The solver chooses among its ways forward. Where it marks time, the defence has its way.
        let (mut committed, mut marking_time) = (None, None);
        for (mv, is_progress) in moves {
            let detour = self.follow(line, ply, position.play(mv), plies - 1);
            if is_progress {
                committed = committed.max(Some(detour));
            } else {
                marking_time = Some(detour.min(marking_time.unwrap_or(detour)));
            }
        }
        committed.max(marking_time).unwrap_or(Detour::Independent)
    }

    /// The solver's moves that are worth playing, and whether each is sure to be progress. Where the
    /// tables give distances those are the quickest wins; elsewhere a king's step may only wait.
    fn good_moves(&mut self, position: &Position) -> Vec<(Move, bool)> {
        let mut moves = position.distinct_moves().to_vec();
        moves.retain(|&mv| self.keeps(position.play(mv)) == Some(true));
        let distance = |after: Position| self.prover.tables_for(&after)?.probe(&after)?.plies;
        let distances: Option<Vec<u32>> =
            moves.iter().map(|&mv| distance(position.play(mv))).collect();
        let Some(distances) = distances.filter(|_| self.result == Wdl::Win) else {
            return moves.into_iter().map(|mv| (mv, !position.is_reversible(mv))).collect();
        };
        let least = distances.iter().min();
        let quickest = moves.into_iter().zip(&distances).filter(|&(_, plies)| Some(plies) == least);
        quickest.map(|(mv, _)| (mv, true)).collect()
    }
}

/// False if `plies` are certainly too few to get from `position` to `target`.
fn may_reach(position: &Position, target: &Position, plies: u32) -> bool {
    plies > 0
        && Color::ALL.into_iter().all(|color| {
            let have = position.pieces(color);
            let want = target.pieces(color);
            let turns = (plies + u32::from(color == position.turn())) / 2;
            want.count() <= have.count()
                && (want & !have).count() <= turns
                && rows_to_go(target, color) <= rows_to_go(position, color)
        })
}
