//! Table files: one for each slice and [`Content`], compressed in pages that are read one by one.
//!
//! | bytes | content, little-endian |
//! |---|---|
//! | 16 | the [envelope](whilter_sys::storage), whose checksum covers all but the pages |
//! | 8 | the men, kings and band of the mover and of the waiter, and two zeros |
//! | 40 | the [`Census`] |
//! | 571, in values of version 3 | the phrase book |
//! | 8 a page | where the page ends, counted from the start of the first, and its CRC-32 |
//! | the rest | the pages |
//!
//! Pages of values are [`runs`] in version 1, and [`phrases`] in version 3. A file of version 2 ends
//! after its census: its values follow from those with the other side to move. The other files have
//! pages of [`distances`] or of [`depths`].

mod cache;
mod census;
mod content;
pub(super) mod depths;
mod distances;
mod listing;
mod phrases;
mod runs;
mod source;
#[cfg(test)]
mod testing;
#[cfg(feature = "generate")]
mod write;

use std::{
    ops::Range,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

pub(super) use cache::FileCache;
pub(crate) use census::Census;
pub(super) use content::Content;
pub(super) use listing::{Coverage, Listing};
use phrases::PhraseBook;
pub(super) use source::Source;
#[cfg(feature = "generate")]
pub(super) use write::{Coding, Encoded, pack_at, pages_of};

use super::{
    bits::{BitSlice, Bits, PADDING},
    index::{SPAN, Shape, Slice, Span},
    value::{Cell, Wdl},
};
use whilter_sys::{
    host::MappedFile,
    storage::{Fault, Format},
};

/// The cells in every page but a file's last.
pub(super) const PAGE_CELLS: usize = 1 << 15;
const CENSUS_START: usize = Format::HEADER_BYTES + 8;
const CENSUS_END: usize = CENSUS_START + Census::BYTES;
const UNDECODABLE: Fault = Fault::Damaged("a page cannot be decoded");
/// The values by their numbers in a file.
const VALUES: [Wdl; 3] = [Wdl::Loss, Wdl::Draw, Wdl::Win];

/// The two planes of a span.
type SpanValues = [Span; 2];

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

/// The bytes in a Zstandard frame, if it is sound and they are at most so many.
fn unpack(frame: &[u8], most: usize) -> Option<Vec<u8>> {
    #[cfg(not(target_family = "wasm"))]
    return zstd::bulk::decompress(frame, most).ok();
    #[cfg(target_family = "wasm")]
    {
        let mut bytes = vec![0; most];
        let count = ruzstd::decoding::FrameDecoder::new().decode_all(frame, &mut bytes).ok()?;
        Some(bytes[..count].to_vec())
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

/// An open file whose header is sound. Each page's checksum is tested when it is first read.
pub(super) struct TableFile {
    pub(super) shape: Shape,
    bytes: Bytes,
    book: Option<Box<PhraseBook>>,
    directory_start: usize,
    pages_start: usize,
    /// A bit for each page that has passed its test.
    sound_pages: Box<[AtomicU64]>,
    path: PathBuf,
}

impl TableFile {
    fn new(bytes: Bytes, slice: Slice, content: Content, path: &Path) -> Result<Self, Fault> {
        let shape = Shape::of(slice);
        let version =
            bytes.get(8..).and_then(<[u8]>::first_chunk).map(|it| u32::from_le_bytes(*it));
        let (book_bytes, pages) = match (content, version) {
            (Content::Depths, _) => (0, shape.blocks() * shape.depth_pages()),
            (Content::Values, Some(content::WITHOUT_PAGES)) if slice != slice.passed() => (0, 0),
            (Content::Values, Some(content::WITH_PHRASES)) => {
                (PhraseBook::BYTES, shape.cells().div_ceil(PAGE_CELLS))
            }
            _ => (0, shape.cells().div_ceil(PAGE_CELLS)),
        };
        let directory_start = CENSUS_END + book_bytes;
        let pages_start = directory_start + 8 * pages;
        let head = &bytes[..pages_start.min(bytes.len())];
        // The head of another ending has another length, so its checksum fails too.
        let found = head.get(Format::HEADER_BYTES..).and_then(<[u8]>::first_chunk);
        let is_another = found.is_some_and(|found| *found != label(slice));
        match content.format().unseal(head) {
            Ok(_) | Err(Fault::Damaged(_)) if is_another => {
                return Err(Fault::Damaged("it holds another ending than its name says"));
            }
            Ok(_) if head.len() < pages_start => return Err(Fault::WRONG_LENGTH),
            unsealed => unsealed?,
        };
        let read_book = || PhraseBook::read(&head[CENSUS_END..directory_start]).ok_or(UNDECODABLE);
        Ok(Self {
            shape,
            book: (book_bytes > 0).then(read_book).transpose()?,
            bytes,
            directory_start,
            pages_start,
            sound_pages: (0..pages.div_ceil(64)).map(|_| AtomicU64::new(0)).collect(),
            path: path.to_owned(),
        })
    }

    /// Whether it holds any cells.
    #[inline(always)]
    pub(super) fn has_pages(&self) -> bool {
        self.pages() > 0
    }

    #[inline(always)]
    pub(super) fn pages(&self) -> usize {
        (self.pages_start - self.directory_start) / 8
    }

    /// The size that the header gives the file.
    pub(super) fn size(&self) -> usize {
        self.pages_start + self.page_start(self.pages())
    }

    pub(super) fn census(&self) -> Census {
        Census::from_bytes(&self.bytes[CENSUS_START..CENSUS_END])
    }

    /// A page's end and checksum.
    #[inline(always)]
    fn entry(&self, page: usize) -> [u32; 2] {
        let bytes = &self.bytes[self.directory_start + 8 * page..][..8];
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
        self.expect_long_reads();
        (0..self.pages()).try_for_each(|page| self.page(page).map(drop))
    }

    #[cfg(feature = "generate")]
    pub(super) fn expect_long_reads(&self) {
        if let Bytes::Mapped(map) = &self.bytes {
            map.advise(whilter_sys::host::Access::Sequential);
        }
    }

    /// The value of a position without a capture, from a file of values.
    #[inline(always)]
    pub(super) fn value(&self, index: usize) -> Result<Wdl, TableError> {
        let (page, cell) = (self.page(index / PAGE_CELLS)?, index % PAGE_CELLS);
        let value = match &self.book {
            None => runs::value_at(page, cell),
            Some(book) => {
                let before = || self.shape.quiet(index - index % SPAN..index);
                let rank = || before().iter().map(|word| word.count_ones() as usize).sum();
                book.value_at(page, cell, rank).map(|value| VALUES[usize::from(value)])
            }
        };
        value.ok_or_else(|| self.error(UNDECODABLE))
    }

    /// Adds the values of those of `cells` that it holds to two planes, from `at` on.
    pub(super) fn add_values(
        &self,
        cells: Range<usize>,
        planes: &mut [Bits; 2],
        at: usize,
    ) -> Result<(), TableError> {
        let undecodable = || self.error(UNDECODABLE);
        for number in cells.start / PAGE_CELLS..cells.end.div_ceil(PAGE_CELLS) {
            let (page, first) = (self.page(number)?, number * PAGE_CELLS);
            let length = PAGE_CELLS.min(self.shape.cells() - first);
            let mut runs = None;
            let wanted = cells.start.max(first)..cells.end.min(first + PAGE_CELLS);
            for start in (wanted.start / SPAN * SPAN..wanted.end).step_by(SPAN) {
                let part = start.max(wanted.start)..wanted.end.min(start + SPAN);
                let (nth, quiet) = ((start - first) / SPAN, self.shape.quiet(start..part.end));
                let values = match &self.book {
                    Some(book) => book.decode(page, nth, &quiet).ok_or_else(undecodable)?,
                    None => {
                        let runs = runs.get_or_insert_with(|| runs::decode(page, length));
                        let values = runs.as_ref().ok_or_else(undecodable)?[nth];
                        values.map(|plane| std::array::from_fn(|word| plane[word] & quiet[word]))
                    }
                };
                let to = at + part.start - cells.start;
                for (plane, words) in planes.iter_mut().zip(values) {
                    let mut bytes = [0; SPAN / 8 + PADDING];
                    bytes[..SPAN / 8].copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
                    let found = BitSlice::new(&bytes).from(part.start - start);
                    plane.edit().add(to..to + part.len(), found);
                }
            }
        }
        Ok(())
    }

    /// Decodes a page of distances. Cells other than positions without a capture are left blank.
    pub(super) fn read_distances(&self, page: usize) -> Result<Vec<Cell>, TableError> {
        let first = page * PAGE_CELLS;
        let mut cells = vec![Cell::BLANK; PAGE_CELLS.min(self.shape.cells() - first)];
        let decoded = distances::decode(self.page(page)?, &self.shape, first, &mut cells);
        decoded.map(|()| cells).ok_or_else(|| self.error(UNDECODABLE))
    }

    /// Decodes a page of depths.
    pub(super) fn read_depths(&self, page: usize) -> Result<depths::Listed, TableError> {
        depths::decode(self.page(page)?).ok_or_else(|| self.error(UNDECODABLE))
    }

    #[cold]
    pub(super) fn error(&self, cause: impl ToString) -> TableError {
        TableError::new(&self.path, cause)
    }
}
