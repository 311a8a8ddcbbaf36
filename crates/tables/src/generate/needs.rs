//! What a build will take, and whether the machine has it.

use std::{path::Path, time::Duration};

use indicatif::DecimalBytes;

use super::{
    Build, BuildError,
    folder::coding,
    pair::{Pair, Sizes},
    room::Room,
};
use crate::{
    Detail, LARGE_PIECES, MOST_PIECES_OF_ANY_SPLIT,
    file::{Coding, Content},
    index::{Shape, Slice},
};
use whilter_sys::{job::Shard, memory};

/// Unless told otherwise, a build of up to eight pieces suits a machine of 4 GB, and a larger one
/// a machine of 8 GB.
fn usual_most_memory(pieces: u32) -> u64 {
    if pieces <= MOST_PIECES_OF_ANY_SPLIT { 3_500_000_000 } else { 7_000_000_000 }
}

/// The memory of the program itself, and of the files that it has open.
const OVERHEAD: u64 = 128 << 20;

/// What a build needs. The disk is a little high, and the time is rough.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    /// The bytes that it will write.
    pub disk: u64,
    /// The most bytes of temporary files, for what does not fit in its memory.
    pub scratch: u64,
    /// The most bytes of memory that it will hold.
    pub memory: u64,
    /// Its time on the current thread pool.
    pub time: Duration,
}

/// The memory in which some pairs are solved.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    memory: u64,
    /// With less, the pairs cannot be solved.
    least: u64,
    /// The disk for a block that does not fit in memory.
    overflow: u64,
    /// The disk for idle tiles, without which the build is only slower.
    spill: u64,
    /// The most disk for that in all the builds that share the folder.
    spare: u64,
}

impl Allowance {
    /// Unless the memory is `chosen`, there is room for the largest pair and for most that it reads.
    /// The tables that they write and read take `total` bytes in memory. The `spare` disk is what
    /// the finished files will leave.
    pub(super) fn new(
        pairs: impl Iterator<Item = (Pair, Detail)>,
        total: u64,
        chosen: Option<u64>,
        spare: u64,
    ) -> Self {
        let (mut least, mut largest, mut usual) = (0, 0, 2 * OVERHEAD);
        for (pair, detail) in pairs {
            least = least.max(pair.least_memory(detail));
            largest = largest.max(pair.memory(detail));
            // The moves from a large pair lead all over the smaller endings.
            let captured = if pair.0.pieces() >= LARGE_PIECES { 1_000_000_000 } else { 0 };
            let ample = (4 * pair.table_bytes(detail)).max(pair.memory(detail)).max(captured);
            usual = usual.max((ample + OVERHEAD).min(usual_most_memory(pair.0.pieces())));
        }
        let free = memory::free_bytes().unwrap_or(u64::MAX);
        let least = least / 4 * 5 + OVERHEAD;
        let memory = chosen.unwrap_or(usual.min(free / 8 * 7).max(least));
        let mut allowance = Self { memory, least, overflow: 0, spill: 0, spare: 0 };
        if largest > allowance.for_tables() {
            allowance.overflow = largest;
        }
        // Measured: what is idle at one time packs into a tenth of what all the tables take.
        let idle = if total > allowance.for_tables() { memory + total / 10 } else { 0 };
        allowance.spare = spare.saturating_sub(allowance.overflow) / 2;
        // The list of what is spilled stays in memory, and takes a thirtieth as much.
        allowance.spill = idle.min(total).min(4 * memory).min(allowance.spare);
        allowance
    }

    /// A part is left for the compressed pages, and for the gaps in the heap.
    fn for_tables(self) -> u64 {
        self.memory.saturating_sub(OVERHEAD) / 6 * 5
    }

    /// The same, for one of several builds.
    pub(super) fn shared(self, shard: Shard) -> Self {
        Self { spill: self.spill.min(shard.part_count(self.spare)), ..self }
    }

    pub(super) fn room(self, folder: &Path) -> Room {
        Room::new(self.for_tables(), self.spill, folder.to_owned())
    }
}

/// The bytes of the files that some pairs will write.
pub(super) fn disk_for(pairs: impl Iterator<Item = (Pair, Detail)>, sizes: Sizes) -> u64 {
    let files = pairs.flat_map(|(pair, detail)| pair.files(detail, sizes));
    files.map(|(slice, content)| file_bytes(slice, content)).sum()
}

impl Build {
    /// The disk and memory that the rest of the build takes.
    pub fn needs(&self) -> Needs {
        Needs {
            disk: disk_for(self.pending(), self.sizes),
            scratch: self.allowance.overflow + self.allowance.spill,
            memory: self.allowance.memory,
            time: Duration::from_nanos(self.work() / rayon::current_num_threads() as u64),
        }
    }

    /// Fails if the disk or the memory is not free. Where the system does not say, a build may try.
    pub fn ensure_room(&self) -> Result<(), BuildError> {
        let Needs { disk, scratch, memory, .. } = self.needs();
        if memory < self.allowance.least {
            return Err(BuildError::TooLittleMemory(DecimalBytes(self.allowance.least)));
        }
        let resources = [
            ("disk", disk + scratch, free_disk(&self.dir)),
            ("memory", memory, memory::free_bytes()),
        ];
        for (what, needed, free) in resources {
            if let Some(free) = free.filter(|&free| free < needed) {
                let [needed, free] = [needed, free].map(DecimalBytes);
                return Err(BuildError::NoRoom { what, needed, free });
            }
        }
        Ok(())
    }
}

fn file_bytes(slice: Slice, content: Content) -> u64 {
    let is_large = slice.pieces() >= LARGE_PIECES;
    // Measured, and rounded up. The values vary most in even endings, and the distances and depths
    // where one side is a piece up.
    let per_thousand_cells = match slice.mover.size().abs_diff(slice.waiter.size()) {
        0 if is_large => [19, 130, 2],
        0 => [60, 130, 2],
        1 if is_large => [14, 300, 8],
        1 => [35, 300, 8],
        2 => [6, 250, 2],
        _ => [2, 200, 1],
    };
    let is_bare = content == Content::Values && coding(slice, Sizes::USUAL) == Coding::Bare;
    let cells = if is_bare { 0 } else { Shape::of(slice).cells() as u64 };
    cells * per_thousand_cells[content as usize] / 1000 + 4096
}

/// The folder may not exist yet.
pub(super) fn free_disk(dir: &Path) -> Option<u64> {
    let dir = std::path::absolute(dir).ok()?;
    fs4::available_space(dir.ancestors().find(|dir| dir.exists())?).ok()
}
