//! Compresses a solved slice into a file.

use std::{
    cell::RefCell,
    io::{self, Write},
    ops::Range,
};

use rayon::prelude::*;
use zstd::bulk::Compressor;

use super::{
    Census, Content, PAGE_CELLS, SpanValues,
    content::{WITH_PHRASES, WITH_RUNS, WITHOUT_PAGES},
    distances, label,
    phrases::Encoder,
    runs,
};
use crate::{
    bits::Bits,
    index::{SPAN, Shape, Slice, Span},
    value::Cell,
};
use whilter_sys::storage::Format;

/// About so many pages are the sample to which a phrase book is fitted.
const SAMPLED_PAGES: usize = 256;

/// How a file holds a slice's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coding {
    /// The quickest to probe.
    Runs = WITH_RUNS as isize,
    /// It leaves them to be derived.
    Bare = WITHOUT_PAGES as isize,
    /// The smallest.
    Phrases = WITH_PHRASES as isize,
}

/// A file, ready to be written.
pub(crate) struct Encoded {
    slice: Slice,
    content: Content,
    version: u32,
    census: Census,
    phrase_book: Vec<u8>,
    pages: Vec<Vec<u8>>,
}

/// The cells of each page.
pub(crate) fn pages_of(shape: &Shape) -> impl IndexedParallelIterator<Item = Range<usize>> {
    let cells = shape.cells();
    (0..cells).into_par_iter().step_by(PAGE_CELLS).map(move |it| it..cells.min(it + PAGE_CELLS))
}

impl Encoded {
    /// The file of the values that `planes` gives for the cells of each page.
    pub(crate) fn values(
        shape: &Shape,
        coding: Coding,
        planes: impl Fn(Range<usize>) -> [Bits; 2] + Sync,
    ) -> Self {
        let spans = |cells: Range<usize>| {
            let planes = planes(cells.clone());
            let span = |start: usize| -> (Span, SpanValues) {
                let words = |plane: &Bits| plane.view().words(start - cells.start);
                (shape.quiet(start..cells.end.min(start + SPAN)), planes.each_ref().map(words))
            };
            Vec::from_iter(cells.clone().step_by(SPAN).map(span))
        };
        let (phrase_book, pages) = match coding {
            Coding::Bare => Default::default(),
            Coding::Runs => {
                let page = |cells: Range<usize>| runs::encode(&spans(cells.clone()), cells.len());
                (Vec::new(), pages_of(shape).map(page).collect())
            }
            Coding::Phrases => {
                // An odd stride falls on every part of a block.
                let stride = (pages_of(shape).len() / SAMPLED_PAGES) | 1;
                let sample: Vec<_> = pages_of(shape).step_by(stride).flat_map_iter(spans).collect();
                let encoder = Encoder::fitted_to(&sample);
                let pages = pages_of(shape).map(|cells| encoder.encode(&spans(cells))).collect();
                (encoder.book, pages)
            }
        };
        let (slice, census) = (shape.slice(), Census::of_values(shape, &planes));
        Self { slice, content: Content::Values, version: coding as u32, census, phrase_book, pages }
    }

    /// The file of the distances that `cells` gives for each page.
    pub(crate) fn distances(
        shape: &Shape,
        cells: impl Fn(Range<usize>) -> Vec<Cell> + Sync,
    ) -> io::Result<Self> {
        let page = |range: Range<usize>| distances::encode(shape, range.start, &cells(range));
        let pages = pages_of(shape).map(page).collect::<io::Result<_>>()?;
        Ok(Self::plain(
            shape.slice(),
            Content::Distances,
            Census::of_distances(shape, &cells),
            pages,
        ))
    }

    /// A file with no phrase book.
    pub(crate) fn plain(
        slice: Slice,
        content: Content,
        census: Census,
        pages: Vec<Vec<u8>>,
    ) -> Self {
        Self { slice, content, version: 1, census, phrase_book: Vec::new(), pages }
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut head =
            [&label(self.slice)[..], &self.census.to_bytes(), &self.phrase_book].concat();
        let mut end = 0;
        for page in &self.pages {
            end += page.len();
            head.extend(u32::try_from(end).map_err(|_| io::ErrorKind::FileTooLarge)?.to_le_bytes());
            head.extend(crc32fast::hash(page).to_le_bytes());
        }
        out.write_all(&Format { version: self.version, ..self.content.format() }.seal(&head))?;
        self.pages.iter().try_for_each(|page| out.write_all(page))
    }
}

/// A Zstandard frame for a file.
pub(super) fn pack(bytes: &[u8]) -> io::Result<Vec<u8>> {
    pack_at(3, bytes)
}

/// A frame at this level of compression.
pub(crate) fn pack_at(level: i32, bytes: &[u8]) -> io::Result<Vec<u8>> {
    thread_local!(static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default());
    COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.set_compression_level(level)?;
        let mut frame = compressor.compress(bytes)?;
        frame.shrink_to_fit();
        Ok(frame)
    })
}
