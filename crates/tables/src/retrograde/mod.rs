//! Retrograde analysis of one block in wins, draws and losses, with a bit for each cell.
//!
//! Captures and men's steps leave the block, so their values are looked up once. What remains is
//! the kings' steps. A step changes the mover's row and keeps the column, so the union of a few
//! rows is a ply of minimax for a whole row of positions. The sides take turns until nothing
//! changes, and what is still undecided is drawn.
//!
//! The generator solves every block this way. In play, the number of the round that decides a
//! position shows how to make progress.

mod captures;
mod front;
mod side;

use std::convert::Infallible;

pub(super) use front::Front;
pub(super) use side::Side;

use super::{Wdl, bits::BitSlice, index::Formation};

/// The plane of the cells that are lost for the side to move.
pub(super) const LOST: usize = 0;
/// The plane of those that are lost or drawn.
pub(super) const UNWON: usize = 1;

/// The values of a block as two matrices of bits, [`LOST`] and [`UNWON`].
///
/// A cell that is no position is in neither. It looks like a win, so no move to it is chosen.
pub(super) type Planes<'a> = [BitSlice<'a>; 2];

pub(super) fn value_in(planes: Planes, cell: usize) -> Wdl {
    match planes.map(|plane| plane.get(cell)) {
        [true, _] => Wdl::Loss,
        [_, true] => Wdl::Draw,
        _ => Wdl::Win,
    }
}

/// The solved blocks that moves lead to.
pub(super) trait Blocks {
    /// Why a block is not at hand.
    type Missing;

    fn planes(&self, mover: Formation, waiter: Formation) -> Result<Planes<'_>, Self::Missing>;
}

/// Solves the block of two formations, with each of them to move.
pub(super) fn solve(
    known: &impl Blocks<Missing = Infallible>,
    [first, second]: [Formation; 2],
    [us, them]: &mut [Side; 2],
) {
    us.prepare(known, first, second);
    them.prepare(known, second, first);
    // Whether one side wins does not depend on whether the other does.
    for (ours, theirs) in [(UNWON, LOST), (LOST, UNWON)] {
        let mut mover = &mut us.fronts[ours];
        let mut waiter = &mut them.fronts[theirs];
        for ply in 0.. {
            mover.scan_changes(waiter);
            if !mover.apply(|_| {}) && ply > 0 {
                break;
            }
            (mover, waiter) = (waiter, mover);
        }
    }
}
