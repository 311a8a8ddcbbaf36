//! Pages of distances: the stored cells alone, in order, as one Zstandard frame.

use super::unpack;
use crate::{
    bits::{WORD, ones},
    index::{SPAN, Shape},
    value::Cell,
};

/// Gives `visit` each position without a capture among so many cells from `first`, counted from there.
#[inline(always)]
fn for_each_stored(shape: &Shape, first: usize, cells: usize, mut visit: impl FnMut(usize)) {
    for start in (0..cells).step_by(SPAN) {
        let quiet = shape.quiet(first + start..first + cells.min(start + SPAN));
        for (marks, start) in quiet.into_iter().zip((start..).step_by(WORD)) {
            ones(marks).for_each(|bit| visit(start + bit));
        }
    }
}

/// Fills in the stored cells of the page that starts at `first`, and leaves the others as they are.
pub(super) fn decode(page: &[u8], shape: &Shape, first: usize, cells: &mut [Cell]) -> Option<()> {
    let stored = unpack(page, cells.len())?;
    let mut count = 0;
    for_each_stored(shape, first, cells.len(), |cell| {
        cells[cell] = stored.get(count).map_or(Cell::BLANK, |&byte| Cell(byte));
        count += 1;
    });
    (count == stored.len()).then_some(())
}

#[cfg(feature = "generate")]
pub(super) fn encode(shape: &Shape, first: usize, cells: &[Cell]) -> std::io::Result<Vec<u8>> {
    let mut stored = Vec::with_capacity(cells.len());
    for_each_stored(shape, first, cells.len(), |cell| stored.push(cells[cell].0));
    super::write::pack(&stored)
}
