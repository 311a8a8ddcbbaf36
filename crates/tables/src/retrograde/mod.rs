//! Retrograde analysis of one block in wins, draws and losses, with a bit for each cell.
//!
//! Captures and men's steps leave the block, so their values are looked up once. What remains is
//! the kings' steps. A step changes the mover's row and keeps the column, so the union of a few
//! rows is a ply of minimax for a whole row of positions. The sides take turns until nothing
//! changes, and what is still undecided is drawn.
//!
//! The generator solves every block this way. The number of the round that decides a position
//! shows how to make progress in play.

mod captures;
mod front;
mod side;

pub(super) use front::Front;
pub(super) use side::Side;

use super::{
    bits::{BitSlice, Bits},
    index::{Formation, first_crowned_cell},
};

/// The plane of the cells that are lost for the side to move.
pub(super) const LOST: usize = 0;
/// The plane of those that are lost or drawn.
pub(super) const UNWON: usize = 1;

/// The values of a block as two matrices of bits, [`LOST`] and [`UNWON`].
///
/// A cell that is no position is in neither. It looks like a win, so no move to it is chosen.
pub(super) type Planes<'a> = [BitSlice<'a>; 2];

#[cfg(feature = "generate")]
pub(super) fn value_in(planes: Planes, cell: usize) -> crate::Wdl {
    match planes.map(|plane| plane.get(cell)) {
        [true, _] => crate::Wdl::Loss,
        [_, true] => crate::Wdl::Draw,
        _ => crate::Wdl::Win,
    }
}

/// The solved blocks that moves lead to.
pub(super) trait Blocks {
    /// Why a block is not at hand.
    type Missing;

    fn planes(&self, mover: Formation, waiter: Formation) -> Result<Planes<'_>, Self::Missing>;

    /// The same from [`first_crowned_cell`] on, which is all that a crowning can lead to.
    #[inline(always)]
    fn crowned(&self, mover: Formation, waiter: Formation) -> Result<Planes<'_>, Self::Missing> {
        let skipped = first_crowned_cell(mover.kings, waiter.kings);
        Ok(self.planes(mover, waiter)?.map(|plane| plane.from(skipped)))
    }

    /// Makes `bits` a matrix of so many cells, all clear.
    #[inline(always)]
    fn renew(&self, bits: &mut Bits, cells: usize) -> Result<(), Self::Missing> {
        bits.reset(cells);
        Ok(())
    }
}
