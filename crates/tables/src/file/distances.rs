//! Pages of distances: the stored cells alone, in order, as one Zstandard frame.

#[cfg(not(target_family = "wasm"))]
use zstd::bulk::decompress;

use crate::value::Cell;

#[cfg(target_family = "wasm")]
fn decompress(page: &[u8], most: usize) -> Result<Vec<u8>, impl std::error::Error> {
    let mut stored = vec![0; most];
    let count = ruzstd::decoding::FrameDecoder::new().decode_all(page, &mut stored);
    count.map(|count| stored[..count].to_vec())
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
