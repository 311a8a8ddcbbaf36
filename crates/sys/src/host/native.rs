//! An operating system as the host.

pub use std::time::Instant;
use std::{
    env,
    ffi::OsStr,
    fs::{self, File},
    hash::{BuildHasher, RandomState},
    io,
    path::{Path, PathBuf},
};

use crossbeam::channel::Receiver;
use directories::ProjectDirs;
pub use libloading::{Error as LibraryError, Library};
use memmap2::{Mmap, MmapMut, MmapRaw};

use super::{Access, Asset};
pub use crate::memory::free_bytes;

pub(super) struct Pages(MmapRaw);

impl Pages {
    pub(super) fn new(bytes: usize) -> io::Result<Self> {
        MmapMut::map_anon(bytes).map(|map| Self(map.into()))
    }

    #[inline(always)]
    pub(super) fn extent(&self) -> (*const u8, usize) {
        (self.0.as_ptr(), self.0.len())
    }

    pub(super) fn prefer_huge(&self) {
        #[cfg(target_os = "linux")]
        let _ = self.0.advise(memmap2::Advice::HugePage);
    }
}

/// The bytes of a file, which are read as they are used.
pub struct MappedFile(Mmap);

impl MappedFile {
    /// Maps a plain file.
    ///
    /// # Safety
    /// Nobody may write to the file while it is mapped.
    pub unsafe fn open(path: &Path) -> io::Result<Self> {
        // Opening a pipe could block for ever.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        // SAFETY: the caller's promise.
        unsafe { Mmap::map(&File::open(path)?) }.map(Self)
    }

    /// All of them.
    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Tells the system how they will be read, if it listens.
    pub fn advise(&self, _access: Access) {
        #[cfg(unix)]
        let _ = self.0.advise(match _access {
            Access::Random => memmap2::Advice::Random,
            Access::Sequential => memmap2::Advice::Sequential,
        });
    }
}

impl Asset {
    /// Its bytes if they are at hand, as those that are `linked` into a program always are.
    pub fn bytes(self, linked: &'static [u8]) -> Option<&'static [u8]> {
        Some(linked)
    }
}

/// Whilter's folder among the user's data. It need not exist.
pub fn data_dir() -> Option<PathBuf> {
    Some(ProjectDirs::from("", "", "whilter")?.data_local_dir().to_owned())
}

/// The file or folder `name` beside this library, or else beside the program, if there is one.
pub fn beside_program(name: impl AsRef<Path>) -> Option<PathBuf> {
    // For a program that was found on `PATH`, the loader gives a bare name.
    let library = process_path::get_dylib_path().filter(|file| file.components().count() > 1);
    let files = library.into_iter().chain(env::current_exe().ok());
    files.filter_map(|file| Some(file.parent()?.join(&name))).find(|path| path.exists())
}

/// The folders of a list that is written as `PATH` is.
pub fn split_folders(list: &OsStr) -> Vec<PathBuf> {
    env::split_paths(list).filter(|folder| !folder.as_os_str().is_empty()).collect()
}

/// A number that differs from call to call and from run to run.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(())
}

/// Other threads can call work off by themselves.
#[inline(always)]
pub(crate) fn poll() {}

pub(crate) fn wait_until_closed(channel: &Receiver<()>) {
    channel.recv().unwrap_or_default();
}
