//! Pages for the tests of the codes.

use proptest::prelude::*;

use super::{PAGE_CELLS, SpanValues};
use crate::{
    bits::WORD,
    index::{SPAN, Span},
};

/// Runs of the three values, and of cells that are not stored, which are 3.
pub(super) fn values() -> impl Strategy<Value = Vec<u8>> {
    let runs = prop::collection::vec((0..4_u8, any::<usize>()), 1..3000);
    (runs, 0..12_u32).prop_map(|(runs, scale)| {
        let run = |(value, length): (u8, usize)| {
            std::iter::repeat_n(value, 1 + length % 2_usize.pow(scale))
        };
        runs.into_iter().flat_map(run).take(PAGE_CELLS).collect()
    })
}

/// The stored cells and the planes of each span of such values.
pub(super) fn spans(cells: &[u8]) -> Vec<(Span, SpanValues)> {
    let marks = |cells: &[u8], most| {
        let mut marks = Span::default();
        for (nth, _) in cells.iter().enumerate().filter(|(_, value)| **value <= most) {
            marks[nth / WORD] |= 1 << (nth % WORD);
        }
        marks
    };
    cells.chunks(SPAN).map(|it| (marks(it, 2), [marks(it, 0), marks(it, 1)])).collect()
}
