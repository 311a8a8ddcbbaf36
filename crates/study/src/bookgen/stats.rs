//! How large and how deep a book is.

use std::collections::HashSet;

use serde::Serialize;

use super::{Draft, budget::Budget, graph::Graph};
use whilter_engine::book::{Book, BookMove, Key, Link, Variety, playable};
use whilter_game::{
    ballots::Deck,
    rules::{Game, Position},
    score::Score,
};

/// The whole of a book.
#[derive(Serialize)]
pub struct Totals {
    /// All searched positions.
    pub positions: usize,
    /// Those whose moves are scored too.
    pub expanded: usize,
    /// The positions that it grows from.
    pub roots: usize,
    /// The moves that it may play, at its widest variety.
    pub playable_moves: usize,
    /// The shortest search of a leaf that such a move leads to, unless the leaf is settled.
    pub fewest_leaf_nodes: Option<u64>,
    /// The same among the leaves where a side leads, which need a whole full search.
    pub fewest_lead_nodes: Option<u64>,
}

/// The part of a book that follows from one position.
pub struct Branch {
    /// For the side to move; `None` out of book.
    pub score: Option<Score>,
    /// Transpositions count in every branch that reaches them.
    pub positions: usize,
    /// The plies of best play.
    pub depth: usize,
}

/// A book, ready to be measured.
pub struct Survey<'a> {
    book: &'a Book,
    draft: Draft,
}

impl<'a> Survey<'a> {
    /// It takes a while for a large book.
    pub fn new(book: &'a Book) -> Self {
        Self { book, draft: Draft::from(book) }
    }

    /// The measures of the whole.
    pub fn totals(&self) -> Totals {
        let moves = self.playable_moves(&self.book.roots);
        let reached = moves.iter().filter_map(|(position, found)| {
            self.draft.get(Key::of(&Link::after(position, found.mv).position))
        });
        let leaves = reached.filter(|entry| !entry.expanded && !entry.is_settled());
        let leads = leaves.clone().filter(|leaf| Budget::last(leaf.score) == Budget::Full);
        Totals {
            positions: self.draft.size(),
            expanded: self.book.entries().filter(|(_, entry)| entry.expanded).count(),
            roots: self.book.roots.len(),
            playable_moves: moves.len(),
            fewest_leaf_nodes: leaves.map(|leaf| leaf.effort.nodes()).min(),
            fewest_lead_nodes: leads.map(|leaf| leaf.effort.nodes()).min(),
        }
    }

    /// The ballots that it has moves for, by their numbers, and then its other roots. Of a book that
    /// began as the built-in one, those are the roots that it has gained.
    pub fn openings(&self) -> Vec<(Option<usize>, Game)> {
        let book = self.book;
        let ballots = (1..).map(Some).zip(Deck::ThreeMoveAll.ballots());
        let mut rows: Vec<_> =
            ballots.filter(|(_, it)| !book.moves(it.position()).is_empty()).collect();
        let own: HashSet<Key> = book.roots.iter().map(Key::of).collect();
        let mut known: HashSet<Key> = Book::built_in().roots.iter().map(Key::of).collect();
        if !known.is_subset(&own) {
            known.clear();
        }
        known.extend(
            rows.iter().map(|(_, ballot)| Key::of(&Link::from(*ballot.position()).position)),
        );
        let others = book.roots.iter().filter(|root| !known.contains(&Key::of(root)));
        rows.extend(others.map(|&root| (None, Game::new(root))));
        rows
    }

    /// The measures of what follows from `position`.
    pub fn branch(&self, position: Position) -> Branch {
        let graph = Graph::new(&self.draft, &[Link::from(position).position]);
        Branch {
            score: self.book.moves(&position).first().map(|best| best.score),
            positions: graph.nodes.iter().filter(|node| node.entry.is_some()).count(),
            depth: self.book.best_play(position).count(),
        }
    }

    /// Every move that the book may choose at `roots` and beyond, with its position.
    fn playable_moves(&self, roots: &[Position]) -> Vec<(Position, BookMove)> {
        let graph = Graph::new(&self.draft, roots);
        let mut all = Vec::new();
        for node in graph.nodes.iter().filter(|node| !node.edges.is_empty()) {
            let moves = self.book.moves(&node.position);
            all.extend(playable(&moves, Variety::Sound).map(|found| (node.position, found)));
        }
        all
    }
}
