//! Strings and matrices of bits, a bit for each cell.
//!
//! A matrix has no gaps between its rows. Every count of king sets but 1 is a multiple of 8, so a
//! row is either a single bit or starts on a byte.

use std::ops::Range;

/// The bits in a word.
pub(super) const WORD: usize = 64;
/// The bytes after the last bit, so that a whole vector can be read from any bit.
pub(super) const PADDING: usize = 64;
/// The side of the squares in which a matrix is transposed.
const TILE: usize = 32;
/// The most rows of the result that it works on at a time. The whole may be on the disk.
const STRIPE: usize = 1 << 14;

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
}

/// Borrowed bits that can be changed, followed by at least [`PADDING`] bytes.
pub(super) struct BitsMut<'a>(&'a mut [u8]);

impl BitsMut<'_> {
    #[inline(always)]
    pub(super) fn view(&self) -> BitSlice<'_> {
        BitSlice::new(self.0)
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

    /// Sets those of `range` for which the next bit of `other` is set.
    #[inline(always)]
    pub(super) fn add(&mut self, range: Range<usize>, other: BitSlice) {
        self.combine(range, other, |own, other| own | other);
    }

    /// Clears those of `range` for which the next bit of `other` is set.
    #[inline(always)]
    pub(super) fn remove(&mut self, range: Range<usize>, other: BitSlice) {
        self.combine(range, other, |own, other| own & !other);
    }

    /// Zeros in `other` must leave the bits as they are.
    #[inline(always)]
    fn combine(&mut self, range: Range<usize>, other: BitSlice, change: impl Fn(u64, u64) -> u64) {
        if (range.start | range.end | other.start).is_multiple_of(8) && range.len() >= WORD {
            let bytes = &mut self.0[range.start / 8..range.end / 8];
            for (byte, &other) in bytes.iter_mut().zip(&other.bytes[other.start / 8..]) {
                *byte = change((*byte).into(), other.into()) as u8;
            }
            return;
        }
        // So many bits fit in a word wherever in a byte they start.
        const STEP: usize = WORD - 8;
        for done in (0..range.len()).step_by(STEP) {
            let at = range.start + done;
            let word = other.word(done) & low_bits(STEP.min(range.len() - done));
            self.change_word(at, |old| change(old, word << (at % 8)));
        }
    }

    /// Becomes a matrix whose rows are the columns of `from`.
    #[inline(always)]
    pub(super) fn transpose(&mut self, from: &Bits, height: usize, width: usize) {
        let from = from.bytes();
        if height == 1 || width == 1 {
            return self.0.copy_from_slice(from);
        }
        let stripe = width.div_ceil(width.div_ceil(STRIPE)).next_multiple_of(8);
        // A band of 512 rows fills each cache line that it writes to.
        let bands = |left| cover(height, height.min(512)).map(move |top| (left, top));
        for (left, top) in cover(width, stripe).flat_map(bands) {
            for column in cover(stripe, TILE).map(|column| left + column) {
                for row in cover(height.min(512), TILE).map(|row| top + row) {
                    let mut tile = [0; TILE];
                    for (nth, word) in tile.iter_mut().enumerate() {
                        let bytes = &from[((row + nth) * width + column) / 8..][..4];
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
}

/// Owned bits.
pub(super) enum Bits {
    Heap(Vec<u8>),
    /// A large matrix of the generator's.
    #[cfg(feature = "generate")]
    Mapped(crate::generate::Mapping),
}

impl Default for Bits {
    fn default() -> Self {
        Self::Heap(Vec::new())
    }
}

impl Bits {
    /// The bytes that so many bits take.
    #[inline(always)]
    pub(super) fn size_for(bits: usize) -> usize {
        bits.div_ceil(8) + PADDING
    }

    /// So many bits, all clear.
    pub(super) fn new(bits: usize) -> Self {
        Self::Heap(vec![0; Self::size_for(bits)])
    }

    /// The same, in the memory that it has if that fits.
    #[inline(always)]
    pub(super) fn reset(&mut self, bits: usize) {
        match self {
            Self::Heap(bytes) if bytes.len() == Self::size_for(bits) => bytes.fill(0),
            _ => *self = Self::new(bits),
        }
    }

    /// Gives its memory back, unless there is so little that it is better used again.
    #[inline(always)]
    pub(super) fn release(&mut self) {
        #[cfg(feature = "generate")]
        if matches!(self, Self::Mapped(_)) {
            *self = Self::default();
        }
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            #[cfg(feature = "generate")]
            Self::Mapped(mapping) => &mapping.bytes,
        }
    }

    #[inline(always)]
    pub(super) fn bytes_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Heap(bytes) => bytes,
            #[cfg(feature = "generate")]
            Self::Mapped(mapping) => &mut mapping.bytes,
        }
    }

    #[inline(always)]
    pub(super) fn view(&self) -> BitSlice<'_> {
        BitSlice::new(self.bytes())
    }

    #[inline(always)]
    pub(super) fn edit(&mut self) -> BitsMut<'_> {
        BitsMut(self.bytes_mut())
    }
}

/// Eight flags as the bits of a byte.
#[inline(always)]
pub(super) fn pack(flags: [bool; 8]) -> u8 {
    // The product gathers the low bit of each byte into the top byte.
    (u64::from_le_bytes(flags.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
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
        for (height, width) in
            [(1, 32), (32, 1), (32, 496), (35_960, 32), (32, 35_960), (496, 4960)]
        {
            let [mut from, mut to] = [height * width; 2].map(Bits::new);
            let set = (0..height * width).filter(|nth| nth * nth % 251 < 99);
            set.for_each(|nth| from.edit().flip(nth));
            to.edit().transpose(&from, height, width);
            let turned = |nth: usize| to.view().get(nth % width * height + nth / width);
            assert!((0..height * width).all(|nth| turned(nth) == from.view().get(nth)));
        }
    }
}
