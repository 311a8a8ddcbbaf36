//! Books that deepen the built-in one, and so store only what differs from it.

use std::collections::HashSet;

use super::{Book, Entry, Key, lookup};

/// What a book's file holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// All of it.
    #[default]
    Whole,
    /// What it adds to the built-in book. The rest comes from the program that opens it.
    Deepening,
}

impl Book {
    /// This book with `base` behind it, as one list, so that a probe costs no more. Where both have
    /// a position, the base counts only if it knows more.
    pub(super) fn over(self, base: &Self) -> Self {
        let mut records = [&*self.records, &*base.records].concat();
        records.sort_by_key(Key::in_record);
        records.dedup_by(|theirs, ours| {
            let is_same = Key::in_record(theirs) == Key::in_record(ours);
            if is_same && Entry::unpack(theirs).knowledge() > Entry::unpack(ours).knowledge() {
                *ours = *theirs;
            }
            is_same
        });
        let mut known = HashSet::new();
        let roots = base.roots.iter().chain(&self.roots).filter(|it| known.insert(Key::of(it)));
        let roots = roots.copied().collect();
        Self { roots, extent: Extent::Deepening, records: records.into(), ..self }
    }

    /// The roots and entries that `base` does not have as they are.
    pub(super) fn without(&self, base: &Self) -> Self {
        let known: HashSet<Key> = base.roots.iter().map(Key::of).collect();
        let roots = self.roots.iter().filter(|root| !known.contains(&Key::of(root)));
        let is_own = |&(key, entry): &(Key, Entry)| lookup::find(&base.records, key) != Some(entry);
        Self::new(self.signature, roots.copied().collect(), self.entries().filter(is_own))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::book::{
        Effort, Signature,
        testing::{book_of, play},
    };
    use whilter_game::{rules::Position, score::Score};

    fn key(moves: &str) -> Key {
        Key::of(play(Position::START, moves).position())
    }

    /// The book, with a search of `nodes` that gives a first move this `score`.
    fn searched(book: &Book, first: &str, score: i32, nodes: u64) -> Book {
        let new = Entry { score: Score(-score), effort: Effort::of(nodes), ..Entry::default() };
        let entries =
            book.entries().map(|(at, old)| (at, if at == key(first) { new } else { old }));
        Book::new(Signature::default(), book.roots.clone(), entries)
    }

    #[test]
    fn it_keeps_only_its_own_and_gains_what_a_newer_base_knows_better() {
        let base = book_of(Position::START, &[("11-15", 1), ("9-14", 1), ("10-14", 1)]);
        let mine = searched(&searched(&base, "11-15", 5, 100), "9-14", 4, 100);
        let own = || mine.without(&base);
        assert_eq!((own().entries().len(), own().roots.len()), (2, 0));
        assert!(own().over(&base).entries().eq(mine.entries()));

        let newer = searched(&searched(&base, "11-15", -9, 100), "9-14", -8, 1000);
        let upgraded = own().over(&searched(&newer, "10-14", 3, 10));
        let moves = upgraded.moves(&Position::START);
        let best = moves[..3].iter().map(|it| format!("{} {}", it.mv, it.score.0));
        assert_eq!(Vec::from_iter(best), ["11-15 5", "10-14 3", "9-14 -8"]);
        assert_eq!(upgraded.roots, [Position::START]);
    }
}
