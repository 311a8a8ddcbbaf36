//! Slices held in memory, with every cell, captures included.

use std::{convert::Infallible, io, sync::Arc};

use memmap2::MmapMut;

use crate::{
    bits::{BitSlice, PADDING},
    index::{Formation, Place, Shape, Slice, SliceMap},
    retrograde::{Blocks, Planes, value_in},
    value::{Cell, Detail},
};
use whilter_game::rules::Position;

/// Zeroed bytes. Mapped, so that running out is an error and dropping them frees them at once.
pub(super) fn zeroed(bytes: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes)?;
    // Only a hint: without huge pages the build is slower but the same.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

/// The bytes that hold a bit for each cell of a slice.
pub(super) fn plane_bytes(shape: &Shape) -> usize {
    shape.cells().div_ceil(8) + PADDING
}

/// A slice's values as two planes of bits, or its distances as a byte for each cell.
pub(super) struct Table {
    pub(super) shape: Shape,
    memory: MmapMut,
}

impl Table {
    pub(super) fn bytes(slice: Slice, detail: Detail) -> u64 {
        let shape = Shape::of(slice);
        match detail {
            Detail::Values => 2 * plane_bytes(&shape) as u64,
            Detail::Distances => shape.cells() as u64,
        }
    }

    pub(super) fn blank(slice: Slice, detail: Detail) -> io::Result<Self> {
        Ok(Self { shape: Shape::of(slice), memory: zeroed(Self::bytes(slice, detail) as usize)? })
    }

    pub(super) fn size(&self) -> u64 {
        self.memory.len() as u64
    }

    #[inline(always)]
    pub(super) fn cells(&self) -> &[Cell] {
        bytemuck::cast_slice(&self.memory)
    }

    pub(super) fn cells_mut(&mut self) -> &mut [Cell] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }

    #[inline(always)]
    pub(super) fn planes(&self) -> Planes<'_> {
        <[_; 2]>::from(self.memory.split_at(self.memory.len() / 2)).map(BitSlice::new)
    }

    pub(super) fn planes_mut(&mut self) -> [&mut [u8]; 2] {
        let half = self.memory.len() / 2;
        self.memory.split_at_mut(half).into()
    }
}

/// The tables that a pair reads, all of one detail.
pub(super) struct Known {
    pub(super) detail: Detail,
    pub(super) tables: SliceMap<Arc<Table>>,
}

impl Known {
    #[inline(always)]
    pub(super) fn table(&self, slice: Slice) -> &Table {
        self.tables.get(slice).expect("a pair loads every slice that its moves lead to")
    }

    /// A table that is being solved.
    pub(super) fn table_mut(&mut self, slice: Slice) -> &mut Table {
        let table = self.tables.get_mut(slice).and_then(Arc::get_mut);
        table.expect("nobody else has the new table yet")
    }

    /// The distances of a block.
    #[inline(always)]
    pub(super) fn block(&self, mover: Formation, waiter: Formation) -> &[Cell] {
        let table = self.table(Slice::holding(mover, waiter));
        &table.cells()[table.shape.block(mover, waiter)]
    }

    pub(super) fn cell(&self, position: &Position) -> Cell {
        if position.ours().is_empty() {
            return Cell::NO_MOVE;
        }
        let place = Place::of(position);
        let table = self.table(place.slice());
        match self.detail {
            Detail::Values => value_in(table.planes(), place.index(&table.shape)).into(),
            Detail::Distances => table.cells()[place.index(&table.shape)],
        }
    }
}

impl Blocks for Known {
    type Missing = Infallible;

    #[inline(always)]
    fn planes(&self, mover: Formation, waiter: Formation) -> Result<Planes<'_>, Infallible> {
        let table = self.table(Slice::holding(mover, waiter));
        let start = table.shape.block(mover, waiter).start;
        Ok(table.planes().map(|plane| plane.from(start)))
    }
}
