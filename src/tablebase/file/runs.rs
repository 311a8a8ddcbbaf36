//! Pages of wins, draws and losses, as runs that can be read without unpacking the page.
//!
//! A cell that is not stored joins whichever run makes the code shorter. A run of `2^k` to
//! `2^(k+1) - 1` cells is a field of `k + 1` bits: the lowest says which of the two other values
//! follows the run before, and the rest are the length without its leading one. A *word* is 64
//! bits that mark the top of each field, then 64 bits of fields: an Elias gamma code, split so
//! that finding one field need not wait for reading the last.
//!
//! A page is a 16-bit signpost for every two words, then the words. A signpost is twice the cell
//! at which its words start, plus the value that is taken to come before them.

use wide::u8x16;

use super::PAGE_CELLS;
use crate::{
    cpu::prefetch,
    tablebase::value::{Cell, Wdl},
};

const VALUES: [Wdl; 3] = [Wdl::Loss, Wdl::Draw, Wdl::Win];
const WORD_BYTES: usize = 16;
const SIGNPOST_BYTES: usize = 2;
const WORDS_PER_SIGNPOST: usize = 2;
/// The bytes in a cache line.
const LINE: usize = 64;
/// Stands for a cell that is not stored, beside the values 0 to 2.
const ANY: u8 = 3;

type Signpost = [u8; SIGNPOST_BYTES];
type Word = [u8; WORD_BYTES];

pub(super) fn encode(cells: &[Cell], quiet: &[bool]) -> Vec<u8> {
    // Padded so that a vector can be loaded from any cell.
    let mut values = vec![ANY; cells.len() + 16];
    for ((value, cell), &quiet) in values.iter_mut().zip(cells).zip(quiet) {
        *value = if quiet { cell.0.clamp(Cell::LOSS.0, Cell::WIN.0) - Cell::LOSS.0 } else { ANY };
    }
    let (mut writer, mut start) = (Writer::default(), 0);
    let mut value = next_other(&values, 0, ANY).map_or(0, |first| values[first]);
    while let Some(next) = next_other(&values, start, value) {
        let needed =
            values[start..next].iter().rposition(|&v| v == value).map_or(1, |last| last + 1);
        // Take every cell that is free, but none that would widen the field.
        let length = (next - start).min((2 << needed.ilog2()) - 1);
        writer.push(start, length, value);
        (start, value) = (start + length, values[next]);
    }
    writer.push(start, cells.len() - start, value);
    let signposts = writer.signposts.into_iter().flat_map(u16::to_le_bytes);
    signposts.chain(writer.words.into_iter().flatten().flat_map(u64::to_le_bytes)).collect()
}

/// The first stored cell from `start` on whose value is not `value`.
#[inline(always)]
fn next_other(values: &[u8], start: usize, value: u8) -> Option<usize> {
    let mut vectors = values[start..].as_chunks::<16>().0.iter().enumerate();
    vectors.find_map(|(nth, &vector)| {
        let equal = |value| u8x16::new(vector).simd_eq(u8x16::splat(value));
        let others = !(equal(value) | equal(ANY)).to_bitmask() as u16;
        (others != 0).then(|| start + 16 * nth + others.trailing_zeros() as usize)
    })
}

#[derive(Default)]
struct Writer {
    signposts: Vec<u16>,
    words: Vec<[u64; 2]>,
    free_bits: u32,
    last_value: u8,
}

impl Writer {
    fn push(&mut self, start: usize, length: usize, value: u8) {
        const { assert!(PAGE_CELLS <= 1 << 15, "a signpost has 15 bits for its cell") };
        let width = length.ilog2() + 1;
        if width > self.free_bits {
            if self.words.len().is_multiple_of(WORDS_PER_SIGNPOST) {
                self.last_value = u8::from(value == 0);
                self.signposts.push((start as u16) << 1 | u16::from(self.last_value));
            }
            self.words.push([0, 0]);
            self.free_bits = u64::BITS;
        }
        let skips = (value + 2 - self.last_value) % 3;
        let field = ((length as u64) << 1 | u64::from(skips)) ^ 1 << width;
        let (last, shift) = (self.words.len() - 1, u64::BITS - self.free_bits);
        self.words[last][0] |= 1 << (shift + width - 1);
        self.words[last][1] |= field << shift;
        (self.free_bits, self.last_value) = (self.free_bits - width, value);
    }
}

/// A page's signposts and words.
#[inline(always)]
fn parts(page: &[u8]) -> Option<(&[Signpost], &[Word])> {
    let signposts = page.len().div_ceil(SIGNPOST_BYTES + WORDS_PER_SIGNPOST * WORD_BYTES);
    let (signposts, words) = page.split_at_checked(SIGNPOST_BYTES * signposts)?;
    Some((signposts.as_chunks().0, words.as_chunks().0))
}

/// Gives `visit` the end of each run after the `nth` signpost, and its value as a number to be
/// taken modulo 3, until `visit` returns something.
#[inline(always)]
fn scan<T>(page: &[u8], nth: usize, mut visit: impl FnMut(usize, usize) -> Option<T>) -> Option<T> {
    let (signposts, words) = parts(page)?;
    let signpost = usize::from(u16::from_le_bytes(*signposts.get(nth)?));
    let (mut end, mut value) = (signpost >> 1, signpost & 1);
    for &word in words.get(nth * WORDS_PER_SIGNPOST..)?.iter().take(WORDS_PER_SIGNPOST) {
        let word = u128::from_le_bytes(word);
        let (mut tops, fields, mut shift) = (word as u64, (word >> 64) as u64, 0);
        while tops != 0 {
            let top = tops & tops.wrapping_neg();
            let field = fields & (top | (top - 1));
            end = end.wrapping_add(((field >> 1 | top) >> shift) as usize);
            value += 1 + (field >> shift & 1) as usize;
            if let found @ Some(_) = visit(end, value) {
                return found;
            }
            (shift, tops) = (tops.trailing_zeros() + 1, tops & (tops - 1));
        }
    }
    None
}

#[inline(always)]
pub(super) fn value_at(page: &[u8], cell: usize) -> Option<Wdl> {
    let (signposts, words) = parts(page)?;
    // Finding the word and reading it would be several cache misses in a row. Asking at once for
    // the signposts and for the words near the likeliest one makes them overlap.
    let likeliest = words.len() * cell / PAGE_CELLS;
    let near = (0..9)
        .map(|line| (likeliest + line * LINE / WORD_BYTES).wrapping_sub(4 * LINE / WORD_BYTES));
    (0..4).for_each(|line| prefetch_within(signposts, line * LINE / SIGNPOST_BYTES));
    near.for_each(|word| prefetch_within(words, word));
    let passed =
        signposts.partition_point(|&post| usize::from(u16::from_le_bytes(post) >> 1) <= cell);
    let value = scan(page, passed.checked_sub(1)?, |end, value| (end > cell).then_some(value))?;
    Some(VALUES[value % 3])
}

#[inline(always)]
fn prefetch_within<T>(items: &[T], index: usize) {
    if let Some(last) = items.len().checked_sub(1) {
        prefetch(&items[index.min(last)]);
    }
}

pub(super) fn decode(page: &[u8], quiet: &[bool], cells: &mut [Cell]) -> Option<()> {
    let mut start = 0;
    for nth in 0..parts(page)?.0.len() {
        let overrun = scan(page, nth, |end, value| {
            let Some(run) = cells.get_mut(start..end) else { return Some(()) };
            run.fill(VALUES[value % 3].into());
            start = end;
            None
        });
        if overrun.is_some() {
            return None;
        }
    }
    for (cell, &quiet) in cells.iter_mut().zip(quiet) {
        cell.0 *= u8::from(quiet);
    }
    (start == cells.len()).then_some(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::testing::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn every_stored_cell_reads_back(
            runs in prop::collection::vec((0..4usize, 0..13u32, any::<usize>()), 1..400),
        ) {
            let run = |(value, scale, length): (usize, u32, usize)| {
                let cell = VALUES.get(value).map_or(Cell::BLANK, |&value| value.into());
                std::iter::repeat_n(cell, 1 + length % (1 << scale))
            };
            let cells: Vec<_> = runs.into_iter().flat_map(run).take(PAGE_CELLS).collect();
            let quiet: Vec<_> = cells.iter().map(|&cell| cell != Cell::BLANK).collect();
            let (page, mut decoded) = (encode(&cells, &quiet), vec![Cell::ILLEGAL; cells.len()]);
            prop_assert!(decode(&page, &quiet, &mut decoded).is_some() && decoded == cells);
            for index in (0..cells.len()).filter(|&index| quiet[index]) {
                prop_assert_eq!(value_at(&page, index), Some(cells[index].wdl()));
            }
        }

        #[test]
        fn noise_is_refused_without_a_panic(page in prop::collection::vec(any::<u8>(), 0..200)) {
            let _ = value_at(&page, PAGE_CELLS / 2);
            prop_assert!(decode(&page, &[true; PAGE_CELLS], &mut [Cell::BLANK; PAGE_CELLS]).is_none());
        }
    }
}
