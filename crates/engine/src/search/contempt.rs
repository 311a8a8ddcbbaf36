//! Playing for a win: of the moves that are about as good as the best, the one with most pressure.
//!
//! The preference is a bonus at the root, and nowhere else. So no score in the tree, in the
//! transposition table or in a report includes it.

use super::{
    Purpose,
    node::{Node, NodeType},
    pressure::{ShallowSearch, holds},
    worker::Worker,
};
use crate::nnue::Kernel;
use whilter_game::{
    rules::{Move, Position},
    score::Score,
};

/// The pressure that earns the whole of `Contempt`. Few sound moves have more.
const FULL_PRESSURE: f64 = 0.25;
/// A reply that is chosen less often is not worth a search.
const LEAST_CHANCE: f64 = 0.01;
/// A side that is further behind has the draw to look after.
const WORST_SCORE: Score = Score(-20);
/// After so many quiet plies the traps have been tried, and a dead draw is let go.
const PATIENCE: usize = 12;

/// What a root move is given on top of its score, in hundredths of a man.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bonus(i32);

impl Bonus {
    /// A win stays as long as it is, and no bonus makes a loss look like anything else.
    pub(super) fn added_to(self, score: Score) -> Score {
        if score.is_decisive() { score } else { score + self.0 }
    }

    /// Itself, unless the `best` move now scores too little for pressing.
    pub(super) fn unless_behind(self, best: Score) -> Self {
        if best >= WORST_SCORE { self } else { Self::default() }
    }

    /// The same question, about the score alone.
    pub(super) fn taken_from(self, node: Node) -> Node {
        let without = |score| Self(-self.0).added_to(score);
        Node { alpha: without(node.alpha), beta: without(node.beta), ..node }
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// The bonus of each of `moves`, where the best scores `best`. It searches to half the depth of
    /// the last iteration, which costs little beside the next one.
    pub(super) fn bonuses(&mut self, moves: &[Move], best: Score) -> Vec<Bonus> {
        let (root, contempt) = (*self.job.game.position(), self.job.settings.contempt);
        let may_press = self.job.limits.purpose == Purpose::Play
            && self.path.quiet_plies(0) < PATIENCE
            && best >= WORST_SCORE;
        // The least score after a reply that does not hold. A won position has none.
        let punished = (best.0..=best.0.max(0) + 200).map(Score).find(|&it| !holds(-it, -best));
        let mut bonuses = vec![Bonus::default(); moves.len()];
        let Some(punished) = punished.filter(|_| may_press && contempt > 0) else { return bonuses };
        let is_near = |&index: &usize| self.reaches(&root, moves[index], 0, best - contempt);
        let near = Vec::from_iter((0..moves.len()).filter(is_near));
        for &index in near.iter().filter(|_| near.len() > 1) {
            let child = self.play(&root, moves[index], 0);
            let share = (self.pressure(&child, punished) / FULL_PRESSURE).min(1.0);
            bonuses[index] = Bonus((f64::from(contempt) * share).round() as i32);
        }
        bonuses
    }

    /// The chance that the reply in `child` lets our score reach `punished`.
    fn pressure(&mut self, child: &Position, punished: Score) -> f64 {
        if self.path.is_draw(child, 1) || child.legal_moves().len() < 2 || self.should_stop() {
            return 0.0;
        }
        let odds = ShallowSearch(&mut *self.evaluator).odds(child);
        let is_wrong = |&(reply, chance): &(Move, f64)| {
            chance >= LEAST_CHANCE && !self.reaches(child, reply, 1, -punished + 1)
        };
        odds.into_iter().filter(is_wrong).map(|(_, chance)| chance).sum()
    }

    /// Whether `mv`, played at `ply`, scores at least `beta`.
    fn reaches(&mut self, position: &Position, mv: Move, ply: usize, beta: Score) -> bool {
        let child = self.play(position, mv, ply);
        let depth = (self.iteration - 1) / 2;
        let test = Node { alpha: beta - 1, beta, depth, ply, kind: NodeType::Cut };
        -self.search(&child, test.child(depth)) >= beta
    }
}
