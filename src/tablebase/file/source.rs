//! Where table files are found: in a folder, or in the program itself.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsString,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use memmap2::Mmap;
use once_cell::sync::Lazy;

use super::{Bytes, TableError, TableFile};
use crate::{
    storage::Fault,
    tablebase::{EMBEDDED_PIECES, MAX_PIECES, index::Slice, value::Detail},
};

const MISSING: &str = "the file is missing";

/// Each embedded file. The program holds them one after another, in the order of this loop.
static EMBEDDED: Lazy<HashMap<(Slice, Detail), &[u8]>> = Lazy::new(|| {
    let (mut files, mut rest) = (HashMap::new(), &include_bytes!("../embedded.bin")[..]);
    for slice in Slice::up_to(EMBEDDED_PIECES) {
        for detail in Detail::ALL {
            let file = TableFile::new(Bytes::Embedded(rest), slice, detail, Path::new(""));
            if let Some((bytes, after)) = file.ok().and_then(|f| rest.split_at_checked(f.size())) {
                files.insert((slice, detail), bytes);
                rest = after;
            }
        }
    }
    files
});

fn file_name(slice: Slice, detail: Detail) -> String {
    match detail {
        Detail::Values => format!("{slice}.wdl"),
        Detail::Distances => format!("{slice}.dtw"),
    }
}

/// A place that holds table files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::tablebase) enum Source {
    Embedded,
    Folder(PathBuf),
}

impl Source {
    pub(in crate::tablebase) fn path(&self, slice: Slice, detail: Detail) -> PathBuf {
        let folder = match self {
            Self::Embedded => Path::new("(built in)"),
            Self::Folder(folder) => folder,
        };
        folder.join(file_name(slice, detail))
    }

    pub(in crate::tablebase) fn open(
        &self,
        slice: Slice,
        detail: Detail,
    ) -> Result<TableFile, TableError> {
        let path = self.path(slice, detail);
        let open = || {
            let bytes = match self {
                Self::Embedded => {
                    let bytes = EMBEDDED.get(&(slice, detail));
                    Bytes::Embedded(bytes.ok_or(io::Error::from(io::ErrorKind::NotFound))?)
                }
                Self::Folder(_) => Bytes::Mapped(map(&path)?),
            };
            let file = TableFile::new(bytes, slice, detail, &path)?;
            if file.size() != file.bytes().len() {
                return Err(Fault::Damaged("its length is not what its header says"));
            }
            Ok(file)
        };
        open().map_err(|fault| match fault {
            Fault::Io(error) if error.kind() == io::ErrorKind::NotFound => {
                self.missing(slice, detail)
            }
            fault => TableError::new(&path, fault),
        })
    }

    pub(in crate::tablebase) fn missing(&self, slice: Slice, detail: Detail) -> TableError {
        TableError::new(&self.path(slice, detail), MISSING)
    }

    /// What it holds, by the files' names alone.
    pub(in crate::tablebase) fn list(&self) -> Result<Listing, TableError> {
        let Self::Folder(folder) = self else {
            let names = EMBEDDED.keys().map(|&(slice, detail)| file_name(slice, detail).into());
            return Ok(Listing::new(names.collect()));
        };
        let names =
            fs::read_dir(folder).and_then(|files| files.map(|f| Ok(f?.file_name())).collect());
        names.map(Listing::new).map_err(|error| TableError::new(folder, error))
    }
}

fn map(path: &Path) -> io::Result<Mmap> {
    // Opening a pipe could block for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    // SAFETY: the bytes must not change while mapped. Whilter never writes to a finished table:
    // it renames a new file over the old, which leaves this mapping as it was.
    unsafe { Mmap::map(&File::open(path)?) }
}

/// The names in a [`Source`].
pub(in crate::tablebase) struct Listing {
    names: HashSet<OsString>,
    /// For each detail, the most pieces of any file.
    reach: [u32; 2],
}

impl Listing {
    fn new(names: HashSet<OsString>) -> Self {
        let mut listing = Self { names, reach: [0; 2] };
        let first_bytes = listing.names.iter().filter_map(|name| name.as_encoded_bytes().first());
        let digits: HashSet<_> =
            first_bytes.filter_map(|&byte| char::from(byte).to_digit(10)).collect();
        listing.reach = Detail::ALL.map(|detail| {
            let mut sizes = (2..=MAX_PIECES).rev().filter(|pieces| digits.contains(pieces));
            sizes.find(|&n| Slice::with_pieces(n).any(|s| listing.has(s, detail))).unwrap_or(0)
        });
        listing
    }

    pub(in crate::tablebase) fn has(&self, slice: Slice, detail: Detail) -> bool {
        self.names.contains(&OsString::from(file_name(slice, detail)))
    }

    /// The most pieces of any file, or 0.
    pub(in crate::tablebase) fn max_pieces(&self) -> u32 {
        self.reach[0].max(self.reach[1])
    }

    /// The detail that endings of `pieces` should have, to judge by the files that are there.
    pub(in crate::tablebase) fn detail(&self, pieces: u32) -> Detail {
        if pieces <= self.reach[Detail::Distances as usize] {
            Detail::Distances
        } else {
            Detail::Values
        }
    }

    /// An error that names the first file of `pieces` that should be in `source` and is not.
    pub(in crate::tablebase) fn gap(&self, source: &Source, pieces: u32) -> Option<TableError> {
        let details = self.detail(pieces).and_less();
        let files =
            Slice::with_pieces(pieces).flat_map(|slice| details.iter().map(move |&d| (slice, d)));
        let mut absent = files.filter(|&(slice, detail)| !self.has(slice, detail));
        let (slice, detail) = absent.next()?;
        let others = match absent.count() {
            0 => String::new(),
            count => format!(", with {count} more of {pieces} pieces"),
        };
        let flag = if self.detail(pieces) == Detail::Values { " --wdl-only" } else { "" };
        let cause = format!(
            "{MISSING}{others}; `whilter tb build --pieces {pieces}{flag}` makes what is missing"
        );
        Some(TableError::new(&source.path(slice, detail), cause))
    }
}
