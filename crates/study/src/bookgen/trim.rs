//! Making a book smaller, by dropping the positions that games are least likely to reach.

use std::collections::BinaryHeap;

use super::{
    Draft,
    graph::{Graph, NodeId},
    reach,
};
use whilter_engine::book::{Book, Effort, Entry};

impl Draft {
    /// A whole book of at most so many positions, unless the best play from its roots needs more.
    /// No position that stays has another score.
    pub fn trim(mut self, positions: usize) -> Book {
        let graph = self.back_up(&[]);
        let roots = Vec::from_iter(self.roots().iter().map(|root| graph.id(root)));
        let mut worth = reach::worth(&graph, self.roots());
        roots.iter().flat_map(|&root| graph.trunk(root)).for_each(|id| worth[id] = f64::INFINITY);

        // The bits of numbers that are not negative have their order.
        let urgency = |id: NodeId| (worth[id].to_bits(), id);
        let mut queue = BinaryHeap::from_iter(roots.iter().copied().map(urgency));
        let mut kept = vec![None; graph.nodes.len()];
        roots.iter().for_each(|&id| kept[id] = Some(as_leaf(&graph, id)));
        let mut size = roots.len();
        while let Some((_, id)) = queue.pop() {
            let children = graph.nodes[id].edges.iter().map(|edge| edge.child);
            let new = children.clone().filter(|&child| kept[child].is_none()).count();
            if size + new > positions && worth[id].is_finite() {
                continue;
            }
            kept[id] = Some(graph.entry(id));
            for child in children {
                if kept[child].is_none() {
                    kept[child] = Some(as_leaf(&graph, child));
                    queue.push(urgency(child));
                    size += 1;
                }
            }
        }
        let searched = graph.nodes.iter().zip(kept).filter(|(node, _)| node.entry.is_some());
        let entries = searched.filter_map(|(node, entry)| Some((node.key, entry?)));
        Book::new(self.signature(), self.roots().to_vec(), entries)
    }
}

/// A node's entry without its moves. It keeps their verdict, and the longest search behind that.
fn as_leaf(graph: &Graph, id: NodeId) -> Entry {
    let entry = graph.entry(id);
    let Some(best) = graph.best_edge(id) else { return entry };
    let efforts = graph.trunk(id).map(|id| graph.entry(id).effort);
    Entry {
        expanded: false,
        effort: efforts.filter(|&effort| effort != Effort::ENDLESS).fold(entry.effort, Effort::max),
        favourite: Some(graph.nodes[best.child].key.low_byte()),
        ..entry
    }
}
