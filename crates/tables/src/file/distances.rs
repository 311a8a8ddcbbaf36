//! Pages of distances: the stored cells alone, in order, as one Zstandard frame.

use std::{cell::RefCell, io};

use zstd::bulk::{Compressor, decompress};

use crate::value::Cell;

const LEVEL: i32 = 3;

pub(super) fn encode(cells: &[Cell], quiet: &[bool]) -> io::Result<Vec<u8>> {
    thread_local!(static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default());
    let (mut stored, mut count) = (vec![0; cells.len()], 0);
    for (cell, &quiet) in cells.iter().zip(quiet) {
        // Always written and sometimes kept, since a branch here could not be predicted.
        stored[count] = cell.0;
        count += usize::from(quiet);
    }
    COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.set_compression_level(LEVEL)?;
        compressor.compress(&stored[..count])
    })
}

pub(super) fn decode(page: &[u8], quiet: &[bool], cells: &mut [Cell]) -> Option<()> {
    let mut stored = decompress(page, cells.len()).ok()?;
    let count = stored.len();
    let mut next = 0;
    stored.resize(cells.len(), 0);
    for (cell, &quiet) in cells.iter_mut().zip(quiet) {
        *cell = Cell(stored[next] * u8::from(quiet));
        next += usize::from(quiet);
    }
    (next == count).then_some(())
}
