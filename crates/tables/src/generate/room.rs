//! The memory of a build, and the temporary files that stand in for it when it runs out.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use fs4::FileExt;
use memmap2::MmapMut;

use crate::{TableError, bits::Bits};

/// A matrix of so many bytes fills a huge page, and is mapped.
pub(super) const LEAST_MAPPED: usize = 2 << 20;

/// Zeroed bytes, in memory or in a temporary file.
pub(crate) struct Mapping {
    pub(crate) bytes: MmapMut,
    /// The count of the [`Room`], if they are in memory.
    used: Option<Arc<AtomicU64>>,
}

impl Drop for Mapping {
    fn drop(&mut self) {
        self.used.iter().for_each(|used| _ = used.fetch_sub(self.bytes.len() as u64, Relaxed));
    }
}

impl Bits {
    pub(super) fn heap_bytes(&self) -> u64 {
        if let Self::Heap(bytes) = self { bytes.len() as u64 } else { 0 }
    }

    pub(super) fn is_in_file(&self) -> bool {
        matches!(self, Self::Mapped(Mapping { used: None, .. }))
    }
}

/// Hands out matrices, and counts what they take.
pub(super) struct Room {
    /// The bytes that are meant to be in memory at most.
    pub(super) limit: u64,
    used: Arc<AtomicU64>,
    /// The most bytes that the [`Spill`](super::spill::Spill) may take.
    pub(super) spill_limit: u64,
    folder: PathBuf,
    pub(super) least_mapped: usize,
}

impl Room {
    pub(super) fn new(memory: u64, spill_limit: u64, folder: PathBuf) -> Self {
        Self {
            limit: memory,
            spill_limit,
            used: Arc::default(),
            folder,
            least_mapped: LEAST_MAPPED,
        }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// How far so many more bytes would pass the limit.
    pub(super) fn excess(&self, bytes: u64) -> u64 {
        self.used.load(Relaxed).saturating_add(bytes).saturating_sub(self.limit)
    }

    /// Counts bytes on the heap, which are too many small pieces to count themselves.
    pub(super) fn claim(&self, bytes: u64) {
        self.used.fetch_add(bytes, Relaxed);
    }

    pub(super) fn give_back(&self, bytes: u64) {
        self.used.fetch_sub(bytes, Relaxed);
    }

    /// Makes `bits` a matrix of so many cells, all clear.
    #[inline(always)]
    pub(super) fn renew(&self, bits: &mut Bits, cells: usize) -> Result<(), Box<TableError>> {
        let bytes = Bits::size_for(cells);
        if bytes < self.least_mapped {
            bits.reset(cells);
            return Ok(());
        }
        *bits = Bits::default();
        *bits = self.map(bytes)?;
        Ok(())
    }

    #[cold]
    fn map(&self, length: usize) -> Result<Bits, Box<TableError>> {
        let fits = self.excess(length as u64) == 0;
        let (bytes, what) = match fits {
            true => (map_memory(length), "memory"),
            false => (self.map_file(length), "room for a temporary file"),
        };
        let refused = |error| TableError::new(&self.folder, format!("no {what}: {error}"));
        let (bytes, used) = (bytes.map_err(refused)?, fits.then(|| self.used.clone()));
        if fits {
            self.claim(length as u64);
        }
        Ok(Bits::Mapped(Mapping { bytes, used }))
    }

    /// The system caches the file as far as it has room, and deletes it however the build ends.
    fn map_file(&self, length: usize) -> io::Result<MmapMut> {
        let file = tempfile::tempfile_in(&self.folder)?;
        // A full disk is an error now, where later it would be a signal.
        file.allocate(length as u64)?;
        // SAFETY: the file has no name, so nothing else can change it.
        unsafe { MmapMut::map_mut(&file) }.map(with_huge_pages)
    }
}

fn map_memory(length: usize) -> io::Result<MmapMut> {
    MmapMut::map_anon(length).map(with_huge_pages)
}

/// Only a hint: without huge pages the build is slower but the same.
fn with_huge_pages(bytes: MmapMut) -> MmapMut {
    #[cfg(target_os = "linux")]
    let _ = bytes.advise(memmap2::Advice::HugePage);
    bytes
}
