//! Local patterns: what stands in each of 16 overlapping windows of the board.
//!
//! Each window picks a row of weights by its exact contents, and the rows are added to the second
//! layer. That learns the formations and shots which sums over single squares express badly.

use std::hint::{black_box, select_unpredictable};

use super::SECOND;
use whilter_game::rules::{Color, Position, Square};

/// Four places down the board by four across.
const WINDOWS: usize = 16;
/// A window can hold 5^10 things, but few of them arise in play, so they are hashed to this size.
const HASH_BITS: u32 = 13;
/// The rows of all the windows together.
pub const PATTERNS: usize = WINDOWS << HASH_BITS;

/// The integer that stands for 1.0 in a pattern's weights.
pub const PATTERN_ONE: f32 = 128.0;

/// What one pattern adds to each neuron of the second layer.
pub type PatternRow = [i8; SECOND];

/// The squares of each window: ten, in five rows of four columns.
const MASKS: [u32; WINDOWS] = {
    const LEFT_COLUMNS: [u32; 4] = [0, 1, 3, 4];
    let mut masks = [0; WINDOWS];
    let mut pair = 0;
    while pair < WINDOWS * 32 {
        let window = pair / 32;
        let square = Square::from_index(pair as u32 % 32);
        let down = (square.row() as u32).wrapping_sub(window as u32 / 4);
        let across = (square.column() as u32).wrapping_sub(LEFT_COLUMNS[window % 4]);
        if down < 5 && across < 4 {
            masks[window] |= square.bit().0;
        }
        pair += 1;
    }
    masks
};

/// The pattern in each window. White's view is turned round, so that both sides share weights.
#[inline(always)]
pub fn patterns(position: &Position) -> [u32; WINDOWS] {
    let boards = [position.ours().0, position.theirs().0, position.kings().0];
    let is_black = position.turn() == Color::Black;
    let [ours, theirs, kings] =
        boards.map(|board| select_unpredictable(is_black, board, board.reverse_bits()));
    let mut patterns = [0; WINDOWS];
    for (window, pattern) in (0..).zip(&mut patterns) {
        // Moved to the lowest bits, from which a product spreads furthest.
        let mix = |pieces: u32, factor: u32| {
            ((pieces & MASKS[window as usize]) >> (window / 4 * 4)).wrapping_mul(factor)
        };
        let hash = mix(ours, 0x9E37_79B1)
            .wrapping_add(mix(theirs, 0x85EB_CA6B))
            .wrapping_add(mix(kings, 0xC2B2_AE35));
        *pattern = window << HASH_BITS | hash >> (32 - HASH_BITS);
    }
    patterns
}

/// The rows of one position, on their way from memory.
pub(super) struct PatternLookup<'a>([&'a PatternRow; WINDOWS]);

impl<'a> PatternLookup<'a> {
    #[inline(always)]
    pub(super) fn begin(rows: &'a [PatternRow], position: &Position) -> Self {
        let rows: &[_; PATTERNS] = rows.first_chunk().expect("a network has every pattern");
        let mut lookup = Self([&rows[0]; WINDOWS]);
        for (row, pattern) in lookup.0.iter_mut().zip(patterns(position)) {
            *row = &rows[pattern as usize % PATTERNS];
        }
        lookup.rows().for_each(whilter_sys::cpu::prefetch);
        lookup
    }

    #[inline(always)]
    pub(super) fn rows(&self) -> impl Iterator<Item = &PatternRow> {
        // Through memory, since picking each out of its vector costs more.
        black_box(&self.0).iter().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_man_changes_the_windows_that_it_stands_in_and_no_others() {
        assert!(MASKS.iter().all(|mask| mask.count_ones() == 10));
        let without = patterns(&"B:W32:B1".parse().unwrap());
        let with = patterns(&"B:W32:B1,11".parse().unwrap());
        let changed = (0..WINDOWS).filter(|&window| with[window] != without[window]);
        assert_eq!(changed.collect::<Vec<_>>(), [2, 3, 6, 7, 10, 11]);
    }
}
