//! Compresses a solved slice into a file.

use std::{
    cell::RefCell,
    io::{self, Write},
};

use rayon::prelude::*;
use zstd::bulk::Compressor;

use super::{Census, PAGE_CELLS, format, label, quiet_cells, runs};
use crate::{
    bits::{BitSlice, PADDING},
    index::{Shape, Slice},
    retrograde::Planes,
    value::{Cell, Detail},
};
use whilter_sys::storage::Format;

/// A file, ready to be written.
pub(crate) struct Encoded {
    slice: Slice,
    detail: Detail,
    pub(crate) census: Census,
    pages: Vec<Vec<u8>>,
}

impl Encoded {
    /// The file that holds the `stored` cells of a slice's values, or only their counts.
    pub(crate) fn values(shape: &Shape, planes: Planes, stored: Option<BitSlice>) -> Self {
        let pages = stored.map(|stored| {
            let page = |first: usize| {
                let cells = PAGE_CELLS.min(shape.cells() - first);
                runs::encode(planes.map(|plane| plane.from(first)), stored.from(first), cells)
            };
            (0..shape.cells()).into_par_iter().step_by(PAGE_CELLS).map(page).collect()
        });
        Self {
            slice: shape.slice(),
            detail: Detail::Values,
            census: Census::of_values(shape, planes),
            pages: pages.unwrap_or_default(),
        }
    }

    /// The same file as [`Self::values`] gives, with no need to solve the slice a second time.
    pub(crate) fn values_of_distances(shape: &Shape, cells: &[Cell]) -> Self {
        let page = |(page, cells): (usize, &[Cell])| {
            let below = |limit| pack(&Vec::from_iter(cells.iter().map(|&cell| cell < limit)));
            let [lost, unwon] = [Cell::DRAW, Cell::WIN].map(below);
            let stored = pack(&quiet_cells(shape, page, cells.len()));
            let planes = [BitSlice::new(&lost), BitSlice::new(&unwon)];
            runs::encode(planes, BitSlice::new(&stored), cells.len())
        };
        let paged = if shape.slice().is_derived() { &[] } else { cells };
        Self {
            slice: shape.slice(),
            detail: Detail::Values,
            census: Census { longest_win: 0, longest_win_cell: 0, ..Census::of_distances(cells) },
            pages: paged.par_chunks(PAGE_CELLS).enumerate().map(page).collect(),
        }
    }

    pub(crate) fn distances(shape: &Shape, cells: &[Cell]) -> io::Result<Self> {
        let page = |(page, cells): (usize, &[Cell])| {
            encode_distances(cells, &quiet_cells(shape, page, cells.len()))
        };
        Ok(Self {
            slice: shape.slice(),
            detail: Detail::Distances,
            census: Census::of_distances(cells),
            pages: cells.par_chunks(PAGE_CELLS).enumerate().map(page).collect::<io::Result<_>>()?,
        })
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut head = [&label(self.slice)[..], &self.census.to_bytes()].concat();
        let mut end = 0;
        for page in &self.pages {
            end += page.len();
            head.extend(u32::try_from(end).map_err(|_| io::ErrorKind::FileTooLarge)?.to_le_bytes());
            head.extend(crc32fast::hash(page).to_le_bytes());
        }
        let version = if self.pages.is_empty() { super::WITHOUT_PAGES } else { 1 };
        out.write_all(&Format { version, ..format(self.detail) }.seal(&head))?;
        self.pages.iter().try_for_each(|page| out.write_all(page))
    }
}

/// The flags as bits, with the padding that a [`BitSlice`] needs.
fn pack(flags: &[bool]) -> Vec<u8> {
    // The product gathers the low bit of each byte into the top byte.
    let gather = |eight: [bool; 8]| {
        (u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    };
    let (whole, rest) = flags.as_chunks();
    let last = std::array::from_fn(|nth| rest.get(nth) == Some(&true));
    whole.iter().copied().chain([last]).map(gather).chain([0; PADDING]).collect()
}

/// A page as `distances` decodes it.
fn encode_distances(cells: &[Cell], quiet: &[bool]) -> io::Result<Vec<u8>> {
    const LEVEL: i32 = 3;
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
