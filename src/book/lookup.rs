//! Finding a key among the sorted records.
//!
//! Keys are hashes, so a key's size tells nearly where it lies. Bisecting a million records would
//! wait for memory a dozen times, where interpolation does so about three times.

use super::{Key, entry::Record};

/// Each leaves about the square root of the error: from 500 records to 20, and then to 4.
const CORRECTIONS: usize = 2;
/// The records on each side of the last guess that nearly always hold the key's place.
const WINDOW: usize = 16;

pub(super) fn find(records: &[Record], key: Key) -> Option<&Record> {
    let last = records.len().checked_sub(1)?;
    let key_at = |index: usize| Key::in_record(&records[index]);
    let expected = key.expected_index(records.len());
    let guess = (0..CORRECTIONS).fold(expected, |guess, _| {
        (guess + expected).saturating_sub(key_at(guess).expected_index(records.len())).min(last)
    });
    let (low, high) = (guess.saturating_sub(WINDOW), last.min(guess + WINDOW));
    let is_near = (key_at(low)..=key_at(high)).contains(&key);
    let rest = if is_near { &records[low..=high] } else { records };
    Some(&rest[rest.binary_search_by_key(&key, Key::in_record).ok()?])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::book::Book;

    /// Every second record is left out, and must not be found.
    fn check(all: &[Record]) {
        let kept = Vec::from_iter(all.iter().copied().skip(1).step_by(2));
        for (index, record) in all.iter().enumerate() {
            let expected = (index % 2 == 1).then_some(record);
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
