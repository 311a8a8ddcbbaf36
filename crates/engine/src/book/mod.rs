//! The opening book, as play reads it: the score of each move in the positions that it covers.
//!
//! The book stores positions, not moves. A move's score is that of the position that it leads to,
//! so transpositions cost nothing. `bookgen` makes books, and `docs/book.md` has the file format.

mod choice;
mod entry;
mod extent;
mod file;
mod link;
mod lookup;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[cfg(test)]
mod tests;

use std::{borrow::Cow, cmp::Reverse, collections::HashSet, iter};

pub use choice::Variety;
pub use choice::{SOUND_FLOOR, critical_move, good_enough, playable};
pub use entry::{Effort, Entry, Key};
pub use extent::Extent;
pub use file::Signature;
pub use link::{Link, Plies};
use lookup::Lookup;

use whilter_game::{
    rules::{Move, Position},
    score::{Assessment, Score},
};
pub use whilter_sys::storage::FileError;

/// Scored positions. It is probed as it lies in the file, so there is nothing to unpack.
///
/// ```
/// use whilter_engine::book::Book;
/// use whilter_game::rules::Position;
///
/// let moves = Book::built_in().moves(&Position::START);
/// assert!(moves.len() == 7 && moves[0].score >= moves[6].score);
/// ```
#[derive(Debug, Default)]
pub struct Book {
    /// The engine whose searches scored it.
    pub signature: Signature,
    /// The positions that it grows from.
    pub roots: Vec<Position>,
    /// What its file holds of it.
    pub extent: Extent,
    /// In the order of their keys.
    records: Cow<'static, [entry::Record]>,
}

/// A move of a position in the book.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// For the side that makes the move.
    pub score: Score,
    /// Whether a long enough search stands behind the score. No other move is played.
    pub trusted: bool,
}

impl Book {
    /// A whole book of these entries, which may come in any order.
    pub fn new(
        signature: Signature,
        roots: Vec<Position>,
        entries: impl Iterator<Item = (Key, Entry)>,
    ) -> Self {
        let mut records: Vec<_> = entries.map(|(key, entry)| entry.pack(key)).collect();
        records.sort_unstable_by_key(Key::in_record);
        debug_assert!(
            records.is_sorted_by(|a, b| Key::in_record(a) < Key::in_record(b)),
            "a key twice"
        );
        Self { signature, roots, extent: Extent::Whole, records: records.into() }
    }

    /// Every entry, in the order of the keys.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (Key, Entry)> {
        self.records.iter().map(|record| (Key::in_record(record), Entry::unpack(record)))
    }

    /// The entry of a position, if it has one.
    pub fn entry(&self, position: &Position) -> Option<Entry> {
        lookup::find(&self.records, Key::of(position))
    }

    /// Every legal move with its score, best first, or none if the position is out of book.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let legal = position.legal_moves();
        if legal.len() > 1 && !self.entry(position).is_some_and(|entry| entry.expanded) {
            return Vec::new();
        }
        let records = &*self.records;
        let (plies, mut lookups): (Vec<Plies>, Vec<Lookup>) = (legal.iter())
            .map(|&mv| Link::after(position, mv))
            .map(|link| (link.plies, Lookup::new(records, Key::of(&link.position))))
            .unzip();
        Lookup::narrow(&mut lookups, records);
        let mut moves = Vec::with_capacity(legal.len());
        for ((&mv, plies), lookup) in legal.iter().zip(plies).zip(lookups) {
            let Some(entry) = lookup.finish(records) else { return Vec::new() };
            let score = plies.back_up(entry.score);
            moves.push((entry.rank(score), BookMove { mv, score, trusted: entry.trusted }));
        }
        moves.sort_by_key(|&(rank, _)| Reverse(rank));
        moves.into_iter().map(|(_, found)| found).collect()
    }

    /// The best moves from a position, until the book ends or the play repeats.
    pub fn best_play(&self, mut position: Position) -> impl Iterator<Item = Move> {
        let mut seen = HashSet::new();
        iter::from_fn(move || {
            let best = self.moves(&position).first().filter(|_| seen.insert(position))?.mv;
            position = position.play(best);
            Some(best)
        })
    }

    /// Whether a move's score is proven.
    pub fn is_settled(&self, position: &Position, mv: Move) -> bool {
        self.entry(&Link::after(position, mv).position).is_some_and(Entry::is_settled)
    }

    /// A move's score, and whether that is proven.
    pub fn value(&self, position: &Position, found: &BookMove) -> Assessment {
        let is_drawn = found.score == Score::DRAW && self.is_settled(position, found.mv);
        if is_drawn { Assessment::DRAWN } else { Assessment::of_score(found.score) }
    }

    /// The nodes that were searched along a line of the book, and so stand behind its score.
    pub(crate) fn evidence(&self, position: &Position, line: &[Move]) -> u64 {
        let positions = line.iter().scan(*position, |position, &mv| {
            *position = position.play(mv);
            Some(*position)
        });
        let nodes = |entry: Entry| if entry.is_settled() { u64::MAX } else { entry.effort.nodes() };
        positions
            .filter_map(|position| self.entry(&position))
            .map(nodes)
            .fold(0, u64::saturating_add)
    }

    /// A move, and the best play after it. Its length is the depth to which the move is known.
    pub fn line(&self, position: &Position, mv: Move) -> Vec<Move> {
        iter::once(mv).chain(self.best_play(position.play(mv))).collect()
    }
}
