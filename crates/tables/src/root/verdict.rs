//! The best moves of a position by itself, whatever the play before it and the draw rules say.

use super::{Conversions, History, RankedMove, Ranking};
use crate::{Probe, Tablebases, Unknown, Wdl, value::Cell};
use whilter_game::rules::{Move, Position};

/// Most wins convert within so many plies, which a few probes show sooner than a solved block.
const NEAR_CONVERSION: u32 = 7;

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
        let moves = self.valued_moves(position, &position.legal_moves(), &|_| true)?;
        let best = (self.plain_win(position, &moves, conversions))
            .or_else(|| self.ranked_alone(position, moves, conversions, Wdl::Win).first().copied());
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
        let moves = self.valued_moves(position, &position.legal_moves(), &|_| true)?;
        Ok(self.ranked_alone(position, moves, conversions, Wdl::Loss))
    }

    /// The best of the wins that have no distance, if there is only one or it converts soon.
    fn plain_win(
        &self,
        position: &Position,
        moves: &[RankedMove],
        conversions: &mut Conversions,
    ) -> Option<RankedMove> {
        let wins = &moves[..moves.iter().take_while(|it| it.cell == Cell::WIN).count()];
        if let [only] = wins {
            return Some(*only);
        }
        let near = &mut conversions.near;
        let within = |plies| {
            wins.iter()
                .find(|it| near.converts(self, (position, it.mv), plies, &|_| true) == Ok(true))
        };
        (1..=NEAR_CONVERSION).find_map(within).copied()
    }

    /// Ranks the valued moves of a position with no history. Without distances, the winner takes the
    /// shortest way to conversion, so that following the best moves ends the game. If `least` is
    /// a loss, the loser takes the longest.
    fn ranked_alone(
        &self,
        position: &Position,
        mut moves: Vec<RankedMove>,
        conversions: &mut Conversions,
        least: Wdl,
    ) -> Vec<RankedMove> {
        if moves.first().is_some_and(|best| best.cell.is_unmeasured() && best.cell.wdl() >= least) {
            // A move that converts at once leaves nothing to work out.
            let converts = |it: &RankedMove| it.cell >= Cell::WIN && !position.is_reversible(it.mv);
            let is_needed = !moves.iter().any(converts);
            History::new(self, &[*position], 0).judge(&mut moves, 1, conversions, &|_| is_needed);
            moves.iter_mut().for_each(|ranked| ranked.drawn_by_rule = false);
        }
        Ranking::new(moves).moves
    }
}
