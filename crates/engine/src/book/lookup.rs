//! Finding a key among the sorted records.
//!
//! Keys are hashes, so a key's size tells nearly where it lies. Bisecting a million records would
//! wait for memory a dozen times, where interpolation does so about three times.

use super::{Entry, Key, entry::Record};

/// Each leaves about the square root of the error: from 500 records to 20, to 4, and to 2.
const CORRECTIONS: usize = 3;
/// The records on each side of the last guess that nearly always hold the key's place.
const WINDOW: usize = 7;

/// A key, and a guess at its index.
pub(super) struct Lookup {
    key: Key,
    guess: usize,
}

impl Lookup {
    pub(super) fn new(records: &[Record], key: Key) -> Self {
        Self { key, guess: key.expected_index(records.len()) }
    }

    /// Corrects the guesses side by side, so that their waits for memory overlap.
    pub(super) fn narrow(lookups: &mut [Self], records: &[Record]) {
        let Some(last) = records.len().checked_sub(1) else { return };
        let expected = |key: Key| key.expected_index(records.len());
        for _ in 0..CORRECTIONS {
            for Self { key, guess } in lookups.iter_mut() {
                let met = Key::in_record(&records[*guess]);
                *guess = (*guess + expected(*key)).saturating_sub(expected(met)).min(last);
            }
        }
    }

    /// Bisects the records around the guess, or all of them if the guess was bad.
    pub(super) fn finish(&self, records: &[Record]) -> Option<Entry> {
        let end = records.len().min(self.guess + WINDOW + 1);
        let near = &records[self.guess.saturating_sub(WINDOW)..end];
        let keys = Key::in_record(near.first()?)..=Key::in_record(near.last()?);
        let rest = if keys.contains(&self.key) { near } else { records };
        Some(Entry::unpack(&rest[rest.binary_search_by_key(&self.key, Key::in_record).ok()?]))
    }
}

pub(super) fn find(records: &[Record], key: Key) -> Option<Entry> {
    let mut lookup = [Lookup::new(records, key)];
    Lookup::narrow(&mut lookup, records);
    lookup[0].finish(records)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::book::Book;

    /// Every second record is left out, and must not be found.
    fn check(all: &[Record]) {
        let kept = Vec::from_iter(all.iter().copied().skip(1).step_by(2));
        for (index, record) in all.iter().enumerate() {
            let expected = (index % 2 == 1).then(|| Entry::unpack(record));
            assert_eq!(find(&kept, Key::in_record(record)), expected);
        }
    }

    #[test]
    fn it_finds_just_the_keys_that_are_there() {
        let book = Book::built_in();
        check(&book.records);
        // These lie at one end of the range, far from where they are expected.
        for count in [1, 2, 3, 1000] {
            check(&book.records[..count]);
            check(&book.records[book.records.len() - count..]);
        }
    }
}
