//! Why an ending wins or draws: the best play, its only moves, and the tries that fail.

use super::{Conversions, History, RankedMove, Ranking};
use crate::{Probe, Tablebases, Unknown, Wdl, value::Cell};
use whilter_game::rules::{Move, Position};

/// A draw has no end, so its line stops after this many plies, or at a repetition.
const DRAW_PLIES: usize = 12;
/// More plies than any win has. Only tables that contradict each other could reach it.
const MOST_PLIES: usize = 1000;

/// One move of the best play.
pub struct Step {
    /// The move.
    pub mv: Move,
    /// Whether there was a choice, and every other move gives away the win or the draw.
    pub is_only: bool,
    /// The natural moves that fail, where this is the only one.
    pub tries: Vec<Try>,
}

/// A move that gives away the win or the draw without simply putting a piece in take.
pub struct Try {
    pub mv: Move,
    /// What is left to the side that makes it.
    pub value: Wdl,
    pub refutation: Move,
}

impl Tablebases {
    /// Like [`probe`](Self::probe), with the best move unless there is no move.
    pub fn probe_with_move(&self, position: &Position) -> Option<(Probe, Option<Move>)> {
        self.verdict(position, &mut Conversions::default()).ok()
    }

    /// A position's value and its best move, whatever the draw rules say. A distance is given only
    /// where the move bears it out.
    pub fn verdict(
        &self,
        position: &Position,
        conversions: &mut Conversions,
    ) -> Result<(Probe, Option<Move>), Unknown<'_>> {
        let cell = self.cell(position)?;
        let best = self.ranked_alone(position, conversions, Wdl::Win)?.first().copied();
        let is_borne_out = best.is_none_or(|best| best.cell == cell);
        let cell = if is_borne_out { cell } else { cell.wdl().into() };
        Ok((cell.into(), best.map(|best| best.mv)))
    }

    /// The best play from a position: to the end of a win, or for the first moves of a draw.
    pub fn lesson(
        &self,
        position: &Position,
        conversions: &mut Conversions,
    ) -> Result<Vec<Step>, Unknown<'_>> {
        let plies = if self.result(position)? == Wdl::Draw { DRAW_PLIES } else { MOST_PLIES };
        let mut seen = vec![*position];
        let mut steps = Vec::new();
        while steps.len() < plies {
            let position = seen[steps.len()];
            let moves = self.ranked_alone(&position, conversions, Wdl::Loss)?;
            let Some(&best) = moves.first() else { break };
            let mut tries = Vec::new();
            let worse = moves.iter().filter(|other| other.cell.wdl() < best.cell.wdl());
            let is_only = moves.len() > 1 && worse.clone().count() == moves.len() - 1;
            for &RankedMove { mv, cell, .. } in worse.filter(|_| is_only) {
                let after = position.play(mv);
                let is_natural = !after.has_capture() || position.play(best.mv).has_capture();
                let refutation = self.best_move(&after)?.filter(|_| is_natural);
                tries.extend(refutation.map(|refutation| Try {
                    mv,
                    value: cell.wdl(),
                    refutation,
                }));
            }
            steps.push(Step { mv: best.mv, is_only, tries });
            if seen.contains(&position.play(best.mv)) {
                break;
            }
            seen.push(position.play(best.mv));
        }
        Ok(steps)
    }

    /// The moves of a position that has no history. Without distances, the winner takes the
    /// shortest way to conversion, so that following the best moves ends the game. If `least` is
    /// a loss, the loser takes the longest.
    fn ranked_alone(
        &self,
        position: &Position,
        conversions: &mut Conversions,
        least: Wdl,
    ) -> Result<Vec<RankedMove>, Unknown<'_>> {
        let mut moves = self.valued_moves(position, &position.legal_moves(), &|_| true)?;
        if moves.first().is_some_and(|best| best.cell.is_unmeasured() && best.cell.wdl() >= least) {
            // A move that converts at once leaves nothing to work out.
            let converts = |it: &RankedMove| it.cell >= Cell::WIN && !position.is_reversible(it.mv);
            let is_needed = !moves.iter().any(converts);
            History::new(self, &[*position], 0).judge(&mut moves, 1, conversions, &|_| is_needed);
            moves.iter_mut().for_each(|ranked| ranked.drawn_by_rule = false);
        }
        Ok(Ranking::new(moves).moves)
    }
}
