//! What the engine needs of its host, which is an operating system or a web page.
//!
//! Both give the same names. In a page there is one thread and no file, so whatever needs more
//! gives an error there, and the crates that wrap an operating system are not built at all.

#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
#[cfg_attr(target_family = "wasm", path = "web.rs")]
mod chosen;
mod strings;

use std::{io, marker::PhantomData, slice};

use bytemuck::Zeroable;
pub use chosen::*;
pub use strings::{c_path, encoding};

/// A large array that starts as zeros, such as a hash table of atomics.
///
/// ```
/// let counts = whilter_sys::host::Zeroed::<u32>::new(1 << 20)?;
/// assert_eq!((counts.len(), counts[7]), (1 << 18, 0));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Zeroed<T> {
    pages: Pages,
    items: PhantomData<T>,
}

impl<T: Zeroable> Zeroed<T> {
    /// As many items as fit in `bytes`, and at least one. An operating system supplies each page
    /// only when it is first used.
    pub fn new(bytes: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= PAGE_BYTES && !std::mem::needs_drop::<T>()) };
        Ok(Self { pages: Pages::new(bytes.max(size_of::<T>()))?, items: PhantomData })
    }

    /// Asks for huge pages. They make lookups quicker, but the first touch of each is slow.
    pub fn prefer_huge_pages(&self) {
        self.pages.prefer_huge();
    }
}

impl<T: Zeroable> std::ops::Deref for Zeroed<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        let (start, bytes) = self.pages.extent();
        // SAFETY: the pages are aligned for `T`, live as long as `self`, and began as zeros, which
        // are valid. They change only through the shared references that this gives.
        unsafe { slice::from_raw_parts(start.cast(), bytes / size_of::<T>()) }
    }
}

/// The smallest page of any host.
pub const PAGE_BYTES: usize = 4096;

/// How a mapped file is about to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// A little here and there, so reading ahead is no use.
    Random,
    /// From its start to its end.
    Sequential,
}

/// Data that a program holds, and that a page fetches after it has started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asset {
    /// The built-in opening book.
    Book,
    /// The built-in endgame tables.
    Tables,
}
