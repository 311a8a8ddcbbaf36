//! The best moves of a position by itself, whatever the play before it and the draw rules say.

use super::{Conversions, History, RankedMove, Ranking};
use crate::{Probe, Tablebases, Unknown, Wdl, value::Cell};
use whilter_game::rules::{Move, Position};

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

    /// Every move, best first, whatever the draw rules say.
    pub fn rank_without_history(
        &self,
        position: &Position,
        conversions: &mut Conversions,
    ) -> Result<Vec<RankedMove>, Unknown<'_>> {
        self.ranked_alone(position, conversions, Wdl::Loss)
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
