//! Writes a page of runs.

use super::{PAGE_CELLS, WORDS_PER_SIGNPOST};
use crate::{
    bits::WORD,
    file::SpanValues,
    index::{SPAN, Span},
};

/// Encodes a page of `cells` from its spans, each with the cells that are stored.
pub(crate) fn encode(spans: &[(Span, SpanValues)], cells: usize) -> Vec<u8> {
    let mut writer = Writer::default();
    // The run so far: where it starts, where its last stored cell ends, and its value's planes.
    let mut start = 0;
    let mut needed = 0;
    let mut value = None;
    let number = |[lost, unwon]: [u64; 2]| (2 - (lost & 1) - (unwon & 1)) as u8;
    for first in (0..cells).step_by(WORD) {
        let ((stored, planes), nth) = (&spans[first / SPAN], first % SPAN / WORD);
        let words = [planes[0][nth], planes[1][nth]];
        let value_at = |bit: u32| words.map(|word| (word >> bit & 1).wrapping_neg());
        let end_of = |marks: u64| marks.checked_ilog2().map(|last| first + last as usize + 1);
        let mut marks = stored[nth];
        while marks != 0 {
            let run = *value.get_or_insert_with(|| value_at(marks.trailing_zeros()));
            let others = marks & (words[0] ^ run[0] | words[1] ^ run[1]);
            let before = others.wrapping_sub(1) & !others;
            needed = end_of(marks & before).unwrap_or(needed);
            marks &= !before;
            if others != 0 {
                // Take every cell that is free, but none that would widen the field.
                let next = first + others.trailing_zeros() as usize;
                let length = (next - start).min((2 << (needed - start).ilog2()) - 1);
                writer.push(start, length, number(run));
                start += length;
                value = Some(value_at(others.trailing_zeros()));
            }
        }
    }
    writer.push(start, cells - start, value.map_or(0, number));
    let signposts = writer.signposts.into_iter().flat_map(u16::to_le_bytes);
    signposts.chain(writer.words.into_iter().flatten().flat_map(u64::to_le_bytes)).collect()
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
        let last = self.words.len() - 1;
        let shift = u64::BITS - self.free_bits;
        self.words[last][0] |= 1 << (shift + width - 1);
        self.words[last][1] |= field << shift;
        (self.free_bits, self.last_value) = (self.free_bits - width, value);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{super::*, *};
    use crate::file::testing::{spans, values};
    use whilter_game::rules::testing::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn every_stored_cell_reads_back(cells in values()) {
            let page = encode(&spans(&cells), cells.len());
            for ((stored, planes), decoded) in spans(&cells).iter().zip(decode(&page, cells.len()).unwrap()) {
                let masked = |plane: Span| std::array::from_fn(|word| plane[word] & stored[word]);
                prop_assert_eq!(decoded.map(masked), *planes);
            }
            for (index, &cell) in cells.iter().enumerate().filter(|(_, cell)| **cell < 3) {
                prop_assert_eq!(value_at(&page, index), Some(VALUES[usize::from(cell)]));
            }
        }

        #[test]
        fn noise_is_refused_without_a_panic(page in prop::collection::vec(any::<u8>(), 0..200)) {
            let _ = value_at(&page, PAGE_CELLS / 2);
            prop_assert!(decode(&page, PAGE_CELLS).is_none());
        }
    }
}
