//! Slices held in memory, a byte for each cell.

use std::{io, sync::Arc};

use memmap2::MmapMut;

use crate::tablebase::{
    index::{Formation, Shape, Slice, SliceMap},
    value::{Cell, Detail},
};

/// Every cell of a slice, captures included.
pub(super) struct Table {
    pub(super) shape: Shape,
    /// Mapped, so that running out of memory is an error and a dropped table goes back to the OS.
    memory: MmapMut,
}

impl Table {
    pub(super) fn blank(slice: Slice) -> io::Result<Self> {
        let shape = Shape::of(slice);
        let memory = MmapMut::map_anon(shape.cells())?;
        // Only a hint: without huge pages the build is slower but the same.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self { shape, memory })
    }

    #[inline(always)]
    pub(super) fn cells(&self) -> &[Cell] {
        bytemuck::cast_slice(&self.memory)
    }

    pub(super) fn cells_mut(&mut self) -> &mut [Cell] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }
}

/// The tables that a job reads, all of one detail.
pub(super) struct Known {
    pub(super) detail: Detail,
    pub(super) tables: SliceMap<Arc<Table>>,
}

impl Known {
    #[inline(always)]
    pub(super) fn table(&self, slice: Slice) -> &Table {
        self.tables.get(slice).expect("a job loads every slice that its moves lead to")
    }

    #[inline(always)]
    pub(super) fn block(&self, mover: Formation, waiter: Formation) -> &[Cell] {
        let table = self.table(Slice::holding(mover, waiter));
        &table.cells()[table.shape.block(mover, waiter)]
    }
}
