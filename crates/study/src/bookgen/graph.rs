//! The positions that the roots lead to, and minimax over them.

use std::{cmp::Reverse, iter};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Draft;
use whilter_engine::book::{Effort, Entry, Key, Link, Plies};
use whilter_game::{rules::Position, score::Score};

/// A position's place in [`Graph::nodes`].
pub(super) type NodeId = usize;

pub(super) struct Node {
    pub(super) position: Position,
    pub(super) key: Key,
    /// `None` until it is searched.
    pub(super) entry: Option<Entry>,
    /// One for each legal move, once it is expanded.
    pub(super) edges: Vec<Edge>,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) child: NodeId,
    pub(super) plies: Plies,
}

/// Each position once, however many lines reach it.
#[derive(Default)]
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    ids: FxHashMap<Key, NodeId>,
    /// The nodes before this one are those that the graph's first roots lead to.
    pub(super) focus_end: NodeId,
}

impl Graph {
    pub(super) fn new(draft: &Draft, roots: &[Position]) -> Self {
        let mut graph = Self::default();
        graph.extend(draft, roots);
        Self { focus_end: graph.nodes.len(), ..graph }
    }

    /// Adds all that `roots` lead to.
    pub(super) fn extend(&mut self, draft: &Draft, roots: &[Position]) {
        debug_assert_eq!(self.ids.len(), self.nodes.len());
        let mut next = self.nodes.len();
        for &root in roots {
            self.add(draft, root);
        }
        while let Some(&Node { position, entry, .. }) = self.nodes.get(next) {
            if entry.is_some_and(|entry| entry.expanded) {
                let moves = position.legal_moves();
                let links = moves.iter().map(|&mv| Link::after(&position, mv));
                let edge =
                    |link: Link| Edge { child: self.add(draft, link.position), plies: link.plies };
                self.nodes[next].edges = links.map(edge).collect();
            }
            next += 1;
        }
    }

    fn add(&mut self, draft: &Draft, position: Position) -> NodeId {
        let key = Key::of(&position);
        *self.ids.entry(key).or_insert_with(|| {
            self.nodes.push(Node { position, key, entry: draft.get(key), edges: Vec::new() });
            self.nodes.len() - 1
        })
    }

    /// The node of a position that is in the graph, such as a root.
    pub(super) fn id(&self, position: &Position) -> NodeId {
        self.ids[&Key::of(position)]
    }

    /// Whether a node is expanded and all its moves have scores.
    pub(super) fn is_inner(&self, id: NodeId) -> bool {
        let edges = &self.nodes[id].edges;
        !edges.is_empty() && edges.iter().all(|edge| self.nodes[edge.child].entry.is_some())
    }

    /// Whether a node is a leaf that more moves could tell more about.
    pub(super) fn is_open(&self, id: NodeId) -> bool {
        self.nodes[id].entry.is_some_and(|entry| !entry.expanded && !entry.is_settled())
    }

    /// A node's entry, which is blank until it is searched.
    pub(super) fn entry(&self, id: NodeId) -> Entry {
        self.nodes[id].entry.unwrap_or_default()
    }

    /// The score of a move for the side that makes it.
    pub(super) fn score(&self, edge: &Edge) -> Score {
        edge.plies.back_up(self.entry(edge.child).score)
    }

    /// The move that the book lists first.
    pub(super) fn best_edge(&self, id: NodeId) -> Option<&Edge> {
        let rank = |edge: &&Edge| Reverse(self.entry(edge.child).rank(self.score(edge)));
        self.nodes[id].edges.iter().min_by_key(rank)
    }

    /// A node and those of the best play after it, until that ends or repeats.
    pub(super) fn trunk(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let mut seen = FxHashSet::default();
        iter::successors(Some(id), |&id| Some(self.best_edge(id)?.child))
            .take_while(move |&id| seen.insert(id))
    }

    /// Gives each inner node the score of its best move, and that move's trust. A node whose
    /// moves are all settled is settled too.
    ///
    /// Play that goes round a cycle for ever is a draw. So the scores start as draws, and move away
    /// from that only as far as a side can force its way to a leaf. They never move back, so the
    /// sweeps end. Trust starts whole and only falls, in the same way.
    pub(super) fn back_up(&mut self) {
        let inner: Vec<NodeId> =
            (0..self.nodes.len()).rev().filter(|&id| self.is_inner(id)).collect();
        for &id in &inner {
            self.nodes[id].entry =
                Some(Entry { score: Score::DRAW, trusted: true, ..self.entry(id) });
        }
        self.settle(&inner, |graph, id, entry| {
            let scores = graph.nodes[id].edges.iter().map(|edge| graph.score(edge));
            Entry { score: scores.max().unwrap_or(entry.score), ..entry }
        });
        self.settle(&inner, |graph, id, entry| {
            let mut best = graph.nodes[id].edges.iter().filter(|e| graph.score(e) == entry.score);
            Entry { trusted: best.any(|edge| graph.entry(edge.child).trusted), ..entry }
        });
        self.settle(&inner, |graph, id, entry| {
            let mut children = graph.nodes[id].edges.iter().map(|edge| graph.entry(edge.child));
            let is_proven = children.all(Entry::is_settled);
            Entry { effort: if is_proven { Effort::ENDLESS } else { entry.effort }, ..entry }
        });
    }

    /// Updates the entries of `ids` until none changes.
    fn settle(&mut self, ids: &[NodeId], update: impl Fn(&Self, NodeId, Entry) -> Entry) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &id in ids {
                let entry = Some(update(self, id, self.entry(id)));
                changed |= std::mem::replace(&mut self.nodes[id].entry, entry) != entry;
            }
        }
    }
}
