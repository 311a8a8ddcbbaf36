//! What a build will take, and whether the machine has it.

use std::{path::Path, time::Duration};

use indicatif::DecimalBytes;

use super::{Build, BuildError};
use crate::{
    Detail, LARGE_PIECES,
    index::{Shape, Slice},
};
use whilter_sys::memory;

/// What a build needs. Each figure is a little high.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    /// The bytes that it will write.
    pub disk: u64,
    /// The most bytes of memory that it will hold.
    pub memory: u64,
    /// Its time on the current thread pool.
    pub time: Duration,
}

impl Build {
    /// The disk and memory that the rest of the build takes.
    pub fn needs(&self) -> Needs {
        let files = self.pending().flat_map(|(pair, detail)| pair.files(detail));
        Needs {
            disk: files.map(|(slice, detail)| file_bytes(slice, detail)).sum(),
            memory: self.passes.iter().map(|pass| pass.memory).max().unwrap_or(0) + (128 << 20),
            time: Duration::from_nanos(self.work() / rayon::current_num_threads() as u64),
        }
    }

    /// Fails if the disk or the memory is not free. Where the system does not say, a build may try.
    pub fn ensure_room(&self) -> Result<(), BuildError> {
        let Needs { disk, memory, .. } = self.needs();
        let resources =
            [("disk", disk, free_disk(&self.dir)), ("memory", memory, memory::free_bytes())];
        for (what, needed, free) in resources {
            if let Some(free) = free.filter(|&free| free < needed) {
                let [needed, free] = [needed, free].map(DecimalBytes);
                return Err(BuildError::NoRoom { what, needed, free });
            }
        }
        Ok(())
    }
}

fn file_bytes(slice: Slice, detail: Detail) -> u64 {
    // Measured, and rounded up. The values vary most in even endings, and the distances where one
    // side is a piece up.
    let per_thousand_cells = match slice.mover.size().abs_diff(slice.waiter.size()) {
        0 if slice.pieces() >= LARGE_PIECES => [34, 130],
        0 => [60, 130],
        1 => [35, 300],
        2 => [6, 250],
        _ => [2, 200],
    };
    let is_bare = detail == Detail::Values && slice.is_derived();
    let cells = if is_bare { 0 } else { Shape::of(slice).cells() as u64 };
    cells * per_thousand_cells[detail as usize] / 1000 + 4096
}

/// The folder may not exist yet.
fn free_disk(dir: &Path) -> Option<u64> {
    let dir = std::path::absolute(dir).ok()?;
    fs4::available_space(dir.ancestors().find(|dir| dir.exists())?).ok()
}
