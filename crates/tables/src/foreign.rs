//! Kingsrow's, Cake's and Chinook's databases, read through Kingsrow's `egdb` library.

use std::{
    ffi::{CString, OsStr, c_char, c_int, c_void},
    path::Path,
    ptr::NonNull,
};

use libloading::Library;

use super::{TableError, Wdl};
use whilter_game::rules::{Color, Position};

/// The driver that comes with CheckerBoard. The system looks for it beside the program first.
const USUAL_DRIVER: &str = if cfg!(windows) { "egdb64.dll" } else { "libegdb.so" };
/// The driver's numbers for the kinds of database that hold English wins, draws and losses.
const ENGLISH_VALUES: [c_int; 5] = [0, 2, 3, 4, 9];
const ITALIAN: [c_int; 5] = [6, 7, 8, 10, 12];
/// The largest databases that the driver was written for.
const MOST_PIECES: c_int = 10;

type Identify = unsafe extern "C" fn(*const c_char, *mut c_int, *mut c_int) -> c_int;
type Message = extern "C" fn(*const c_char);
type Open = unsafe extern "C" fn(c_int, c_int, c_int, *const c_char, Message) -> *mut Handle;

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
        load().map_err(|error: libloading::Error| {
            let cause = std::error::Error::source(&error).unwrap_or(&error);
            let advice =
                "TablebaseDriver names the egdb library that reads other programs' databases";
            TableError::new(path, format!("cannot be loaded ({cause}); {advice}"))
        })
    }

    pub(super) fn open(self, folder: &Path) -> Result<Database, TableError> {
        extern "C" fn ignore(_message: *const c_char) {}
        let refuse = |cause| Err(TableError::new(folder, cause));
        let Ok(name) = CString::new(folder.as_os_str().as_encoded_bytes()) else {
            return refuse("the name holds a zero byte");
        };
        let mut kind = -1;
        let mut pieces = 0;
        // SAFETY: the name ends in a zero, and the two integers outlive the call.
        if unsafe { (self.identify)(name.as_ptr(), &mut kind, &mut pieces) } != 0 || pieces < 2 {
            return refuse("the egdb library finds no database here");
        } else if ITALIAN.contains(&kind) {
            return refuse("this database is for Italian checkers");
        } else if !ENGLISH_VALUES.contains(&kind) {
            return refuse("this database does not hold wins, draws and losses");
        }
        let pieces = pieces.min(MOST_PIECES);
        let cache_mebibytes = match pieces {
            ..7 => 64,
            7..9 => 512,
            9.. => 2048,
        };
        // SAFETY: as above. Board type 0 is the one that `lookup` is given.
        let handle = unsafe { (self.open)(0, pieces, cache_mebibytes, name.as_ptr(), ignore) };
        match NonNull::new(handle) {
            Some(handle) => Ok(Database { handle, pieces: pieces as u32, _driver: self }),
            None => refuse("the egdb library cannot open this database"),
        }
    }
}

/// Whether a file's name is that of an index of another program's database.
pub(super) fn is_index(name: &OsStr) -> bool {
    let ending = Path::new(name).extension();
    ending.is_some_and(|ending| ["idx", "idx1"].iter().any(|it| ending.eq_ignore_ascii_case(it)))
}

/// An open database of another program.
pub(super) struct Database {
    handle: NonNull<Handle>,
    pub(super) pieces: u32,
    _driver: Driver,
}

// SAFETY: the driver lets any thread use a handle.
unsafe impl Send for Database {}
// SAFETY: it also lets several look up at once.
unsafe impl Sync for Database {}

impl Database {
    /// Whether it can be asked. With a capture for either side, it would give a wrong value.
    pub(super) fn stores(position: &Position) -> bool {
        !position.has_capture() && !position.passed().has_capture()
    }

    pub(super) fn value(&self, position: &Position) -> Option<Wdl> {
        debug_assert!(Self::stores(position) && position.piece_count() <= self.pieces);
        let [black, white] = Color::ALL.map(|color| position.pieces(color).0);
        let board = [black, white, position.kings().0, 0];
        let turn = c_int::from(position.turn() == Color::White);
        // SAFETY: the handle is open until `self` is dropped, and the board has the driver's size.
        match unsafe { (self.handle.as_ref().lookup)(self.handle.as_ptr(), &board, turn, 0) } {
            1 => Some(Wdl::Win),
            2 => Some(Wdl::Loss),
            3 => Some(Wdl::Draw),
            _ => None,
        }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        // SAFETY: the handle is open, nobody else has it, and the library is still loaded.
        unsafe { (self.handle.as_ref().close)(self.handle.as_ptr()) };
    }
}
