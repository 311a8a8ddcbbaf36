//! The endgame tables inside the tree.

use super::worker::Worker;
use crate::{
    nnue::Kernel,
    rules::Position,
    score::Score,
    tablebase::{EMBEDDED_PIECES, Wdl},
};

/// The most that the evaluation adds to or takes from a table win.
const SPREAD: i32 = 1000;
/// What each piece on the board takes from a table win, so that the winner trades down.
const PER_PIECE: i32 = 200;
/// Below every table win, whatever its evaluation, pieces and ply.
const LEAST_WIN: Score = Score(Score::TABLE_WIN.0 / 2);

impl<K: Kernel> Worker<'_, K> {
    /// The tables' score for a position with no capture, where that ends its search.
    ///
    /// Knowing only that a game is won does not win it. So while the window asks how good a win
    /// is, an inner node is searched on, and at the horizon the evaluation measures progress.
    #[inline(always)]
    pub(super) fn table_score(
        &mut self,
        position: &Position,
        window: (Score, Score),
        ply: usize,
        at_horizon: bool,
    ) -> Option<Score> {
        if position.piece_count() > self.table_pieces {
            return None;
        }
        self.kernel.enter(
            #[inline(always)]
            move || self.probe(position, window, ply, at_horizon),
        )
    }

    #[inline(always)]
    fn probe(
        &mut self,
        position: &Position,
        (alpha, beta): (Score, Score),
        ply: usize,
        at_horizon: bool,
    ) -> Option<Score> {
        let tables = &self.job.settings.tablebases;
        let value = tables.wdl(position)?;
        self.count_table_hit();
        let sign = match value {
            Wdl::Draw => return Some(Score::DRAW),
            Wdl::Win if LEAST_WIN >= beta => return Some(LEAST_WIN),
            Wdl::Loss if -LEAST_WIN <= alpha => return Some(-LEAST_WIN),
            Wdl::Win => 1,
            Wdl::Loss => -1,
        };
        // Larger endings have distances too, but too many to unpack during a search.
        if position.piece_count() <= EMBEDDED_PIECES
            && let Some(plies) = tables.probe(position)?.plies
        {
            return Some(Score(sign * Score::win_in(ply + plies as usize).0));
        }
        at_horizon.then(|| {
            let win = Score::TABLE_WIN.0 - PER_PIECE * position.piece_count() as i32 - ply as i32;
            Score(sign * win + self.evaluate(position, ply).0.clamp(-SPREAD, SPREAD))
        })
    }
}
