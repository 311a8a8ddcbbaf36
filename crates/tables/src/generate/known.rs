//! What the solver of one tile can read: the store, and the tiles that it is filling in.

use std::{io, ptr, sync::atomic::Ordering::Relaxed};

use arrayvec::ArrayVec;

use super::{
    store::Store,
    table::{Part, Slot, Table, Tile, cells_of, cells_of_mut},
};
use crate::{
    TableError,
    bits::Bits,
    index::{Formation, Place, Slice, first_crowned_cell},
    retrograde::{Blocks, Planes, value_in},
    value::{Cell, Detail},
};
use whilter_game::rules::Position;

/// Boxed, since the innermost loops pass it up.
pub(super) type Failure = Box<TableError>;

pub(super) struct Known<'a> {
    store: &'a Store,
    /// The tiles that are being solved, each with the slot that it is for.
    drafts: ArrayVec<(&'a Slot, Tile), 2>,
}

impl<'a> Known<'a> {
    pub(super) fn new(store: &'a Store) -> Self {
        Self { store, drafts: ArrayVec::new() }
    }

    /// The `nth` tile of this table, in which no cell is a position yet. For the values of a lone
    /// block it has no planes, since the solver hands over its own.
    pub(super) fn blank(&self, table: &Table, nth: usize) -> Result<Tile, Failure> {
        let mut tile = Tile::default();
        match self.store.detail {
            Detail::Values
                if table.has_one_block_a_tile() && table.blocks(nth).next().is_some() => {}
            Detail::Values => {
                tile.iter_mut().try_for_each(|plane| self.renew(plane, table.tile_cells()))?;
            }
            Detail::Distances => {
                self.renew(&mut tile[0], 8 * table.tile_cells())?;
                cells_of_mut(&mut tile).fill(Cell::ILLEGAL);
            }
        }
        Ok(tile)
    }

    /// The tile that a block's results go to, and its first cell there. Until the drafts are
    /// taken, reading that tile gives what has been written.
    pub(super) fn draft(&mut self, [mover, waiter]: [Formation; 2]) -> (&mut Tile, usize) {
        let (table, tile, start) = self.locate(mover, waiter);
        let own =
            self.drafts.iter_mut().find(|(slot, _)| ptr::eq(*slot, table.slot(Part::Whole, tile)));
        (&mut own.expect("the block is in a tile that was begun").1, start)
    }

    pub(super) fn begin_draft(&mut self, slot: &'a Slot, tile: Tile) {
        self.drafts.push((slot, tile));
    }

    pub(super) fn fault(&self, error: io::Error) -> Failure {
        TableError::new(self.store.room.folder(), error).into()
    }

    /// Puts the drafts in the store.
    pub(super) fn finish(self) {
        for (slot, tile) in self.drafts {
            slot.used.store(self.store.clock, Relaxed);
            slot.tile.get_or_init(|| self.store.admit(tile));
        }
    }

    /// A block's table, its tile there, and its first cell in that.
    #[inline(always)]
    fn locate(&self, mover: Formation, waiter: Formation) -> (&'a Table, usize, usize) {
        let table = self.store.table(Slice::holding(mover, waiter));
        let (tile, start) = table.locate(table.shape.men_places(mover, waiter));
        (table, tile, start)
    }

    #[inline(always)]
    fn find(&self, mover: Formation, waiter: Formation) -> Result<(&Tile, usize), Failure> {
        let (table, tile, start) = self.locate(mover, waiter);
        match self.drafts.iter().find(|(slot, _)| ptr::eq(*slot, table.slot(Part::Whole, tile))) {
            Some((_, draft)) => Ok((draft, start)),
            None => Ok((self.store.tile(table, Part::Whole, tile)?.0, start)),
        }
    }

    /// The distances from a block's first cell on.
    #[inline(always)]
    pub(super) fn block(&self, mover: Formation, waiter: Formation) -> Result<&[Cell], Failure> {
        let (tile, start) = self.find(mover, waiter)?;
        Ok(&cells_of(tile)[start..])
    }

    /// The tile with a block's [`Part::Crowned`], and the first cell of that.
    #[inline(always)]
    fn find_crowned(&self, mover: Formation, waiter: Formation) -> Result<(&Tile, usize), Failure> {
        let table = self.store.table(Slice::holding(mover, waiter));
        let (tile, block) = table.place_of(table.shape.men_places(mover, waiter));
        let kept = table.crowned_cells();
        Ok(match self.store.tile(table, Part::Crowned, tile)? {
            (tile, Part::Crowned) => (tile, block * kept.len()),
            (tile, Part::Whole) => (tile, block * kept.end + kept.start),
        })
    }

    /// The distances of a block's [`Part::Crowned`].
    pub(super) fn crowned_rows(
        &self,
        mover: Formation,
        waiter: Formation,
    ) -> Result<&[Cell], Failure> {
        let (tile, start) = self.find_crowned(mover, waiter)?;
        Ok(&cells_of(tile)[start..])
    }

    /// Plain minimax over the game's own moves. A step of a king needs its block to be solved.
    #[inline(always)]
    pub(super) fn best_move(&self, position: &Position) -> Result<Cell, Failure> {
        let is_enough = |best: Cell| self.store.detail == Detail::Values && best >= Cell::WIN;
        let mut best = Ok(Cell::NO_MOVE);
        position.for_each_move(
            #[inline(always)]
            |mv| match best {
                Ok(so_far) if !is_enough(so_far) => {
                    best = self.cell(&position.play(mv)).map(|it| so_far.max(it.before()));
                }
                _ => {}
            },
        );
        best
    }

    #[inline(always)]
    pub(super) fn cell(&self, position: &Position) -> Result<Cell, Failure> {
        if position.ours().is_empty() {
            return Ok(Cell::NO_MOVE);
        }
        let place = Place::of(position);
        let [mover, waiter] = place.block();
        // Where a man has just been crowned, the rest of the block need not be loaded.
        let skipped = first_crowned_cell(mover.kings, waiter.kings);
        let (tile, cell) = match place.cell_in_block().checked_sub(skipped) {
            Some(cell) => self.find_crowned(mover, waiter).map(|it| (it.0, it.1 + cell))?,
            None => self.find(mover, waiter).map(|it| (it.0, it.1 + place.cell_in_block()))?,
        };
        Ok(match self.store.detail {
            Detail::Values => value_in(tile.each_ref().map(Bits::view), cell).into(),
            Detail::Distances => cells_of(tile)[cell],
        })
    }
}

impl Blocks for Known<'_> {
    type Missing = Failure;

    #[inline(always)]
    fn planes(&self, mover: Formation, waiter: Formation) -> Result<Planes<'_>, Failure> {
        let (tile, start) = self.find(mover, waiter)?;
        Ok([tile[0].view().from(start), tile[1].view().from(start)])
    }

    #[inline(always)]
    fn crowned(&self, mover: Formation, waiter: Formation) -> Result<Planes<'_>, Failure> {
        let (tile, start) = self.find_crowned(mover, waiter)?;
        Ok([tile[0].view().from(start), tile[1].view().from(start)])
    }

    #[inline(always)]
    fn renew(&self, bits: &mut Bits, cells: usize) -> Result<(), Failure> {
        self.store.room.renew(bits, cells)
    }
}
