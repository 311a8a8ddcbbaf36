//! Giving up a subtree that another thread has made needless.
//!
//! A thread may be deep in a late move when another finds the cutoff at a node above it. So now and
//! then it looks up each node that it is inside, and unwinds to the first that has been answered.

use super::{node::Node, worker::Worker};
use crate::nnue::Kernel;
use whilter_game::score::Score;

/// The nodes whose moves this thread is going through along with others, from the root down.
#[derive(Default)]
pub(super) struct Overtaking(Vec<(Node, Option<Score>)>);

impl Overtaking {
    #[cold]
    pub(super) fn open(&mut self, node: Node) {
        self.0.push((node, None));
    }

    /// Ends the last node, and gives another thread's score if the search is unwinding to it.
    #[inline(always)]
    pub(super) fn close(&mut self) -> Option<Score> {
        self.0.pop()?.1
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// Whether the transposition table now answers one of the open nodes, which then keeps the score.
    pub(super) fn is_overtaken(&mut self) -> bool {
        let answer = |(nth, &(node, _)): (usize, &(Node, _))| {
            let entry = self.tt.probe(self.path.key(node.ply), node.ply)?;
            self.can_trust(&entry, node).then_some((nth, entry.score))
        };
        let found = self.overtaking.0.iter().enumerate().find_map(answer);
        found.map(|(nth, score)| self.overtaking.0[nth].1 = Some(score)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::super::{
        Budget, Control, Limits,
        node::NodeType,
        ordering::MoveKey,
        transposition::{Bound, TtEntry},
        worker::{Job, Memory},
    };
    use super::*;
    use crate::Engine;
    use whilter_game::rules::Game;

    #[test]
    fn a_thread_unwinds_to_a_node_once_another_has_searched_it_as_deeply() {
        let (game, limits) = (Game::default(), Limits::default());
        let timing = (&Budget::new(&limits, Default::default()), &Control::new());
        let job = Job::new(&Engine::new().unwrap().settings, &game, Vec::new(), &limits, timing);
        let mut memory = Memory::new();
        let mut worker = Worker::new(whilter_sys::cpu::Scalar, &job, &mut memory);
        worker.iteration = 1;
        let node = Node { alpha: Score(0), beta: Score(1), depth: 6, ply: 0, kind: NodeType::Cut };
        for (depth, score, answer) in [(5, 9, None), (6, 0, None), (6, 9, Some(Score(9)))] {
            worker.overtaking.open(node);
            let (best, score, bound) = (MoveKey::NONE, Score(score), Bound::Lower);
            worker.tt.store(worker.path.key(0), 0, TtEntry { best, score, depth, bound });
            worker.check_limits();
            assert_eq!((worker.stopped, worker.overtaking.close()), (answer.is_some(), answer));
        }
    }
}
