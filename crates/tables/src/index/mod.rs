//! Where each position is kept.
//!
//! Each side's pieces are seen from its own chair, so colour plays no part: there is only the
//! *mover* and the *waiter*. A [`Slice`] holds the positions with the same material and about the
//! same advance. Within it, each placing of the men is a *block*, which no king's step can leave.
//! A block is a matrix: a row for each set of the waiter's kings, a column for each of the mover's.
//!
//! Sets are numbered without regard to each other, so some cells put two pieces on one square.
//! That costs a third more memory, and it makes a king's step the same for a whole row.

mod kings;
mod sets;
mod shape;
mod slice;
#[cfg(feature = "generate")]
mod successors;

pub(super) use kings::{KingRows, KingSteps};
pub(super) use sets::{rank, sets_of};
pub(super) use shape::Shape;
pub(crate) use slice::Slice;
pub(super) use slice::{Formation, SliceMap};

use whilter_game::rules::{Bitboard, Color, Position};

/// The most pieces that the index can hold.
pub const MAX_PIECES: u32 = 8;

/// A position in the index's terms.
#[derive(Clone, Copy)]
pub(super) struct Place {
    mover: Formation,
    waiter: Formation,
    row: usize,
    column: usize,
}

impl Place {
    /// Each side must have a piece, and both together at most [`MAX_PIECES`].
    #[inline(always)]
    pub(super) fn of(position: &Position) -> Self {
        debug_assert!(position.ours().any() && position.theirs().any());
        debug_assert!(position.piece_count() <= MAX_PIECES);
        let side = |pieces: Bitboard, color: Color| {
            let seen = |set: Bitboard| if color == Color::Black { set } else { set.rotated() };
            let kings = rank(seen(pieces & position.kings()));
            (Formation::new(seen(pieces & !position.kings()), kings.size), kings.number)
        };
        let (mover, column) = side(position.ours(), position.turn());
        let (waiter, row) = side(position.theirs(), !position.turn());
        Self { mover, waiter, row, column }
    }

    #[inline(always)]
    pub(super) fn slice(&self) -> Slice {
        Slice::holding(self.mover, self.waiter)
    }

    /// Its mover and its waiter.
    pub(super) fn block(&self) -> [Formation; 2] {
        [self.mover, self.waiter]
    }

    pub(super) fn cell_in_block(&self) -> usize {
        self.row * sets_of(self.mover.kings).len() + self.column
    }

    /// Its cell, given the shape of its slice.
    #[inline(always)]
    pub(super) fn index(&self, shape: &Shape) -> usize {
        let block = shape.block(self.mover, self.waiter);
        let index = block.start + self.row * shape.columns() + self.column;
        debug_assert!(index < shape.cells(), "the shape is another slice's");
        index
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_slice_numbers_its_positions_both_ways_and_for_both_colours() {
        for slice in (2..=MAX_PIECES).flat_map(Slice::with_pieces) {
            assert_eq!(Slice::named(&slice.to_string()), Some(slice));
            let shape = Shape::of(slice);
            for index in (0..shape.cells()).rev().step_by(shape.cells() / 37 + 1) {
                for position in shape.position(index).iter().flat_map(|p| [*p, p.mirrored()]) {
                    let place = Place::of(&position);
                    assert_eq!((place.slice(), place.index(&shape)), (slice, index));
                }
            }
        }
    }

    #[test]
    fn the_slices_hold_every_position_once() {
        let counted = |pieces| Slice::with_pieces(pieces).map(|s| Shape::of(s).positions()).sum();
        let counts: [u64; 5] = [4, 5, 6, 7, 8].map(counted);
        assert_eq!(
            counts,
            [6_209_316, 139_450_808, 2_426_085_676, 34_243_113_624, 403_190_250_561]
        );
    }
}
