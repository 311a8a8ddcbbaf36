//! The files of several sources, each opened when it is first needed.

use std::{mem, sync::Mutex};

use once_cell::sync::OnceCell;

use super::{Content, Listing, Source, TableError, TableFile};
use crate::{
    Detail,
    index::{Slice, SliceMap},
    lock,
};

/// Table files for any number of threads to read. One that fails is set aside, and reported once.
#[derive(Default)]
pub(crate) struct FileCache {
    sources: Vec<Source>,
    /// All the files that were found in folders.
    listing: Listing,
    files: SliceMap<[Option<LazyFile>; Content::ALL.len()]>,
    max_pieces: u32,
    errors: Mutex<Vec<TableError>>,
}

#[derive(Default)]
struct LazyFile {
    /// Its place in `sources`.
    source: usize,
    file: OnceCell<Box<TableFile>>,
    failure: OnceCell<Box<TableError>>,
}

impl FileCache {
    pub(crate) fn embedded() -> Self {
        let mut cache = Self { sources: vec![Source::Embedded], ..Self::default() };
        Source::embedded_files().for_each(|(slice, content)| cache.place(slice, content));
        cache
    }

    /// Adds those files of `source` that it does not have yet.
    pub(crate) fn add(&mut self, source: Source, listing: Listing) {
        self.sources.push(source);
        for (slice, content) in listing.files() {
            self.listing.add(slice, content);
            self.place(slice, content);
        }
    }

    fn place(&mut self, slice: Slice, content: Content) {
        if self.files.get(slice).is_none() {
            self.files.insert(slice, Default::default());
        }
        let source = self.sources.len() - 1;
        let files = self.files.get_mut(slice).expect("it was just inserted");
        files[content as usize].get_or_insert_with(|| LazyFile { source, ..LazyFile::default() });
        self.max_pieces = self.max_pieces.max(slice.pieces());
    }

    pub(crate) fn max_pieces(&self) -> u32 {
        self.max_pieces
    }

    /// A checksum of the names of the files that were found in folders.
    pub(crate) fn checksum(&self) -> u32 {
        let name = |(slice, content): (Slice, Content)| format!("{slice}.{}", content.ending());
        self.listing
            .files()
            .fold(0, |sum, file| sum.wrapping_add(crc32fast::hash(name(file).as_bytes())))
    }

    /// The folder in which a missing file is said to be missing.
    fn first_folder(&self) -> &Source {
        self.sources.get(1).unwrap_or(&Source::Embedded)
    }

    /// Reports the files of at least `pieces` that the folders should have, and do not.
    pub(crate) fn report_gaps(&self, pieces: u32) {
        let gap = |pieces| self.listing.gap(self.first_folder(), pieces);
        lock(&self.errors).extend((pieces..=self.max_pieces).filter_map(gap));
    }

    pub(crate) fn report(&self, error: TableError) {
        lock(&self.errors).push(error);
    }

    pub(crate) fn take_errors(&self) -> Vec<TableError> {
        mem::take(&mut lock(&self.errors))
    }

    /// Why a slice's values cannot be read, unless it has simply not been built.
    pub(crate) fn fault(&self, slice: Slice) -> Option<TableError> {
        match self.files.get(slice).and_then(|files| files[Content::Values as usize].as_ref()) {
            Some(file) => file.failure.get().map(|error| TableError::clone(error)),
            None => (self.listing.expects(slice, Detail::Values))
                .then(|| self.first_folder().missing(slice, Content::Values)),
        }
    }

    /// Reads from a file, unless there is none or it fails.
    #[inline(always)]
    pub(crate) fn read<T>(
        &self,
        slice: Slice,
        content: Content,
        read: impl FnOnce(&TableFile) -> Result<T, TableError>,
    ) -> Option<T> {
        let LazyFile { file, failure, .. } = self.files.get(slice)?[content as usize].as_ref()?;
        if failure.get().is_some() {
            return None;
        }
        let open = || Source::open_in(|slice| self.source_of(slice, content), slice, content);
        let result = match file.get_or_try_init(|| open().map(Box::new)) {
            Ok(file) => read(file),
            Err(error) => Err(error),
        };
        result.map_err(|error| self.set_aside(failure, error)).ok()
    }

    fn source_of(&self, slice: Slice, content: Content) -> &Source {
        let file = self.files.get(slice).and_then(|files| files[content as usize].as_ref());
        file.map_or(self.first_folder(), |file| &self.sources[file.source])
    }

    #[cold]
    fn set_aside(&self, failure: &OnceCell<Box<TableError>>, error: TableError) {
        failure.get_or_init(|| {
            self.report(error.clone());
            Box::new(error)
        });
    }
}
