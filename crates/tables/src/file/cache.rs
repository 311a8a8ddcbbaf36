//! The files of several sources, each opened when it is first needed.

use std::{mem, sync::Mutex};

use once_cell::sync::OnceCell;

use super::{Listing, Source, TableError, TableFile};
use crate::{
    index::{Slice, SliceMap},
    lock,
    value::Detail,
};

/// Table files for any number of threads to read. One that fails is set aside, and reported once.
pub(crate) struct FileCache {
    sources: Vec<Source>,
    /// All the files that were found in folders.
    listing: Listing,
    files: SliceMap<[Option<LazyFile>; 2]>,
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
        let mut cache = Self {
            sources: vec![Source::Embedded],
            listing: Listing::default(),
            files: SliceMap::default(),
            max_pieces: 0,
            errors: Mutex::default(),
        };
        Source::embedded_files().for_each(|(slice, detail)| cache.place(slice, detail));
        cache
    }

    /// Adds those files of `source` that it does not have yet.
    pub(crate) fn add(&mut self, source: Source, listing: Listing) {
        self.sources.push(source);
        for (slice, detail) in listing.files() {
            self.listing.add(slice, detail);
            self.place(slice, detail);
        }
    }

    fn place(&mut self, slice: Slice, detail: Detail) {
        if self.files.get(slice).is_none() {
            self.files.insert(slice, Default::default());
        }
        let source = self.sources.len() - 1;
        let files = self.files.get_mut(slice).expect("it was just inserted");
        files[detail as usize].get_or_insert_with(|| LazyFile { source, ..LazyFile::default() });
        self.max_pieces = self.max_pieces.max(slice.pieces());
    }

    pub(crate) fn max_pieces(&self) -> u32 {
        self.max_pieces
    }

    /// A checksum of the names of the files that were found in folders.
    pub(crate) fn checksum(&self) -> u32 {
        let name = |(slice, detail): (Slice, Detail)| format!("{slice}.{}", detail.ending());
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
        match self.files.get(slice).and_then(|files| files[Detail::Values as usize].as_ref()) {
            Some(file) => file.failure.get().map(|error| TableError::clone(error)),
            None => (self.listing.expects(slice, Detail::Values))
                .then(|| self.first_folder().missing(slice, Detail::Values)),
        }
    }

    /// Reads from a file, unless there is none or it fails.
    #[inline(always)]
    pub(crate) fn read<T>(
        &self,
        slice: Slice,
        detail: Detail,
        read: impl FnOnce(&TableFile) -> Result<T, TableError>,
    ) -> Option<T> {
        let LazyFile { source, file, failure } =
            self.files.get(slice)?[detail as usize].as_ref()?;
        if failure.get().is_some() {
            return None;
        }
        let file = file.get_or_try_init(|| self.sources[*source].open(slice, detail).map(Box::new));
        let result = match file {
            Ok(file) => read(file),
            Err(error) => Err(error),
        };
        result.map_err(|error| self.set_aside(failure, error)).ok()
    }

    #[cold]
    fn set_aside(&self, failure: &OnceCell<Box<TableError>>, error: TableError) {
        failure.get_or_init(|| {
            self.report(error.clone());
            Box::new(error)
        });
    }
}
