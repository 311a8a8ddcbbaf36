//! Strings and matrices of bits, a bit for each cell.
//!
//! A matrix has no gaps between its rows. Every count of king sets but 1 is a multiple of 8, so a
//! row is either a single bit or starts on a byte.

use std::ops::Range;

/// The bits in a word.
pub(super) const WORD: usize = 64;
/// The bytes after the last bit, so that a whole vector can be read from any bit.
pub(super) const PADDING: usize = 40;
/// The side of the squares in which a matrix is transposed.
const TILE: usize = 32;

/// A word whose lowest `bits` bits are set, or all of them.
#[inline(always)]
pub(super) fn low_bits(bits: usize) -> u64 {
    if bits >= WORD { u64::MAX } else { (1 << bits) - 1 }
}

/// The places of a word's set bits, lowest first.
#[inline(always)]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(lowest)
    })
}

/// Borrowed bits, followed by at least [`PADDING`] bytes.
#[derive(Clone, Copy)]
pub(super) struct BitSlice<'a> {
    bytes: &'a [u8],
    start: usize,
}

impl<'a> BitSlice<'a> {
    #[inline(always)]
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, start: 0 }
    }

    /// The bits from `at` on.
    #[inline(always)]
    pub(super) fn from(self, at: usize) -> Self {
        Self { start: self.start + at, ..self }
    }

    #[inline(always)]
    pub(super) fn get(self, at: usize) -> bool {
        self.word(at) & 1 == 1
    }

    /// A word's worth from `at` on, or the rest of it if `at` does not start a byte.
    #[inline(always)]
    pub(super) fn word(self, at: usize) -> u64 {
        let at = self.start + at;
        u64::from_le_bytes(bytemuck::pod_read_unaligned(&self.bytes[at / 8..at / 8 + 8]))
            >> (at % 8)
    }

    /// `N` words from `at` on, which must start a byte unless `N` is 1.
    #[inline(always)]
    pub(super) fn words<const N: usize>(self, at: usize) -> [u64; N] {
        if N == 1 {
            return [self.word(at); N];
        }
        let at = self.start + at;
        debug_assert!(at.is_multiple_of(8));
        let mut words: [u64; N] = bytemuck::pod_read_unaligned(&self.bytes[at / 8..at / 8 + 8 * N]);
        words.iter_mut().for_each(|word| *word = u64::from_le(*word));
        words
    }

    /// How many of the first `bits` are set.
    #[cfg(feature = "generate")]
    #[inline(always)]
    pub(super) fn count(self, bits: usize) -> u64 {
        let in_word = |at| u64::from((self.word(at) & low_bits(bits - at)).count_ones());
        (0..bits).step_by(WORD).map(in_word).sum()
    }

    /// Copies its first `bits` to the same number from `at` on in `to`, which must be clear.
    #[cfg(feature = "generate")]
    #[inline(always)]
    pub(super) fn paste(self, bits: usize, to: &mut [u8], at: usize) {
        if bits == 1 {
            to[at / 8] |= u8::from(self.get(0)) << (at % 8);
        } else {
            to[at / 8..][..bits / 8].copy_from_slice(&self.bytes[self.start / 8..][..bits / 8]);
        }
    }
}

/// Owned bits.
#[derive(Clone, Default)]
pub(super) struct Bits(Vec<u8>);

impl Bits {
    pub(super) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }

    /// Makes it `bits` long, all clear.
    #[inline(always)]
    pub(super) fn reset(&mut self, bits: usize) {
        self.0.clear();
        self.0.resize(bits.div_ceil(8) + PADDING, 0);
    }

    #[inline(always)]
    pub(super) fn view(&self) -> BitSlice<'_> {
        BitSlice::new(&self.0)
    }

    #[inline(always)]
    pub(super) fn flip(&mut self, at: usize) {
        self.0[at / 8] ^= 1 << (at % 8);
    }

    /// Sets the bits from `at` on that are set in `word`.
    #[inline(always)]
    pub(super) fn set_word(&mut self, at: usize, word: u64) {
        self.change_word(at, |old| old | word << (at % 8));
    }

    /// Clears the bits from `at` on that are set in `word`.
    #[inline(always)]
    pub(super) fn clear_word(&mut self, at: usize, word: u64) {
        self.change_word(at, |old| old & !(word << (at % 8)));
    }

    #[inline(always)]
    fn change_word(&mut self, at: usize, change: impl FnOnce(u64) -> u64) {
        let bytes = &mut self.0[at / 8..at / 8 + 8];
        let old = u64::from_le_bytes(bytemuck::pod_read_unaligned(bytes));
        bytes.copy_from_slice(&change(old).to_le_bytes());
    }

    /// Replaces each bit of `range` by `operation` of it and the next bit of `other`.
    #[inline(always)]
    pub(super) fn combine(
        &mut self,
        range: Range<usize>,
        other: BitSlice,
        operation: impl Fn(u8, u8) -> u8,
    ) {
        if range.len() == 1 {
            let byte = &mut self.0[range.start / 8];
            let bit = range.start % 8;
            *byte ^= (*byte ^ operation(*byte, (other.word(0) as u8) << bit)) & 1 << bit;
            return;
        }
        let bytes = &mut self.0[range.start / 8..range.end / 8];
        for (byte, &other) in bytes.iter_mut().zip(&other.bytes[other.start / 8..]) {
            *byte = operation(*byte, other);
        }
    }

    /// Becomes a matrix whose rows are the columns of `from`.
    #[inline(always)]
    pub(super) fn transpose(&mut self, from: &Self, height: usize, width: usize) {
        if height == 1 || width == 1 {
            return self.clone_from_bits(from);
        }
        self.0.resize(from.0.len(), 0);
        // A band of 512 rows fills each cache line that it writes to.
        for top in cover(height, height.min(512)) {
            for column in cover(width, TILE) {
                for row in cover(height.min(512), TILE).map(|row| top + row) {
                    let mut tile = [0; TILE];
                    for (nth, word) in tile.iter_mut().enumerate() {
                        let bytes = &from.0[((row + nth) * width + column) / 8..][..4];
                        *word = u32::from_le_bytes(bytemuck::pod_read_unaligned(bytes));
                    }
                    for (nth, word) in transposed(tile).into_iter().enumerate() {
                        self.0[((column + nth) * height + row) / 8..][..4]
                            .copy_from_slice(&word.to_le_bytes());
                    }
                }
            }
        }
    }

    /// Becomes a copy, in the memory that it has.
    #[inline(always)]
    pub(super) fn clone_from_bits(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }
}

/// The starts of spans that cover `length`, which is at least one span. The last may overlap.
#[inline(always)]
pub(super) fn cover(length: usize, span: usize) -> impl Iterator<Item = usize> {
    (0..length.div_ceil(span)).map(move |nth| (nth * span).min(length - span))
}

/// Swaps the off-diagonal quarters of the tile, then those of each quarter, and so on.
#[inline(always)]
fn transposed(mut tile: [u32; TILE]) -> [u32; TILE] {
    swap_quarters::<16>(&mut tile, 0x0000_FFFF);
    swap_quarters::<8>(&mut tile, 0x00FF_00FF);
    swap_quarters::<4>(&mut tile, 0x0F0F_0F0F);
    swap_quarters::<2>(&mut tile, 0x3333_3333);
    swap_quarters::<1>(&mut tile, 0x5555_5555);
    tile
}

#[inline(always)]
fn swap_quarters<const SIDE: usize>(tile: &mut [u32; TILE], low_halves: u32) {
    for pair in 0..TILE / 2 {
        let upper = pair / SIDE * 2 * SIDE + pair % SIDE;
        let differences = (tile[upper] >> SIDE ^ tile[upper + SIDE]) & low_halves;
        tile[upper] ^= differences << SIDE;
        tile[upper + SIDE] ^= differences;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transposes_matrices_of_the_sizes_in_the_index() {
        for (height, width) in [(1, 32), (32, 1), (32, 496), (35_960, 32), (496, 4960)] {
            let [mut from, mut to] = [Bits::default(), Bits::default()];
            from.reset(height * width);
            (0..height * width).filter(|nth| nth * nth % 251 < 99).for_each(|nth| from.flip(nth));
            to.transpose(&from, height, width);
            let turned = |nth: usize| to.view().get(nth % width * height + nth / width);
            assert!((0..height * width).all(|nth| turned(nth) == from.view().get(nth)));
        }
    }
}
