//! Table files: one for each slice and [`Detail`], compressed in pages that are read one by one.
//!
//! | bytes | content, little-endian |
//! |---|---|
//! | 16 | the [envelope](crate::storage), whose checksum covers the next three rows |
//! | 8 | the men, kings and band of the mover and of the waiter, and two zeros |
//! | 40 | the [`Census`] |
//! | 8 a page | where the page ends, counted from the start of the first, and its CRC-32 |
//! | the rest | the pages, as [`runs`] or [`distances`] encodes them |

mod census;
mod distances;
mod runs;
mod source;
mod write;

use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use memmap2::Mmap;

pub(crate) use census::Census;
pub(super) use source::{Listing, Source};
pub(super) use write::encode;

use super::{
    at_full_speed,
    index::{Shape, Slice},
    value::{Cell, Detail, Wdl},
};
use crate::storage::{Fault, FileError, Format};

/// The cells in every page but a file's last.
pub(super) const PAGE_CELLS: usize = 1 << 15;
const CENSUS_START: usize = Format::HEADER_BYTES + 8;
const DIRECTORY_START: usize = CENSUS_START + Census::BYTES;
const UNDECODABLE: Fault = Fault::Damaged("a page cannot be decoded");

/// A table file or folder that is missing or cannot be used. It prints the path and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct TableError {
    path: PathBuf,
    cause: String,
}

impl TableError {
    pub(super) fn new(path: &Path, cause: impl ToString) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }

    /// The file or folder at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn from_storage(error: FileError) -> Self {
        Self::new(&error.path, error.fault)
    }
}

fn format(detail: Detail) -> Format {
    match detail {
        Detail::Values => Format { name: "win/draw/loss table", magic: *b"WHILTWDL", version: 1 },
        Detail::Distances => Format { name: "distance table", magic: *b"WHILTDTW", version: 1 },
    }
}

fn label(Slice { mover, waiter }: Slice) -> [u8; 8] {
    [mover.men, mover.kings, mover.band, waiter.men, waiter.kings, waiter.band, 0, 0]
}

enum Bytes {
    Mapped(Mmap),
    Embedded(&'static [u8]),
}

/// An open file whose header is sound. Each page's checksum is tested when it is first read.
pub(super) struct TableFile {
    pub(super) shape: Shape,
    bytes: Bytes,
    pages_start: usize,
    /// A bit for each page that has passed its test.
    sound_pages: Box<[AtomicU64]>,
    detail: Detail,
    path: PathBuf,
}

impl TableFile {
    fn new(bytes: Bytes, slice: Slice, detail: Detail, path: &Path) -> Result<Self, Fault> {
        let shape = Shape::of(slice);
        let pages = shape.cells().div_ceil(PAGE_CELLS);
        let file = Self {
            shape,
            bytes,
            pages_start: DIRECTORY_START + 8 * pages,
            sound_pages: (0..pages.div_ceil(64)).map(|_| AtomicU64::new(0)).collect(),
            detail,
            path: path.to_owned(),
        };
        let head = &file.bytes()[..file.pages_start.min(file.bytes().len())];
        let (_, body) = format(detail).unseal(head)?;
        if head.len() < file.pages_start || !body.starts_with(&label(slice)) {
            return Err(Fault::Damaged("it holds another ending than its name says"));
        }
        Ok(file)
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Mapped(map) => map,
            Bytes::Embedded(bytes) => bytes,
        }
    }

    pub(super) fn pages(&self) -> usize {
        (self.pages_start - DIRECTORY_START) / 8
    }

    /// The size that the header gives the file.
    pub(super) fn size(&self) -> usize {
        self.pages_start + self.entry(self.pages() - 1)[0] as usize
    }

    pub(super) fn census(&self) -> Census {
        Census::from_bytes(&self.bytes()[CENSUS_START..DIRECTORY_START])
    }

    /// A page's end and checksum.
    #[inline(always)]
    fn entry(&self, page: usize) -> [u32; 2] {
        let bytes = &self.bytes()[DIRECTORY_START + 8 * page..][..8];
        bytemuck::pod_read_unaligned::<[u32; 2]>(bytes).map(u32::from_le)
    }

    #[inline(always)]
    fn page(&self, page: usize) -> Result<&[u8], TableError> {
        let start = page.checked_sub(1).map_or(0, |before| self.entry(before)[0]);
        let [end, checksum] = self.entry(page);
        let bytes = self.bytes()[self.pages_start..].get(start as usize..end as usize);
        let bytes = bytes.ok_or_else(|| self.error(UNDECODABLE))?;
        let (flags, bit) = (&self.sound_pages[page / 64], 1 << (page % 64));
        if flags.load(Relaxed) & bit == 0 {
            if crc32fast::hash(bytes) != checksum {
                return Err(self.error(Fault::Damaged("a page's checksum does not match")));
            }
            flags.fetch_or(bit, Relaxed);
        }
        Ok(bytes)
    }

    /// Tests every page's checksum.
    pub(super) fn check(&self) -> Result<(), TableError> {
        (0..self.pages()).try_for_each(|page| self.page(page).map(drop))
    }

    /// The value of a position without a capture, from a file of [`Detail::Values`].
    #[inline(always)]
    pub(super) fn value(&self, index: usize) -> Result<Wdl, TableError> {
        runs::value_at(self.page(index / PAGE_CELLS)?, index % PAGE_CELLS)
            .ok_or_else(|| self.error(UNDECODABLE))
    }

    /// Decodes a whole page. Cells other than positions without a capture are left blank.
    pub(super) fn read_page(&self, page: usize, cells: &mut [Cell]) -> Result<(), TableError> {
        let (bytes, quiet) = (self.page(page)?, quiet_cells(&self.shape, page, cells.len()));
        let decoded = match self.detail {
            Detail::Values => runs::decode(bytes, &quiet, cells),
            Detail::Distances => distances::decode(bytes, &quiet, cells),
        };
        decoded.ok_or_else(|| self.error(UNDECODABLE))
    }

    #[cold]
    pub(super) fn error(&self, cause: impl ToString) -> TableError {
        TableError::new(&self.path, cause)
    }
}

/// Marks the cells of a page that files hold.
fn quiet_cells(shape: &Shape, page: usize, cells: usize) -> Vec<bool> {
    let mut quiet = vec![false; cells];
    at_full_speed(
        #[inline(always)]
        || shape.mark_quiet(page * PAGE_CELLS, &mut quiet),
    );
    quiet
}
