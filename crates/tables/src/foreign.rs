//! Kingsrow's, Cake's and Chinook's databases, read through Kingsrow's `egdb` library.

use std::{
    ffi::{CStr, OsStr, c_char, c_int, c_void},
    mem,
    path::{Path, PathBuf},
    ptr::NonNull,
    sync::Mutex,
};

use whilter_game::rules::{Color, Position};
use whilter_sys::host::{self, Library, LibraryError};

use super::{
    BUILT_IN_VALUES, TableError, Wdl, lock,
    probe::{Disk, Stored},
};

/// The driver that comes with CheckerBoard. The system looks for it beside the program first.
const USUAL_DRIVER: &str = if cfg!(windows) { "egdb64.dll" } else { "libegdb.so" };
/// The driver's numbers for the databases of Italian checkers.
const ITALIAN: [c_int; 5] = [6, 7, 8, 10, 12];
/// The driver has one channel for its progress and its faults. These words mark a fault.
const FAULT_WORDS: [&str; 5] = ["cannot", "not present", "error", "failed", "out of memory"];

/// The faults that a driver has told of. Its callback has no room for a handle.
static FAULTS: Mutex<Vec<String>> = Mutex::new(Vec::new());

type Identify = unsafe extern "C" fn(*const c_char, *mut c_int, *mut c_int) -> c_int;
type Message = extern "C" fn(*const c_char);
type Open = unsafe extern "C" fn(c_int, c_int, c_int, *const c_char, Message) -> *mut Handle;

/// How another program's databases are opened.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DriverOptions {
    /// The `egdb` library. Without it the system looks for `egdb64.dll`.
    pub library: Option<PathBuf>,
    /// The most pieces to open, if not all. With no more than are built in, they are only identified.
    pub pieces: Option<u32>,
    /// The driver's cache in MiB, if it is not to be fitted to the free memory.
    pub cache: Option<u32>,
}

/// The program that made a database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Maker {
    Cake,
    Chinook,
    Kingsrow,
}

impl Maker {
    /// By the driver's number for a kind of database, if that holds English wins, draws and losses.
    fn of(kind: c_int) -> Option<Self> {
        match kind {
            0 | 4 | 9 | 13 => Some(Self::Kingsrow),
            2 => Some(Self::Cake),
            3 => Some(Self::Chinook),
            _ => None,
        }
    }
}

/// The start of what `egdb_open` returns.
#[repr(C)]
struct Handle {
    lookup: unsafe extern "C" fn(*mut Handle, *const [u32; 4], c_int, c_int) -> c_int,
    unused: [*const c_void; 3],
    close: unsafe extern "C" fn(*mut Handle) -> c_int,
}

/// A loaded `egdb` library.
pub(super) struct Driver {
    identify: Identify,
    open: Open,
    _library: Library,
}

impl Driver {
    pub(super) fn load(path: Option<&Path>) -> Result<Self, TableError> {
        let path = path.unwrap_or(Path::new(USUAL_DRIVER));
        // SAFETY: the user trusts this library, and the two types are those of its `egdb.h`.
        let load = || unsafe {
            let library = Library::new(path.as_os_str())?;
            let identify = *library.get(b"egdb_identify")?;
            let open = *library.get(b"egdb_open")?;
            Ok(Self { identify, open, _library: library })
        };
        load().map_err(|error: LibraryError| {
            let cause = std::error::Error::source(&error).unwrap_or(&error);
            let advice =
                "TablebaseDriver names the egdb library that reads other programs' databases";
            TableError::new(path, format!("cannot be loaded ({cause}); {advice}"))
        })
    }

    /// Who made the databases in `folder`, and their most pieces.
    pub(super) fn identify(&self, folder: &Path) -> Result<(Maker, u32), TableError> {
        let refuse = |cause| TableError::new(folder, cause);
        let name = c_name(folder)?;
        let (mut kind, mut pieces) = (-1, 0);
        // SAFETY: the name ends in a zero, and the two integers outlive the call.
        if unsafe { (self.identify)(name.as_ptr(), &mut kind, &mut pieces) } != 0 || pieces < 2 {
            return Err(refuse("the egdb library finds no database here"));
        } else if ITALIAN.contains(&kind) {
            return Err(refuse("this database is for Italian checkers"));
        }
        let maker = Maker::of(kind)
            .ok_or_else(|| refuse("this database does not hold wins, draws and losses"))?;
        Ok((maker, pieces as u32))
    }

    /// Opens what [`identify`](Self::identify) found, unless no part of it is wanted.
    pub(super) fn open(
        self,
        folder: &Path,
        (maker, pieces): (Maker, u32),
        options: &DriverOptions,
    ) -> Result<Option<Database>, TableError> {
        let pieces = pieces.min(options.pieces.unwrap_or(pieces));
        if pieces <= BUILT_IN_VALUES {
            return Ok(None);
        }
        let cache = options.cache.unwrap_or_else(|| fitted_cache(pieces, host::free_bytes()));
        let name = c_name(folder)?;
        // SAFETY: the name ends in a zero. Board type 0 is the one that `lookup` is given.
        let handle =
            unsafe { (self.open)(0, pieces as c_int, cache as c_int, name.as_ptr(), hear) };
        let handle = NonNull::new(handle).ok_or_else(|| {
            let said = lock(&FAULTS)
                .drain(..)
                .next_back()
                .map(|fault| format!(": {fault}"))
                .unwrap_or_default();
            TableError::new(folder, format!("the egdb library cannot open this database{said}"))
        })?;
        Ok(Some(Database { handle, maker, pieces, folder: folder.to_owned(), _driver: self }))
    }
}

fn c_name(folder: &Path) -> Result<std::ffi::CString, TableError> {
    let cause = "the egdb library cannot spell this folder's name; rename it in plain letters";
    host::c_path(folder, host::encoding()).ok_or_else(|| TableError::new(folder, cause))
}

/// The MiB that serve databases of so many pieces, but no more than half of the free memory.
fn fitted_cache(pieces: u32, free_bytes: Option<u64>) -> u32 {
    let ample = match pieces {
        ..7 => 64,
        7..9 => 512,
        9.. => 2048,
    };
    free_bytes.map_or(ample, |bytes| (bytes >> 21).clamp(16, ample)) as u32
}

extern "C" fn hear(message: *const c_char) {
    // SAFETY: the driver passes a C string.
    let bytes = unsafe { CStr::from_ptr(message) }.to_bytes();
    let text = host::encoding().decode(bytes).0;
    if FAULT_WORDS.iter().any(|words| text.to_lowercase().contains(words)) {
        lock(&FAULTS).push(Vec::from_iter(text.split_whitespace()).join(" "));
    }
}

/// Whether a file's name is that of an index of another program's database.
pub(super) fn is_index(name: &OsStr) -> bool {
    let is_ending = |ending: &OsStr| {
        ["idx", "idx1", "idx2", "bidx2", "base2"].iter().any(|it| ending.eq_ignore_ascii_case(it))
    };
    Path::new(name).extension().is_some_and(is_ending)
}

/// An open database of another program.
pub(super) struct Database {
    handle: NonNull<Handle>,
    maker: Maker,
    pub(super) pieces: u32,
    folder: PathBuf,
    _driver: Driver,
}

// SAFETY: the driver lets any thread use a handle.
unsafe impl Send for Database {}
// SAFETY: it also lets several look up at once.
unsafe impl Sync for Database {}

impl Database {
    /// What it says of a position in which the side to move has no capture.
    pub(super) fn value(&self, position: &Position, disk: Disk) -> Stored {
        debug_assert!(!position.has_capture());
        if position.piece_count() > self.pieces {
            return Stored::Nothing;
        } else if position.passed().has_capture() {
            // It would give a wrong value, and no error.
            return Stored::Successors;
        }
        let [black, white] = Color::ALL.map(|color| position.pieces(color).0);
        let board = [black, white, position.kings().0, 0];
        let turn = c_int::from(position.turn() == Color::White);
        let cached_only = c_int::from(disk == Disk::Skip);
        // SAFETY: the handle is open until `self` is dropped, and the board has the driver's size.
        match unsafe {
            (self.handle.as_ref().lookup)(self.handle.as_ptr(), &board, turn, cached_only)
        } {
            1 => Stored::Value(Wdl::Win),
            2 => Stored::Value(Wdl::Loss),
            3 => Stored::Value(Wdl::Draw),
            // Kingsrow's largest slices hold only one side to move.
            0 if self.maker == Maker::Kingsrow => Stored::Successors,
            _ => Stored::Nothing,
        }
    }

    /// What the driver has complained of since the last call, such as a missing file.
    pub(super) fn take_error(&self) -> Option<TableError> {
        let faults = mem::take(&mut *lock(&FAULTS));
        let (first, others) = faults.split_first()?;
        let more =
            if others.is_empty() { String::new() } else { format!(", and {} more", others.len()) };
        Some(TableError::new(&self.folder, format!("the egdb library says: {first}{more}")))
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        // SAFETY: the handle is open, nobody else has it, and the library is still loaded.
        unsafe { (self.handle.as_ref().close)(self.handle.as_ptr()) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_fits_the_databases_and_the_free_memory() {
        let fitted = |pieces, free_mebibytes: u64| fitted_cache(pieces, Some(free_mebibytes << 20));
        assert_eq!([fitted(6, 8000), fitted(10, 8000), fitted(10, 1000)], [64, 2048, 500]);
    }
}
