//! Where table files are found: in a folder, or in the program itself.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
};

use once_cell::sync::Lazy;

use super::{Bytes, Content, Listing, TableError, TableFile};
use crate::{BUILT_IN_DISTANCES, BUILT_IN_VALUES, LARGE_PIECES, index::Slice};
use whilter_sys::{
    host::{Access, Asset, MappedFile},
    storage::Fault,
};

/// Each embedded file. The program holds them one after another, each after its length.
static EMBEDDED: Lazy<HashMap<(Slice, Content), &[u8]>> = Lazy::new(|| {
    let mut rest = packed().unwrap_or_default();
    let next = |file| {
        let (length, after) = rest.split_first_chunk()?;
        let (bytes, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        rest = after;
        Some((file, bytes))
    };
    Source::embedded_files().map_while(next).collect()
});

/// Nothing in a page that has not fetched them yet.
fn packed() -> Option<&'static [u8]> {
    Asset::Tables.bytes(whilter_endings::FILES)
}

/// A place that holds table files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Embedded,
    Folder(PathBuf),
}

impl Source {
    pub(crate) fn path(&self, slice: Slice, content: Content) -> PathBuf {
        let folder = match self {
            Self::Embedded => Path::new("(built in)"),
            Self::Folder(folder) => folder,
        };
        folder.join(format!("{slice}.{}", content.ending()))
    }

    pub(crate) fn open(&self, slice: Slice, content: Content) -> Result<TableFile, TableError> {
        Self::open_in(|_| self, slice, content)
    }

    /// A file from the source of its slice. Values without pages follow from those with the other side
    /// to move, and files of two releases may each leave them to the other.
    #[cold]
    pub(super) fn open_in<'a>(
        source_of: impl Fn(Slice) -> &'a Self,
        slice: Slice,
        content: Content,
    ) -> Result<TableFile, TableError> {
        let (file, other) = (source_of(slice).open_alone(slice, content)?, slice.passed());
        let is_bare = |file: &TableFile| content == Content::Values && !file.has_pages();
        if is_bare(&file)
            && source_of(other).open_alone(other, content).is_ok_and(|it| is_bare(&it))
        {
            return Err(
                file.error(format!("it leaves its values to {other}.wdl, which has none either"))
            );
        }
        Ok(file)
    }

    fn open_alone(&self, slice: Slice, content: Content) -> Result<TableFile, TableError> {
        let path = self.path(slice, content);
        let open = || {
            let bytes = match self {
                Self::Embedded => {
                    let bytes = EMBEDDED.get(&(slice, content));
                    Bytes::Embedded(bytes.ok_or(io::Error::from(io::ErrorKind::NotFound))?)
                }
                Self::Folder(_) => Bytes::Mapped(map(&path, slice)?),
            };
            let file = TableFile::new(bytes, slice, content, &path)?;
            if file.size() != file.bytes.len() {
                return Err(Fault::Damaged("its length is not what its header says"));
            }
            Ok(file)
        };
        open().map_err(|fault| match fault {
            Fault::Io(error) if error.kind() == io::ErrorKind::NotFound => {
                self.missing(slice, content)
            }
            fault => TableError::new(&path, fault),
        })
    }

    pub(crate) fn missing(&self, slice: Slice, content: Content) -> TableError {
        TableError::new(&self.path(slice, content), "the file is missing")
    }

    /// What it holds, by the files' names alone.
    pub(crate) fn list(&self) -> Result<Listing, TableError> {
        let mut listing = Listing::default();
        match self {
            Self::Embedded => Self::embedded_files().for_each(|(slice, d)| listing.add(slice, d)),
            Self::Folder(folder) => fs::read_dir(folder)
                .and_then(|mut files| {
                    files.try_for_each(|f| f.map(|f| listing.add_name(&f.file_name())))
                })
                .map_err(|error| TableError::new(folder, error))?,
        }
        Ok(listing)
    }

    /// The files that are part of the program, in their order there.
    pub(crate) fn embedded_files() -> impl Iterator<Item = (Slice, Content)> {
        let values = Slice::up_to(BUILT_IN_VALUES).map(|slice| (slice, Content::Values));
        let distances = Slice::up_to(BUILT_IN_DISTANCES).map(|slice| (slice, Content::Distances));
        values.chain(distances).filter(|_| packed().is_some())
    }
}

fn map(path: &Path, slice: Slice) -> io::Result<MappedFile> {
    // SAFETY: the bytes must not change while mapped. Whilter never writes to a finished table:
    // it renames a new file over the old, which leaves this mapping as it was.
    let map = unsafe { MappedFile::open(path) }?;
    // A search reads little of a large table, so reading ahead would only keep it waiting.
    if slice.pieces() >= LARGE_PIECES {
        map.advise(Access::Random);
    }
    Ok(map)
}
