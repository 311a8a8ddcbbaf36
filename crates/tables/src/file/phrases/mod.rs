//! Pages of wins, draws and losses as coded phrases, which take little more than half the room of runs.
//!
//! Only the positions without a capture count, so a probe first counts those that come before it in
//! its [span](SPAN). Their values are cut into *phrases*, and each phrase is written in a prefix
//! code of at most ten bits, lowest first. A value says much about the next, so there is a set of
//! phrases for each value that can come before. The file's *phrase book* lists them.
//!
//! | bytes of a phrase book | content |
//! |---|---|
//! | 1 | the commonest value: 0 for a loss, 1 for a draw, 2 for a win. Each span starts as if after it |
//! | 190, three times | a ternary tree in preorder: 0 for a fork, and for a phrase the bits of its code |
//!
//! | bytes of a page | content |
//! |---|---|
//! | 1 | the next row counts in units of two to this power bytes |
//! | 15 | the length of each span but the last |
//! | the rest | the spans |
//!
//! A span or page of no bytes has only the commonest value.

#[cfg(feature = "generate")]
mod encode;
#[cfg(feature = "generate")]
mod train;

#[cfg(feature = "generate")]
pub(super) use encode::Encoder;

use super::{PAGE_CELLS, SpanValues};
use crate::{
    bits::{WORD, low_bits},
    index::{SPAN, Span},
};

const SPANS: usize = PAGE_CELLS / SPAN;
/// The phrases after each value. With so many, none is longer than 63 values.
const PHRASES: usize = 127;
const TREE_BYTES: usize = PHRASES + PHRASES / 2;
const LONGEST_CODE: u8 = 10;
const CODES: usize = 1 << LONGEST_CODE;

/// Some values in a row, and their code.
#[derive(Clone, Copy, Default)]
struct Phrase {
    /// A bit for each value in each plane.
    planes: [u64; 2],
    length: u8,
    code: u16,
    bits: u8,
}

impl Phrase {
    #[inline(always)]
    fn value(&self, nth: usize) -> u8 {
        2 - (self.planes[0] >> nth & 1) as u8 - (self.planes[1] >> nth & 1) as u8
    }

    fn last(&self) -> u8 {
        self.value(usize::from(self.length) - 1)
    }

    fn followed_by(self, value: u8) -> Self {
        let plane =
            |nth: usize| self.planes[nth] | u64::from(usize::from(value) <= nth) << self.length;
        Self { planes: [plane(0), plane(1)], length: self.length + 1, ..self }
    }
}

/// The phrases of a tree, in its order, unless it or its code has a gap or an overlap.
fn read_tree(tree: &[u8]) -> Option<Vec<Phrase>> {
    let (mut phrases, mut unread) = (Vec::new(), vec![Phrase::default()]);
    for &bits in tree {
        let phrase = unread.pop().filter(|it| usize::from(it.length) < WORD)?;
        match bits {
            0 => unread.extend([2, 1, 0].map(|value| phrase.followed_by(value))),
            1..=LONGEST_CODE => phrases.push(Phrase { bits, ..phrase }),
            _ => return None,
        }
    }
    // The canonical code: the shorter first, and otherwise in order.
    let mut used = 0;
    for bits in 1..=LONGEST_CODE {
        for phrase in phrases.iter_mut().filter(|it| it.bits == bits) {
            phrase.code = (used as u16).reverse_bits() >> (16 - LONGEST_CODE);
            used += CODES >> bits;
        }
    }
    (unread.is_empty() && used == CODES).then_some(phrases)
}

/// What a probe needs in order to pass a phrase, small enough to stay in the cache: from the lowest
/// bit, 6 for the bits of its code, 6 for its length and 2 for its last value.
#[derive(Clone, Copy, Default)]
struct Stride(u16);

/// The phrases of one file, by the value before them and the next ten bits.
pub(super) struct PhraseBook {
    commonest: u8,
    strides: [[Stride; CODES]; 3],
    numbers: [[u8; CODES]; 3],
    phrases: [Vec<Phrase>; 3],
}

impl PhraseBook {
    pub(super) const BYTES: usize = 1 + 3 * TREE_BYTES;

    pub(super) fn read(bytes: &[u8]) -> Option<Box<Self>> {
        let (&commonest, trees) = bytes.split_first().filter(|(value, _)| **value < 3)?;
        let mut book = Box::new(Self {
            commonest,
            strides: [[Stride::default(); CODES]; 3],
            numbers: [[0; CODES]; 3],
            phrases: Default::default(),
        });
        for (before, tree) in trees.chunks(TREE_BYTES).enumerate() {
            book.phrases[before] = read_tree(tree)?;
            for (phrase, number) in book.phrases[before].iter().zip(0..) {
                let [bits, length, last] =
                    [phrase.bits, phrase.length, phrase.last()].map(u16::from);
                for code in (usize::from(phrase.code)..CODES).step_by(1 << bits) {
                    book.strides[before][code] = Stride(bits | length << 6 | last << 12);
                    book.numbers[before][code] = number;
                }
            }
        }
        Some(book)
    }

    /// The value of a page's cell. `rank` counts the positions before it in its span.
    #[inline(always)]
    pub(super) fn value_at(
        &self,
        page: &[u8],
        cell: usize,
        rank: impl FnOnce() -> usize,
    ) -> Option<u8> {
        let Some(mut reader) = self.reader(page, cell / SPAN)? else { return Some(self.commonest) };
        let mut rank = rank();
        loop {
            let (before, code, length) = reader.next(self);
            match rank.checked_sub(length) {
                Some(rest) => rank = rest,
                None => return Some(self.phrase(before, code).value(rank)),
            }
        }
    }

    /// The values of the `quiet` cells of a page's `nth` span.
    pub(super) fn decode(&self, page: &[u8], nth: usize, quiet: &Span) -> Option<SpanValues> {
        let Some(mut reader) = self.reader(page, nth)? else {
            return Some([0, 1].map(|plane| if self.commonest <= plane { *quiet } else { [0; _] }));
        };
        let mut values = SpanValues::default();
        // The values that have been read but not placed.
        let (mut planes, mut count) = ([0_u128; 2], 0);
        for (word, &marks) in quiet.iter().enumerate() {
            let wanted = marks.count_ones() as usize;
            while count < wanted {
                let (before, code, length) = reader.next(self);
                let phrase = self.phrase(before, code);
                (0..2).for_each(|plane| planes[plane] |= u128::from(phrase.planes[plane]) << count);
                count += length;
            }
            [values[0][word], values[1][word]] = deposit(planes.map(|it| it as u64), marks);
            (planes, count) = (planes.map(|it| it >> wanted), count - wanted);
        }
        Some(values)
    }

    #[inline(always)]
    fn phrase(&self, before: usize, code: usize) -> &Phrase {
        &self.phrases[before][usize::from(self.numbers[before][code])]
    }

    /// A reader at the start of a page's `nth` span, unless that has no bytes.
    #[inline(always)]
    fn reader<'a>(&self, page: &'a [u8], nth: usize) -> Option<Option<Reader<'a>>> {
        let Some((&[unit, ref lengths @ ..], spans)) = page.split_first_chunk::<SPANS>() else {
            return page.is_empty().then_some(None);
        };
        let start: usize = lengths.iter().take(nth).map(|&it| usize::from(it)).sum();
        let bytes = spans.get(start << (unit % 8)..)?;
        let is_empty = lengths.get(nth).map_or(bytes.is_empty(), |&length| length == 0);
        let before = self.commonest.into();
        Some((!is_empty).then(|| Reader { bytes, at: 0, word: word_at(bytes, 0), used: 0, before }))
    }
}

/// Gives the lowest bits of each word to the set bits of `marks`, in order.
#[inline(always)]
fn deposit(mut words: [u64; 2], mut marks: u64) -> [u64; 2] {
    // Most stretches are all of one value in a plane, and often in both.
    let every = low_bits(marks.count_ones() as usize);
    if words.iter().all(|word| word & every == 0 || !word & every == 0) {
        return words.map(|word| marks & (word & 1).wrapping_neg());
    }
    let mut placed = [0; 2];
    while marks != 0 {
        let lowest = marks & marks.wrapping_neg();
        (0..2).for_each(|plane| placed[plane] |= lowest & (words[plane] & 1).wrapping_neg());
        (words, marks) = (words.map(|word| word >> 1), marks ^ lowest);
    }
    placed
}

/// Reads codes. Beyond its span it reads anything, of which a sound page uses nothing.
struct Reader<'a> {
    bytes: &'a [u8],
    /// The bit at which `word` was read.
    at: usize,
    word: u64,
    /// The bits of it that have been shifted out.
    used: usize,
    before: usize,
}

impl Reader<'_> {
    /// The value before the next phrase, its code and its length.
    #[inline(always)]
    fn next(&mut self, book: &PhraseBook) -> (usize, usize, usize) {
        if self.used + usize::from(LONGEST_CODE) > WORD - 7 {
            self.at += std::mem::take(&mut self.used);
            self.word = word_at(self.bytes, self.at);
        }
        let (before, code) = (self.before, self.word as usize % CODES);
        let stride = usize::from(book.strides[before][code].0);
        self.word >>= stride % 64;
        self.used += stride % 64;
        self.before = stride >> 12;
        (before, code, stride >> 6 & 63)
    }
}

/// At least 57 bits from `at` on.
#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> u64 {
    let rest = bytes.get(at / 8..).unwrap_or_default();
    let word = match rest.first_chunk() {
        Some(&word) => u64::from_le_bytes(word),
        None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    word >> (at % 8)
}
