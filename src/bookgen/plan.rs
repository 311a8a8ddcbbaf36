//! Which leaves need a search, and how long a one.
//!
//! Most moves lose a man, and a glance shows that. A move that is close to the best gets a second
//! look, and the best gets a full search. If that lowers its score, the next best gets one.

use std::cmp::Reverse;

use super::{
    Goal,
    graph::{Edge, Graph, Node, NodeId},
};
use crate::{book::Effort, rules::Position};

/// The fractions of a full search that a glance and a second look take.
const GLANCE: u64 = 100;
const SECOND_LOOK: u64 = 20;
/// A move that a glance puts this near the best could turn out to be the best.
const CLOSE: i32 = 40;

/// A search to make.
pub(super) struct Task {
    pub(super) position: Position,
    pub(super) nodes: u64,
    pub(super) is_full: bool,
}

/// The searches that are due, longest first so that the cores finish together.
pub(super) fn searches(graph: &Graph, goal: &Goal) -> Vec<Task> {
    let mut plan = Plan { graph, full: goal.nodes, wanted: vec![0; graph.nodes.len()] };
    for root in goal.shard.parts(graph.root_count as u64) {
        plan.require(root as NodeId, GLANCE);
    }
    (0..graph.nodes.len()).for_each(|id| plan.review_moves(id));
    let due = graph.nodes.iter().zip(plan.wanted).filter(|&(_, nodes)| nodes > 0);
    let task = |(node, nodes): (&Node, u64)| Task {
        position: node.position,
        // A shorter search never replaces a longer one.
        nodes: nodes.max(node.entry.map_or(0, |entry| entry.effort.nodes())),
        is_full: nodes == goal.nodes,
    };
    let mut tasks: Vec<Task> = due.map(task).collect();
    tasks.sort_by_key(|task| Reverse(task.nodes));
    tasks
}

struct Plan<'a> {
    graph: &'a Graph,
    full: u64,
    /// For each node, the nodes of the search that it is due, or 0.
    wanted: Vec<u64>,
}

impl Plan<'_> {
    /// Whether a node is a leaf that has had less than this fraction of a full search.
    fn lacks(&self, id: NodeId, fraction: u64) -> bool {
        let entry = self.graph.entry(id);
        let is_short = entry.effort < Effort::of(self.full.div_ceil(fraction));
        !entry.expanded && (is_short || (fraction == 1 && !entry.trusted))
    }

    /// Asks for that search if the node lacks it, and says whether it did.
    fn require(&mut self, id: NodeId, fraction: u64) -> bool {
        let lacks = self.lacks(id, fraction);
        if lacks {
            self.wanted[id] = self.wanted[id].max(self.full.div_ceil(fraction));
        }
        lacks
    }

    fn review_moves(&mut self, id: NodeId) {
        let graph = self.graph;
        let (entry, edges) = (graph.entry(id), &graph.nodes[id].edges);
        let mut is_waiting = false;
        for edge in edges {
            // What a full search of this position found, shorter ones of its moves might miss.
            let is_favourite = entry.favourite == Some(graph.nodes[edge.child].key.nickname());
            let is_close = graph.is_inner(id) && graph.score(edge) >= entry.score - CLOSE;
            let fraction = match (is_favourite, is_close) {
                (true, _) => 1,
                (_, true) => SECOND_LOOK,
                _ => GLANCE,
            };
            is_waiting |= self.require(edge.child, fraction);
        }
        let mut best = edges.iter().filter(|edge| graph.score(edge) == entry.score);
        if !is_waiting
            && best.clone().all(|edge| self.lacks(edge.child, 1))
            && let Some(&Edge { child, .. }) = best.next()
        {
            self.require(child, 1);
        }
    }
}
