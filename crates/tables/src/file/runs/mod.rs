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

#[cfg(feature = "generate")]
mod encode;

#[cfg(feature = "generate")]
pub(super) use encode::encode;

use super::{PAGE_CELLS, SpanValues, VALUES};
use crate::{Wdl, bits::WORD, index::SPAN};
use whilter_sys::cpu::prefetch;

const WORD_BYTES: usize = 16;
const SIGNPOST_BYTES: usize = 2;
const WORDS_PER_SIGNPOST: usize = 2;
/// The bytes in a cache line.
const LINE: usize = 64;

type Signpost = [u8; SIGNPOST_BYTES];
type Word = [u8; WORD_BYTES];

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
    let mut end = signpost >> 1;
    let mut value = signpost & 1;
    for &word in words.get(nth * WORDS_PER_SIGNPOST..)?.iter().take(WORDS_PER_SIGNPOST) {
        let word = u128::from_le_bytes(word);
        let mut tops = word as u64;
        let fields = (word >> 64) as u64;
        let mut shift = 0;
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

/// The spans of a page of `cells` values. Cells that are not stored get any.
pub(super) fn decode(page: &[u8], cells: usize) -> Option<Vec<SpanValues>> {
    // Marking where each plane changes costs the same for any run, and needs no branch.
    let mut changes = [[0_u64; 2]; PAGE_CELLS / WORD];
    let mut start = 0;
    let mut last = [0; 2];
    for nth in 0..parts(page)?.0.len() {
        let overrun = scan(page, nth, |end, value| {
            let Some(changes) = changes.get_mut(start / WORD) else { return Some(()) };
            let bits = [u64::from(value % 3 == 0), u64::from(value % 3 < 2)];
            (0..2)
                .for_each(|plane| changes[plane] ^= (bits[plane] ^ last[plane]) << (start % WORD));
            (start, last) = (end, bits);
            None
        });
        if overrun.is_some() {
            return None;
        }
    }
    let mut spans = vec![SpanValues::default(); cells.div_ceil(SPAN)];
    for plane in 0..2 {
        let mut carry = 0_u64;
        for (word, changes) in spans.iter_mut().flat_map(|span| &mut span[plane]).zip(&changes) {
            *word = (0..6).fold(changes[plane] ^ carry, |word, step| word ^ word << (1 << step));
            carry = *word >> 63;
        }
    }
    (start == cells).then_some(spans)
}
