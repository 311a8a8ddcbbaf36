//! A slice in memory, with every cell, captures included.
//!
//! It is cut into *tiles*, which are solved, loaded and dropped one by one. A tile is a square of
//! blocks: some sets of the mover's men by as many of the waiter's. So the same boards with the other
//! side to move are one tile too, and the moves from a tile lead to few others.

use std::{array, borrow::Cow, ops::Range, sync::atomic::AtomicU64};

use once_cell::sync::OnceCell;

use super::spill::Spilled;
use crate::{
    bits::Bits,
    file::TableFile,
    index::{Formation, Shape, Slice, first_crowned_cell},
    value::{Cell, Detail},
};
use whilter_game::rules::{Color, Direction};

/// The most cells in a tile of several blocks.
const TILE_CELLS: usize = 1 << 18;
/// The most blocks along a tile's side, as a power of two.
const WIDEST: u32 = 8;

/// Values as two planes of bits, or distances as a byte for each cell of the first.
pub(super) type Tile = [Bits; 2];

/// How much of each block a tile holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Whole,
    /// The rows that a crowning can lead to, about an eighth for each king. Endings with more men need
    /// no others, and need these long after the slice was solved.
    Crowned,
}

#[derive(Default)]
pub(super) struct Slot {
    pub(super) tile: OnceCell<Tile>,
    /// Where it also lies on the disk.
    pub(super) spilled: Option<Box<Spilled>>,
    /// The store's clock when it was last read.
    pub(super) used: AtomicU64,
}

pub(super) struct Table {
    pub(super) shape: Shape,
    pub(super) file: OnceCell<TableFile>,
    /// For each [`Part`], a slot for each tile.
    pub(super) slots: [Box<[Slot]>; 2],
    /// The store's clock when each part was last wanted from the file.
    pub(super) loaded: [AtomicU64; 2],
    /// The sets of men along a tile's side, as a power of two.
    shift: u32,
    /// The tiles for each set of the mover's men.
    across: usize,
    /// The blocks of a tile, by the mover's men and by the waiter's.
    sides: [usize; 2],
}

impl Table {
    pub(super) fn new(slice: Slice) -> Self {
        let shape = Shape::of(slice);
        let shift = ((TILE_CELLS / shape.block_cells()).max(1).ilog2() / 2).min(WIDEST);
        let [down, across] = shape.men().map(|sets| sets.len().div_ceil(1 << shift));
        let sides = shape.men().map(|sets| sets.len().min(1 << shift));
        let slots = array::from_fn(|_| (0..down * across).map(|_| Slot::default()).collect());
        Self {
            shape,
            file: OnceCell::new(),
            slots,
            loaded: Default::default(),
            shift,
            across,
            sides,
        }
    }

    /// About the bytes that so many cells take.
    pub(super) fn bytes(cells: usize, detail: Detail) -> u64 {
        cells as u64 / if detail == Detail::Values { 4 } else { 1 }
    }

    pub(super) fn tiles(&self) -> usize {
        self.slots[0].len()
    }

    #[inline(always)]
    pub(super) fn slot(&self, part: Part, tile: usize) -> &Slot {
        &self.slots[part as usize][tile]
    }

    /// The cells of a block that [`Part::Crowned`] keeps.
    #[inline(always)]
    pub(super) fn crowned_cells(&self) -> Range<usize> {
        let Slice { mover, waiter } = self.shape.slice();
        first_crowned_cell(mover.kings, waiter.kings)..self.shape.block_cells()
    }

    /// The bytes of the [`Part::Crowned`] of one plane of a whole tile.
    pub(super) fn crowned<'a>(&self, whole: &'a Bits, detail: Detail) -> Cow<'a, [u8]> {
        let bits = if detail == Detail::Values { 1 } else { 8 };
        let (kept, blocks) = (self.crowned_cells(), self.sides[0] * self.sides[1]);
        if whole.bytes().is_empty() || blocks == 1 && kept.start.is_multiple_of(8) {
            // A lone block may take a gigabyte, so it is not copied.
            return whole.bytes().get(kept.start * bits / 8..).unwrap_or_default().into();
        }
        let mut plane = Bits::new(blocks * kept.len() * bits);
        for block in 0..blocks {
            let to = block * kept.len() * bits..(block + 1) * kept.len() * bits;
            plane.edit().add(to, whole.view().from((block * kept.end + kept.start) * bits));
        }
        plane.bytes().to_vec().into()
    }

    pub(super) fn tile_cells(&self) -> usize {
        self.sides[0] * self.sides[1] * self.shape.block_cells()
    }

    pub(super) fn has_one_block_a_tile(&self) -> bool {
        self.sides == [1, 1] && self.shape.block_cells() > 1
    }

    /// The number of the tile in this row and column of tiles.
    #[inline(always)]
    pub(super) fn tile_at(&self, [down, across]: [usize; 2]) -> usize {
        down * self.across + across
    }

    /// The tile of the block whose men have these places, and the block's number in it.
    #[inline(always)]
    pub(super) fn place_of(&self, places: [usize; 2]) -> (usize, usize) {
        let [mover, waiter] = places.map(|place| place & ((1 << self.shift) - 1));
        (self.tile_at(places.map(|place| place >> self.shift)), mover * self.sides[1] + waiter)
    }

    /// The same tile, and the block's first cell in it.
    #[inline(always)]
    pub(super) fn locate(&self, places: [usize; 2]) -> (usize, usize) {
        let (tile, block) = self.place_of(places);
        (tile, block * self.shape.block_cells())
    }

    /// The places of the men in a tile.
    pub(super) fn places(&self, tile: usize) -> [Range<usize>; 2] {
        let first = [tile / self.across, tile % self.across].map(|nth| nth << self.shift);
        array::from_fn(|side| {
            first[side]..self.shape.men()[side].len().min(first[side] + self.sides[side])
        })
    }

    /// The blocks of a tile that hold positions, each after those that its moves lead to.
    pub(super) fn blocks(&self, tile: usize) -> impl Iterator<Item = ([usize; 2], [Formation; 2])> {
        let ([movers, waiters], men) = (self.places(tile), self.shape.men());
        let all =
            movers.rev().flat_map(move |it| waiters.clone().rev().map(move |other| [it, other]));
        let apart = all.filter(move |it| (men[0][it[0]] & men[1][it[1]].rotated()).is_empty());
        apart.map(|places| (places, self.shape.formations(places)))
    }

    /// For each set of the mover's men in a tile, its cells in the file and their start in the tile.
    pub(super) fn rows(&self, tile: usize) -> impl Iterator<Item = (Range<usize>, usize)> {
        let [movers, waiters] = self.places(tile);
        movers.map(move |mover| {
            let cell =
                |waiter| (mover * self.shape.men()[1].len() + waiter) * self.shape.block_cells();
            (cell(waiters.start)..cell(waiters.end), self.locate([mover, waiters.start]).1)
        })
    }

    /// For each row of tiles, the most rows that the mover's men can go on to, one after another.
    pub(super) fn steps_left(&self) -> Vec<usize> {
        let [sets, _] = self.shape.men();
        let mut steps = vec![0; self.tiles() / self.across];
        for (place, &men) in sets.iter().enumerate().rev() {
            for way in [Direction::DownLeft, Direction::DownRight] {
                for to in men.step(way) & !(men | Color::Black.king_row()) {
                    let after = men ^ to.bit().step(way.opposite()) | to.bit();
                    let row = sets.binary_search(&after).ok().map(|next| next >> self.shift);
                    if let Some(next) = row.filter(|&next| next != place >> self.shift) {
                        steps[place >> self.shift] =
                            steps[place >> self.shift].max(steps[next] + 1);
                    }
                }
            }
        }
        steps
    }

    /// Gives `visit` each stretch of the file's `cells` that lies together in a tile: the tile, the
    /// start there, and the place among `cells`. The tiles must be in memory.
    fn gather(&self, cells: Range<usize>, mut visit: impl FnMut(&Tile, usize, Range<usize>)) {
        let (block_cells, waiters) = (self.shape.block_cells(), self.shape.men()[1].len());
        let mut cell = cells.start;
        while cell < cells.end {
            let [mover, waiter] = [cell / block_cells / waiters, cell / block_cells % waiters];
            let (tile, start) = self.locate([mover, waiter]);
            let end = cells.end.min((mover * waiters + self.places(tile)[1].end) * block_cells);
            let tile =
                self.slot(Part::Whole, tile).tile.get().expect("the table has just been solved");
            visit(tile, start + cell % block_cells, cell - cells.start..end - cells.start);
            cell = end;
        }
    }

    /// Some of a table of values, in the order of the file. Each plane is whole spans long.
    pub(super) fn planes(&self, cells: Range<usize>) -> [Bits; 2] {
        let mut planes = [cells.len().next_multiple_of(crate::index::SPAN); 2].map(Bits::new);
        self.gather(cells, |tile, start, to| {
            for (plane, from) in planes.iter_mut().zip(tile) {
                plane.edit().add(to.clone(), from.view().from(start));
            }
        });
        planes
    }

    /// Some of a table of distances, in the order of the file.
    pub(super) fn distances(&self, cells: Range<usize>) -> Vec<Cell> {
        let mut distances = Vec::with_capacity(cells.len());
        self.gather(cells, |tile, start, to| {
            distances.extend(&cells_of(tile)[start..][..to.len()])
        });
        distances
    }
}

#[inline(always)]
pub(super) fn cells_of(tile: &Tile) -> &[Cell] {
    bytemuck::cast_slice(tile[0].bytes())
}

pub(super) fn cells_of_mut(tile: &mut Tile) -> &mut [Cell] {
    bytemuck::cast_slice_mut(tile[0].bytes_mut())
}
