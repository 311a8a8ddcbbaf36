//! The search beyond the horizon, which plays on until a position is calm enough to evaluate.

use super::{node::Node, worker::Worker};
use crate::nnue::Kernel;
use whilter_game::{
    rules::{Move, Position},
    score::{MAX_PLY, Score},
};

/// A node beyond the horizon.
#[derive(Clone, Copy)]
struct Leaf {
    alpha: Score,
    beta: Score,
    ply: usize,
    /// Whether a side with no capture may still try steps. Once on a line, or there is no end.
    may_step: bool,
}

impl<K: Kernel> Worker<'_, K> {
    #[inline(always)]
    pub(super) fn search_horizon(&mut self, position: &Position, node: Node) -> Score {
        let Node { alpha, beta, ply, .. } = node;
        self.quiesce(position, Leaf { alpha, beta, ply, may_step: true })
    }

    #[inline(always)]
    fn quiesce(&mut self, position: &Position, leaf: Leaf) -> Score {
        self.kernel.enter(
            #[inline(always)]
            move || self.quiesce_leaf(position, leaf),
        )
    }

    #[inline(always)]
    fn quiesce_leaf(&mut self, position: &Position, leaf: Leaf) -> Score {
        let Leaf { alpha, beta, ply, may_step } = leaf;
        let jumpers = position.jumpers();
        debug_assert!(alpha < beta && ply < MAX_PLY);
        if jumpers.is_empty() && !position.has_step() {
            return Score::loss_in(ply);
        }
        if ply >= MAX_PLY - 1 {
            return self.evaluate(position, ply);
        }

        // Captures are compulsory, so there is no standing pat while one is pending.
        let mut best = -Score::INFINITE;
        if jumpers.any() {
            position.for_each_capture(
                jumpers,
                #[inline(always)]
                |mv| best = self.improve(best, position, mv, leaf),
            );
            return best;
        }

        if let Some(score) = self.tablebase_score(position, (alpha, beta), ply, 0) {
            return score;
        }
        let eval = self.evaluate_lazily(position, (alpha, beta), ply, 0);
        if !may_step {
            return eval;
        }

        // A threatened side must show an answer; any other may stand pat or try a shot.
        let threatened = position.passed().has_capture();
        let leaf = Leaf { may_step: false, ..leaf };
        if threatened && eval < beta + self.tuning.threat_margin {
            position.for_each_step(
                #[inline(always)]
                |mv| best = self.improve(best, position, mv, leaf),
            );
            return best;
        }
        best = eval;
        if !threatened && eval < beta && eval + self.tuning.shot_margin > alpha {
            position.for_each_offer(
                #[inline(always)]
                |mv| {
                    if is_shot(position, mv) {
                        best = self.improve(best, position, mv, leaf);
                    }
                },
            );
        }
        best
    }

    /// The better of `best` and the score of `mv`, which is skipped after a cutoff.
    #[inline(always)]
    fn improve(&mut self, best: Score, position: &Position, mv: Move, leaf: Leaf) -> Score {
        if best >= leaf.beta {
            return best;
        }
        let child = self.play(position, mv, leaf.ply);
        let ply = leaf.ply + 1;
        if self.path.is_draw(&child, ply) {
            return best.max(Score::DRAW);
        }
        let alpha = -leaf.beta;
        let beta = -leaf.alpha.max(best);
        best.max(-self.quiesce(&child, Leaf { alpha, beta, ply, ..leaf }))
    }
}

/// Whether `mv` gives up a piece, in the only way that it can be taken, to take more in return.
#[inline(always)]
fn is_shot(position: &Position, mv: Move) -> bool {
    let offered = position.play(mv);
    let jumpers = offered.jumpers();
    if jumpers.is_empty() {
        return false;
    }
    let Some(taking) = offered.only_move(jumpers) else { return false };
    let taken = offered.play(taking);
    let mut gains = false;
    taken.for_each_capture(taken.jumpers(), |reply| {
        gains |= reply.captured().count() > taking.captured().count();
    });
    gains
}
