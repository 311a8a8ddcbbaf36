//! Compresses a solved slice into files.

use std::io::{self, Write};

use rayon::prelude::*;

use super::{Census, PAGE_CELLS, distances, format, label, quiet_cells, runs};
use crate::tablebase::{
    index::{Shape, Slice},
    value::{Cell, Detail},
};

/// A slice's files, ready to be written.
pub(in crate::tablebase) struct Encoded {
    slice: Slice,
    census: Census,
    /// Each page, in each detail.
    pages: Vec<[Vec<u8>; 2]>,
}

/// Compresses `cells` in `detail`, and in any lesser detail.
pub(in crate::tablebase) fn encode(
    shape: &Shape,
    cells: &[Cell],
    detail: Detail,
) -> io::Result<Encoded> {
    let encode_page = |(page, cells): (usize, &[Cell])| {
        let quiet = quiet_cells(shape, page, cells.len());
        let distances = match detail {
            Detail::Values => Vec::new(),
            Detail::Distances => distances::encode(cells, &quiet)?,
        };
        Ok([runs::encode(cells, &quiet), distances])
    };
    let pages =
        cells.par_chunks(PAGE_CELLS).enumerate().map(encode_page).collect::<io::Result<_>>()?;
    Ok(Encoded { slice: shape.slice(), census: Census::take(cells), pages })
}

impl Encoded {
    pub(in crate::tablebase) fn write(
        &self,
        detail: Detail,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut pages = self.pages.iter().map(|page| &page[detail as usize]);
        let mut head = [&label(self.slice)[..], &self.census.within(detail).to_bytes()].concat();
        let mut end = 0;
        for page in pages.clone() {
            end += page.len();
            head.extend(u32::try_from(end).map_err(|_| io::ErrorKind::FileTooLarge)?.to_le_bytes());
            head.extend(crc32fast::hash(page).to_le_bytes());
        }
        out.write_all(&format(detail).seal(&head))?;
        pages.try_for_each(|page| out.write_all(page))
    }
}
