//! A book that can be changed.

use std::collections::{HashMap, HashSet};

use super::graph::Graph;
use crate::{
    book::{Book, Effort, Entry, Key, Link, Signature},
    rules::Position,
};

/// A book that can be changed.
#[derive(Default)]
pub(crate) struct Draft {
    signature: Signature,
    roots: Vec<Position>,
    entries: HashMap<Key, Entry>,
}

impl Draft {
    /// An empty book, to be scored by the engine with this signature.
    pub(crate) fn new(signature: Signature) -> Self {
        Self { signature, ..Self::default() }
    }

    pub(crate) fn to_book(&self) -> Book {
        let entries = self.entries.iter().map(|(&key, &entry)| (key, entry));
        Book::new(self.signature, self.roots.clone(), entries)
    }

    /// The number of searched positions.
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn has_roots(&self) -> bool {
        !self.roots.is_empty()
    }

    pub(super) fn roots(&self) -> &[Position] {
        &self.roots
    }

    pub(super) fn get(&self, key: Key) -> Option<Entry> {
        self.entries.get(&key).copied()
    }

    pub(super) fn has(&self, position: &Position) -> bool {
        self.entries.contains_key(&Key::of(position))
    }

    pub(super) fn insert(&mut self, key: Key, entry: Entry) {
        self.entries.insert(key, entry);
    }

    pub(super) fn expand(&mut self, key: Key) {
        self.entries.entry(key).and_modify(|entry| entry.expanded = true);
    }

    /// Adds the positions that are not roots yet. Every root gets expanded.
    pub(crate) fn add_roots(&mut self, positions: impl IntoIterator<Item = Position>) {
        let mut known: HashSet<Key> = self.roots.iter().map(Key::of).collect();
        let choices = positions.into_iter().map(|position| Link::from(position).position);
        self.roots.extend(choices.filter(|root| known.insert(Key::of(root))));
    }

    /// Has every leaf searched again, unless the engine with this signature scored the book. So a
    /// second call, after a kill, keeps the work done since the first.
    pub(crate) fn outdate_leaves(&mut self, signature: Signature) {
        if std::mem::replace(&mut self.signature, signature) != signature {
            self.entries.values_mut().for_each(|entry| entry.effort = Effort::NONE);
        }
    }

    /// Withdraws the trust in leaves whose search was smaller than `full`.
    pub(super) fn distrust_leaves_below(&mut self, full: Effort) {
        let leaves = self.entries.values_mut().filter(|entry| !entry.expanded);
        leaves.for_each(|leaf| leaf.trusted &= leaf.effort >= full);
    }

    /// Notes that the engine with this signature adds scores, and says whether it gave all the rest.
    pub(crate) fn admit_scores_of(&mut self, signature: Signature) -> bool {
        let is_alike = self.entries.is_empty() || self.signature == signature;
        // No one engine scored a mixture.
        self.signature = if is_alike { signature } else { Signature::default() };
        is_alike
    }

    /// Takes in another book. Where both have a position, the one that knows more counts, or else
    /// the newcomer. Says whether one engine scored both.
    pub(crate) fn merge(&mut self, other: &Book) -> bool {
        let is_alike = self.admit_scores_of(other.signature);
        self.add_roots(other.roots.iter().copied());
        for (key, theirs) in other.entries() {
            let ours = self.entries.entry(key).or_insert(theirs);
            if (theirs.expanded, theirs.effort) >= (ours.expanded, ours.effort) {
                *ours = theirs;
            }
        }
        self.back_up();
        is_alike
    }

    /// Brings the score of every expanded position up to date.
    pub(super) fn back_up(&mut self) -> Graph {
        let mut graph = Graph::new(self, &self.roots);
        graph.back_up();
        self.entries.extend(graph.nodes.iter().filter_map(|node| Some((node.key, node.entry?))));
        graph
    }
}

impl From<&Book> for Draft {
    fn from(book: &Book) -> Self {
        let entries = book.entries().collect();
        Self { signature: book.signature, roots: book.roots.clone(), entries }
    }
}
