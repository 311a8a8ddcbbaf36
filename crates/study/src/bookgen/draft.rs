//! A book that can be changed.

use std::{cmp, collections::HashSet};

use rustc_hash::FxHashMap;

use super::{
    budget::{Budget, Standard},
    graph::Graph,
};
use whilter_engine::book::{Book, Effort, Entry, Extent, Key, Link, Signature};
use whilter_game::{
    ballots::{Deck, Opening},
    rules::{Game, Position},
};

/// A book that can be changed.
#[derive(Default)]
pub struct Draft {
    signature: Signature,
    roots: Vec<Position>,
    extent: Extent,
    entries: FxHashMap<Key, Entry>,
}

impl Draft {
    /// The book as play reads it.
    pub fn to_book(&self) -> Book {
        let entries = self.entries.iter().map(|(&key, &entry)| (key, entry));
        let mut book = Book::new(self.signature, self.roots.clone(), entries);
        book.extent = self.extent;
        book
    }

    /// The built-in book, for a file that holds only what is added to it.
    pub fn deepening() -> Self {
        Self { extent: Extent::Deepening, ..Self::from(&*Book::built_in()) }
    }

    pub(super) fn signature(&self) -> Signature {
        self.signature
    }

    /// The number of searched positions.
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// The least that its full searches can have had. A level leaf may have had a whole one.
    pub fn full_nodes(&self) -> Option<u64> {
        let leaves =
            self.entries.values().filter(|it| it.trusted && !it.expanded && !it.is_settled());
        let weakest = leaves.map(|it| (Budget::last(it.score) != Budget::Full, it.effort)).min();
        weakest.map(|(_, effort)| effort.nodes())
    }

    /// The positions that it grows from.
    pub fn roots(&self) -> &[Position] {
        &self.roots
    }

    pub(super) fn get(&self, key: Key) -> Option<Entry> {
        self.entries.get(&key).copied()
    }

    /// The entry of the next choice from `position`, which is blank until it is searched.
    fn next_choice(&self, position: Position) -> Entry {
        self.get(Key::of(&Link::from(position).position)).unwrap_or_default()
    }

    pub(super) fn settles(&self, position: Position) -> bool {
        self.next_choice(position).is_settled()
    }

    /// Whether the moves of the next choice from `position` are scored, or due to be.
    pub fn covers(&self, position: Position) -> bool {
        self.next_choice(position).expanded
    }

    /// Keeps whichever entry knows more. Ties are broken so that the order of arrival, and with it
    /// the number of cores, makes no difference.
    pub(super) fn learn(&mut self, key: Key, entry: Entry) {
        debug_assert!(entry.score.0.abs() <= i32::from(i16::MAX), "a file holds 16 bits");
        let rank = |it: &Entry| (it.knowledge(), it.favourite, it.score);
        let known = self.entries.entry(key).or_insert(entry);
        *known = cmp::max_by_key(*known, entry, rank);
    }

    pub(super) fn expand(&mut self, key: Key) {
        self.entries.entry(key).and_modify(|entry| entry.expanded = true);
    }

    /// A draft with no scores, whose roots are the three-move ballots and the named openings.
    pub fn of_openings() -> Self {
        let (mut draft, ballots) = (Self::default(), Deck::ThreeMoveAll.ballots());
        draft.add_roots(ballots.iter().flat_map(Game::positions).copied());
        draft.add_roots(Opening::named_lines().flat_map(Game::positions).copied());
        draft
    }

    /// Adds the positions that are not roots yet. Every root gets expanded.
    pub fn add_roots(&mut self, positions: impl IntoIterator<Item = Position>) {
        let mut known: HashSet<Key> = self.roots.iter().map(Key::of).collect();
        let choices = positions.into_iter().map(|position| Link::from(position).position);
        self.roots.extend(choices.filter(|root| known.insert(Key::of(root))));
    }

    /// Has every leaf searched again, unless the engine with this signature scored the book. So a
    /// second call, after a kill, keeps the work done since the first. The book becomes whole,
    /// since the built-in one's longer searches would hide the new scores.
    pub fn outdate_leaves(&mut self, signature: Signature) {
        if std::mem::replace(&mut self.signature, signature) != signature {
            self.extent = Extent::Whole;
            let estimates = self.entries.values_mut().filter(|entry| !entry.is_settled());
            estimates.for_each(|entry| entry.effort = Effort::NONE);
        }
    }

    /// Among the leaves that `focus` leads to, trusts just those whose search meets the `standard`.
    pub(super) fn review_trust(&mut self, focus: &[Position], standard: Standard) {
        for node in Graph::new(self, focus).nodes {
            if let Some(leaf) = self.entries.get_mut(&node.key).filter(|entry| !entry.expanded) {
                leaf.trusted = standard.trusts(*leaf);
            }
        }
    }

    /// Notes that the engine with this signature adds scores, and says whether its network gave
    /// all the rest.
    pub fn admit_scores_of(&mut self, signature: Signature) -> bool {
        let before = if self.entries.is_empty() { signature } else { self.signature };
        let shared = |old: u16, new: u16| if old == new { new } else { 0 };
        self.signature = Signature {
            network: shared(before.network, signature.network),
            search: shared(before.search, signature.search),
        };
        before.network == signature.network
    }

    /// Takes in another book. Where both have a position, the one that knows more counts, or else
    /// the newcomer. An empty draft takes its extent too. Says whether one network scored both.
    pub fn merge(&mut self, other: &Book) -> bool {
        if self.entries.is_empty() {
            self.extent = other.extent;
        }
        let is_alike = self.admit_scores_of(other.signature);
        self.add_roots(other.roots.iter().copied());
        for (key, theirs) in other.entries() {
            let ours = self.entries.entry(key).or_insert(theirs);
            if theirs.knowledge() >= ours.knowledge() {
                *ours = theirs;
            }
        }
        self.back_up(&[]);
        is_alike
    }

    /// Brings the score of every expanded position up to date. The graph starts with `focus`.
    pub(super) fn back_up(&mut self, focus: &[Position]) -> Graph {
        let mut graph = Graph::new(self, focus);
        graph.extend(self, &self.roots);
        graph.back_up();
        self.entries.extend(graph.nodes.iter().filter_map(|node| Some((node.key, node.entry?))));
        graph
    }
}

impl From<&Book> for Draft {
    fn from(book: &Book) -> Self {
        let entries = book.entries().collect();
        Self { signature: book.signature, roots: book.roots.clone(), extent: book.extent, entries }
    }
}
