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

/// Where bytes are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Medium {
    Memory,
    /// A file that the system caches as far as it has room, and deletes however the build ends.
    Scratch,
}

/// Zeroed bytes, which count against the [`Room`] for as long as they live.
pub(crate) struct Mapping {
    pub(crate) bytes: MmapMut,
    medium: Medium,
    used: Arc<[AtomicU64; 2]>,
}

impl Drop for Mapping {
    fn drop(&mut self) {
        self.used[self.medium as usize].fetch_sub(self.bytes.len() as u64, Relaxed);
    }
}

impl Bits {
    /// Where it is kept, unless it is on the heap.
    pub(super) fn medium(&self) -> Option<Medium> {
        if let Self::Mapped(mapping) = self { Some(mapping.medium) } else { None }
    }

    pub(super) fn heap_bytes(&self) -> u64 {
        if let Self::Heap(bytes) = self { bytes.len() as u64 } else { 0 }
    }
}

/// Hands out matrices, and counts what they take.
pub(super) struct Room {
    /// The bytes that are meant to be in each medium at most.
    limits: [u64; 2],
    used: Arc<[AtomicU64; 2]>,
    folder: PathBuf,
    pub(super) least_mapped: usize,
}

impl Room {
    pub(super) fn new(memory: u64, scratch: u64, folder: PathBuf) -> Self {
        Self { limits: [memory, scratch], used: Arc::default(), folder, least_mapped: LEAST_MAPPED }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn limit(&self, medium: Medium) -> u64 {
        self.limits[medium as usize]
    }

    /// Whether so many more bytes would be within the limit.
    pub(super) fn has(&self, medium: Medium, bytes: u64) -> bool {
        self.used[medium as usize].load(Relaxed).saturating_add(bytes) <= self.limit(medium)
    }

    /// Counts bytes on the heap, which are too many small pieces to count themselves.
    pub(super) fn claim(&self, bytes: u64) {
        self.used[Medium::Memory as usize].fetch_add(bytes, Relaxed);
    }

    pub(super) fn give_back(&self, bytes: u64) {
        self.used[Medium::Memory as usize].fetch_sub(bytes, Relaxed);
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
        let fits = self.has(Medium::Memory, bytes as u64);
        *bits = self.map(if fits { Medium::Memory } else { Medium::Scratch }, bytes)?;
        Ok(())
    }

    /// Moves a matrix out of memory.
    pub(super) fn spill(&self, bits: &mut Bits) -> Result<(), Box<TableError>> {
        let mut copy = self.map(Medium::Scratch, bits.bytes().len())?;
        copy.bytes_mut().copy_from_slice(bits.bytes());
        *bits = copy;
        Ok(())
    }

    #[cold]
    fn map(&self, medium: Medium, length: usize) -> Result<Bits, Box<TableError>> {
        let (bytes, what) = match medium {
            Medium::Memory => (map_memory(length), "memory"),
            Medium::Scratch => (self.map_file(length), "room for a temporary file"),
        };
        let refused = |error| TableError::new(&self.folder, format!("no {what}: {error}"));
        let bytes = bytes.map_err(refused)?;
        self.used[medium as usize].fetch_add(length as u64, Relaxed);
        Ok(Bits::Mapped(Mapping { bytes, medium, used: self.used.clone() }))
    }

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
