//! What `Solve` changes: sacrifices are searched as deeply as any other move, so that it also finds
//! those with a quiet point. Only the side to move at the root is taken to have one.

use super::{Limits, Settings, node::Node, worker::Worker};
use crate::nnue::Kernel;
use whilter_game::rules::{Color, Position};

/// A search that follows sacrifices. Any other kind leaves TT entries that may hide them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Problem {
    solver: Color,
    seeks_mate: bool,
}

impl Problem {
    /// `None` for an ordinary search.
    pub(super) fn of(settings: &Settings, limits: &Limits, root: &Position) -> Option<Self> {
        let seeks_mate = limits.mate.is_some();
        (settings.solve || seeks_mate).then_some(Self { solver: root.turn(), seeks_mate })
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// Whether the move that led to `position`, at `ply`, was the solver's and forces a capture.
    #[inline(always)]
    pub(super) fn is_sacrifice(&self, position: &Position, ply: usize) -> bool {
        self.solve && ply % 2 == 1 && position.has_capture()
    }

    /// The node with its last ply given back, if that was a sacrifice by a side already behind.
    /// Each of those costs a piece, so a line of them must end. The first iteration cannot be
    /// stopped, and stays short.
    #[inline(always)]
    pub(super) fn follow_sacrifice(&self, position: &Position, node: Node) -> Node {
        let goes_on = self.is_sacrifice(position, node.ply)
            && self.iteration > 1
            && position.ours().count() > position.theirs().count();
        Node { depth: node.depth + i32::from(goes_on), ..node }
    }
}
