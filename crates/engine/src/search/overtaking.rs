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
