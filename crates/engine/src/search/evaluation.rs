//! The static score of a node: the network's, with what the search adds to it, or a guess at that.

use super::{mop_up::with_mop_up, worker::Worker};
use crate::nnue::Kernel;
use whilter_game::{
    rules::{Position, QUIET_PLY_LIMIT},
    score::Score,
};

/// An error in the evaluation that is fixed for each position, for playing below full strength.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Noise {
    /// The largest error, in hundredths of a man.
    pub(crate) amount: i32,
    pub(crate) seed: u64,
}

impl Noise {
    #[cold]
    fn apply(self, score: Score, key: u64) -> Score {
        let mixed = (key ^ self.seed).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let error = i32::from((mixed >> 56) as i8) * self.amount / 128;
        (score + error).clamp(-Score::MAX_ESTIMATE, Score::MAX_ESTIMATE)
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// The evaluation, fading as the 40-move rule nears so that the side ahead makes progress.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, position: &Position, ply: usize) -> Score {
        const FADE_PLIES: i32 = 128;
        let key = self.path.key(ply);
        let judged = self.evaluator.evaluate_keyed(self.kernel, position, key);
        let mut score = with_mop_up(position, judged, &self.tuning);
        if self.noise.amount != 0 {
            score = self.noise.apply(score, key);
        }
        let quiet_plies = self.path.quiet_plies(ply).min(QUIET_PLY_LIMIT) as i32;
        let score = score.0 * (FADE_PLIES - quiet_plies) / FADE_PLIES;
        *self.path.positional(ply) = Some((score - self.material(position)) as i16);
        Score(score)
    }

    /// Lazy evaluation. The network costs as much as three nodes, and a third of the positions have
    /// just won or lost a piece. So the last evaluation on the line, moved by the pieces taken since,
    /// stands in for it where that lies far enough outside the window.
    #[inline(always)]
    pub(super) fn evaluate_lazily(
        &mut self,
        position: &Position,
        (alpha, beta): (Score, Score),
        ply: usize,
        depth: i32,
    ) -> Score {
        if let Some(positional) = *self.path.positional(ply) {
            let guess = Score(i32::from(positional) + self.material(position));
            let margin = self.tuning.lazy_per_ply * depth;
            let is_clear = (guess - margin - self.tuning.lazy_high >= beta)
                | (guess + margin + self.tuning.lazy_low <= alpha);
            if is_clear {
                return guess.clamp(-Score::MAX_ESTIMATE, Score::MAX_ESTIMATE);
            }
        }
        self.evaluate(position, ply)
    }

    #[inline(always)]
    fn material(&self, position: &Position) -> i32 {
        self.tuning.lazy_piece * (position.ours().count() as i32 - position.theirs().count() as i32)
    }
}
