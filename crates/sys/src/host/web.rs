//! A web page or Node as the host. `web/engine/instance.js` gives the imports.

use std::{
    alloc::{self, Layout},
    cell::Cell,
    ffi::OsStr,
    io,
    ops::Add,
    path::{Path, PathBuf},
    ptr::NonNull,
    sync::OnceLock,
    time::Duration,
};

use crossbeam::channel::{Receiver, TryRecvError};

use super::{Access, Asset, PAGE_BYTES};
use crate::storage::{Fault, FileError};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds since some fixed moment.
    safe fn now() -> f64;
    /// From 0 to 1.
    safe fn random() -> f64;
    /// Rests for a moment.
    safe fn nap();
}

fn no_files() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "WebAssembly has no files")
}

/// A moment on a clock that never goes back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(Duration);

impl Instant {
    /// This moment.
    pub fn now() -> Self {
        Self(Duration::from_micros((now() * 1e3) as u64))
    }

    /// The time since then.
    pub fn elapsed(&self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Self(self.0 + time)
    }
}

pub(super) struct Pages(NonNull<u8>, Layout);

// SAFETY: it owns its memory, as a `Box` does, and `Zeroed<T>` adds the bounds of `T`.
unsafe impl Send for Pages {}
// SAFETY: as above.
unsafe impl Sync for Pages {}

impl Pages {
    pub(super) fn new(bytes: usize) -> io::Result<Self> {
        let layout = Layout::from_size_align(bytes.max(1), PAGE_BYTES).ok();
        // SAFETY: the size is not zero.
        let allocate = |it| Some(Self(NonNull::new(unsafe { alloc::alloc_zeroed(it) })?, it));
        layout.and_then(allocate).ok_or(io::ErrorKind::OutOfMemory.into())
    }

    #[inline(always)]
    pub(super) fn extent(&self) -> (*const u8, usize) {
        (self.0.as_ptr(), self.1.size())
    }

    pub(super) fn prefer_huge(&self) {}
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: `new` allocated it with this layout.
        unsafe { alloc::dealloc(self.0.as_ptr(), self.1) };
    }
}

/// There is none.
pub enum MappedFile {}

/// There is none.
pub enum Library {}

/// Why there is no library.
pub type LibraryError = io::Error;

#[allow(missing_docs, clippy::missing_safety_doc, reason = "`native.rs` has them")]
impl MappedFile {
    pub unsafe fn open(_: &Path) -> io::Result<Self> {
        Err(no_files())
    }

    pub fn bytes(&self) -> &[u8] {
        match *self {}
    }

    pub fn advise(&self, _: Access) {}
}

#[allow(missing_docs, clippy::missing_safety_doc, reason = "`libloading` has them")]
impl Library {
    pub unsafe fn new(_: &OsStr) -> io::Result<Self> {
        Err(no_files())
    }

    pub unsafe fn get<T>(&self, _: &[u8]) -> io::Result<&T> {
        match *self {}
    }
}

/// Fails, as every use of a file does.
pub fn write_atomically(
    path: &Path,
    _: impl FnOnce(&mut dyn io::Write) -> io::Result<()>,
) -> Result<(), FileError> {
    Err(Fault::Io(no_files()).in_file(path))
}

static ASSETS: [OnceLock<Vec<u8>>; 2] = [const { OnceLock::new() }; 2];

impl Asset {
    /// Its bytes, once they have been supplied. The linker drops those that are `_linked`.
    #[inline(always)]
    pub fn bytes(self, _linked: &'static [u8]) -> Option<&'static [u8]> {
        ASSETS[self as usize].get().map(Vec::as_slice)
    }

    /// Hands over the bytes that a program would have linked. Only the first call counts.
    pub fn supply(self, bytes: Vec<u8>) {
        ASSETS[self as usize].get_or_init(|| bytes);
    }
}

/// A page is not told.
pub fn free_bytes() -> Option<u64> {
    None
}

/// A page has none.
pub fn data_dir() -> Option<PathBuf> {
    None
}

/// A page has none.
pub fn beside_program(_: impl AsRef<Path>) -> Option<PathBuf> {
    None
}

/// The whole list as one folder, since none can be read.
pub fn split_folders(list: &OsStr) -> Vec<PathBuf> {
    Vec::from_iter((!list.is_empty()).then(|| list.into()))
}

/// A number that differs from call to call and from run to run.
pub fn random_seed() -> u64 {
    (random() * (1_u64 << f64::MANTISSA_DIGITS) as f64) as u64
}

thread_local!(static ON_POLL: Cell<Option<fn()>> = const { Cell::new(None) });

/// Has `hook` called whenever work asks whether it is cancelled. With one thread, that is the only
/// chance to cancel it.
pub fn on_poll(hook: fn()) {
    ON_POLL.set(Some(hook));
}

pub(crate) fn poll() {
    // Taken out meanwhile, since it may ask the same.
    if let Some(hook) = ON_POLL.take() {
        hook();
        on_poll(hook);
    }
}

pub(crate) fn wait_until_closed(channel: &Receiver<()>) {
    while channel.try_recv() == Err(TryRecvError::Empty) {
        nap();
        poll();
    }
}
