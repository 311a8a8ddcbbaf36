//! The search beyond the horizon, which plays on until a position is calm enough to evaluate.

use super::{node::Node, worker::Worker};
use crate::{
    nnue::Kernel,
    rules::{Move, Position},
    score::{MAX_PLY, Score},
};

/// Whether a side that has no capture may still try steps. It may once, or there would be no end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Steps {
    Allowed,
    Spent,
}

impl<K: Kernel> Worker<'_, K> {
    #[inline(always)]
    pub(super) fn search_horizon(&mut self, position: &Position, node: Node) -> Score {
        self.quiesce(position, node.alpha, node.beta, node.ply, Steps::Allowed)
    }

    #[inline(always)]
    fn quiesce(
        &mut self,
        position: &Position,
        alpha: Score,
        beta: Score,
        ply: usize,
        steps: Steps,
    ) -> Score {
        self.kernel.enter(
            #[inline(always)]
            move || self.quiesce_node(position, alpha, beta, ply, steps),
        )
    }

    #[inline(always)]
    fn quiesce_node(
        &mut self,
        position: &Position,
        alpha: Score,
        beta: Score,
        ply: usize,
        steps: Steps,
    ) -> Score {
        let jumpers = position.jumpers();
        if jumpers.is_empty() && !position.has_step() {
            return Score::loss_in(ply);
        }
        if ply >= MAX_PLY - 1 {
            return self.evaluate(position, ply);
        }

        // Captures are compulsory, so there is no standing pat while one is pending.
        if jumpers.any() {
            let mut best = -Score::INFINITE;
            position.for_each_capture(
                jumpers,
                #[inline(always)]
                |mv| best = self.improve(best, position, mv, (alpha, beta), ply, steps),
            );
            return best;
        }

        if let Some(score) = self.table_score(position, (alpha, beta), ply, true) {
            return score;
        }
        let eval = self.evaluate(position, ply);
        if steps == Steps::Spent {
            return eval;
        }

        // A threatened side must show an answer; any other may stand pat or try a shot.
        let threatened = position.passed().has_capture();
        let worth_trying = if threatened {
            eval < beta + self.tuning.threat_margin
        } else {
            eval < beta && eval + self.tuning.shot_margin > alpha
        };
        if !worth_trying {
            return eval;
        }
        let mut best = if threatened { -Score::INFINITE } else { eval };
        if threatened {
            position.for_each_step(
                #[inline(always)]
                |mv| best = self.improve(best, position, mv, (alpha, beta), ply, Steps::Spent),
            );
        } else {
            position.for_each_offer(
                #[inline(always)]
                |mv| {
                    if is_shot(position, mv) {
                        best = self.improve(best, position, mv, (alpha, beta), ply, Steps::Spent);
                    }
                },
            );
        }
        best
    }

    /// The better of `best` and the score of `mv`, which is skipped after a cutoff.
    #[inline(always)]
    fn improve(
        &mut self,
        best: Score,
        position: &Position,
        mv: Move,
        (alpha, beta): (Score, Score),
        ply: usize,
        steps: Steps,
    ) -> Score {
        if best >= beta {
            return best;
        }
        let child = self.play(position, mv, ply);
        if self.path.is_draw(&child, ply + 1) {
            return best.max(Score::DRAW);
        }
        best.max(-self.quiesce(&child, -beta, -alpha.max(best), ply + 1, steps))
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
