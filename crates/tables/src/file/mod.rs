//! Table files: one for each slice and [`Detail`], compressed in pages that are read one by one.
//!
//! | bytes | content, little-endian |
//! |---|---|
//! | 16 | the [envelope](crate::storage), whose checksum covers the next three rows |
//! | 8 | the men, kings and band of the mover and of the waiter, and two zeros |
//! | 40 | the [`Census`] |
//! | 8 a page | where the page ends, counted from the start of the first, and its CRC-32 |
//! | the rest | the pages, as [`runs`] or [`distances`] encodes them |
//!
//! That is version 1. A file of version 2 stands for a [derived](Slice::is_derived) slice of
//! values, and ends after its census.

mod cache;
mod census;
mod distances;
mod listing;
mod runs;
mod source;
#[cfg(feature = "generate")]
mod write;

use std::{
    ops::Range,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

pub(super) use cache::FileCache;
pub(crate) use census::Census;
pub(super) use listing::{Listing, build_command};
pub(super) use source::Source;
#[cfg(feature = "generate")]
pub(super) use write::Encoded;

use super::{
    at_full_speed,
    bits::Bits,
    index::{Shape, Slice},
    retrograde::Planes,
    value::{Cell, Detail, Wdl},
};
use whilter_sys::{
    host::MappedFile,
    storage::{Fault, Format},
};

/// The cells in every page but a file's last.
pub(super) const PAGE_CELLS: usize = 1 << 15;
const CENSUS_START: usize = Format::HEADER_BYTES + 8;
const DIRECTORY_START: usize = CENSUS_START + Census::BYTES;
/// The version of a file that holds only its census.
const WITHOUT_PAGES: u32 = 2;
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
}

fn format(detail: Detail) -> Format {
    match detail {
        Detail::Values => {
            Format { name: "win/draw/loss table", magic: *b"WHILTWDL", version: WITHOUT_PAGES }
        }
        Detail::Distances => Format { name: "distance table", magic: *b"WHILTDTW", version: 1 },
    }
}

fn label(Slice { mover, waiter }: Slice) -> [u8; 8] {
    [mover.men, mover.kings, mover.band, waiter.men, waiter.kings, waiter.band, 0, 0]
}

enum Bytes {
    Mapped(MappedFile),
    Embedded(&'static [u8]),
}

impl std::ops::Deref for Bytes {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map.bytes(),
            Self::Embedded(bytes) => bytes,
        }
    }
}

/// Some values of a file, decoded. Cells that it does not hold have any value.
pub(super) struct Decoded {
    planes: [Bits; 2],
    first: usize,
}

impl Decoded {
    pub(super) fn planes(&self) -> Planes<'_> {
        self.planes.each_ref().map(|plane| plane.view().from(self.first))
    }
}

/// An open file whose header is sound. Each page's checksum is tested when it is first read.
pub(super) struct TableFile {
    pub(super) shape: Shape,
    bytes: Bytes,
    pages_start: usize,
    /// A bit for each page that has passed its test.
    sound_pages: Box<[AtomicU64]>,
    path: PathBuf,
}

impl TableFile {
    fn new(bytes: Bytes, slice: Slice, detail: Detail, path: &Path) -> Result<Self, Fault> {
        let shape = Shape::of(slice);
        let is_bare = detail == Detail::Values
            && slice.leads()
            && bytes.get(8..12) == Some(&WITHOUT_PAGES.to_le_bytes());
        let pages = if is_bare { 0 } else { shape.cells().div_ceil(PAGE_CELLS) };
        let file = Self {
            shape,
            bytes,
            pages_start: DIRECTORY_START + 8 * pages,
            sound_pages: (0..pages.div_ceil(64)).map(|_| AtomicU64::new(0)).collect(),
            path: path.to_owned(),
        };
        let head = &file.bytes[..file.pages_start.min(file.bytes.len())];
        // The head of another ending has another length, so its checksum fails too.
        let found = head.get(Format::HEADER_BYTES..).and_then(<[u8]>::first_chunk);
        let is_another = found.is_some_and(|found| *found != label(slice));
        match format(detail).unseal(head) {
            Ok(_) | Err(Fault::Damaged(_)) if is_another => {
                Err(Fault::Damaged("it holds another ending than its name says"))
            }
            Ok(_) if head.len() < file.pages_start => Err(Fault::WRONG_LENGTH),
            Ok(_) => Ok(file),
            Err(fault) => Err(fault),
        }
    }

    /// Whether it holds any cells.
    #[inline(always)]
    pub(super) fn has_pages(&self) -> bool {
        self.pages() > 0
    }

    pub(super) fn pages(&self) -> usize {
        (self.pages_start - DIRECTORY_START) / 8
    }

    /// The size that the header gives the file.
    pub(super) fn size(&self) -> usize {
        self.pages_start + self.page_start(self.pages())
    }

    pub(super) fn census(&self) -> Census {
        Census::from_bytes(&self.bytes[CENSUS_START..DIRECTORY_START])
    }

    /// A page's end and checksum.
    #[inline(always)]
    fn entry(&self, page: usize) -> [u32; 2] {
        let bytes = &self.bytes[DIRECTORY_START + 8 * page..][..8];
        bytemuck::pod_read_unaligned::<[u32; 2]>(bytes).map(u32::from_le)
    }

    #[inline(always)]
    fn page_start(&self, page: usize) -> usize {
        page.checked_sub(1).map_or(0, |before| self.entry(before)[0] as usize)
    }

    #[inline(always)]
    fn page(&self, page: usize) -> Result<&[u8], TableError> {
        let [end, checksum] = self.entry(page);
        let bytes = self.bytes[self.pages_start..].get(self.page_start(page)..end as usize);
        let bytes = bytes.ok_or_else(|| self.error(UNDECODABLE))?;
        let flags = &self.sound_pages[page / 64];
        let bit = 1 << (page % 64);
        if flags.load(Relaxed) & bit == 0 {
            if crc32fast::hash(bytes) != checksum {
                return Err(self.error(Fault::Damaged("a page's checksum does not match")));
            }
            flags.fetch_or(bit, Relaxed);
        }
        Ok(bytes)
    }

    /// Tests every page's checksum.
    #[cfg(feature = "generate")]
    pub(super) fn check(&self) -> Result<(), TableError> {
        if let Bytes::Mapped(map) = &self.bytes {
            map.advise(whilter_sys::host::Access::Sequential);
        }
        (0..self.pages()).try_for_each(|page| self.page(page).map(drop))
    }

    /// The value of a position without a capture, from a file of [`Detail::Values`].
    #[inline(always)]
    pub(super) fn value(&self, index: usize) -> Result<Wdl, TableError> {
        runs::value_at(self.page(index / PAGE_CELLS)?, index % PAGE_CELLS)
            .ok_or_else(|| self.error(UNDECODABLE))
    }

    /// Decodes the values of `cells`, unless it has no pages.
    pub(super) fn read_values(&self, cells: Range<usize>) -> Result<Option<Decoded>, TableError> {
        if !self.has_pages() {
            return Ok(None);
        }
        let pages = cells.start / PAGE_CELLS..cells.end.div_ceil(PAGE_CELLS);
        let mut planes = <[Bits; 2]>::default();
        planes.iter_mut().for_each(|plane| plane.reset(pages.len() * PAGE_CELLS));
        for (nth, page) in pages.enumerate() {
            let out = planes.each_mut().map(|p| &mut p.bytes_mut()[nth * PAGE_CELLS / 8..]);
            let cells = PAGE_CELLS.min(self.shape.cells() - page * PAGE_CELLS);
            runs::decode(self.page(page)?, cells, out).ok_or_else(|| self.error(UNDECODABLE))?;
        }
        Ok(Some(Decoded { planes, first: cells.start % PAGE_CELLS }))
    }

    /// Decodes a page of distances. Cells other than positions without a capture are left blank.
    pub(super) fn read_distances(&self, page: usize, cells: &mut [Cell]) -> Result<(), TableError> {
        let quiet = quiet_cells(&self.shape, page, cells.len());
        distances::decode(self.page(page)?, &quiet, cells).ok_or_else(|| self.error(UNDECODABLE))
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
