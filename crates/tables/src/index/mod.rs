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
mod quiet;
mod sets;
mod shape;
mod slice;
#[cfg(feature = "generate")]
mod successors;

pub(super) use kings::{KingRows, KingSteps, LINE};
pub(super) use quiet::{SPAN, Span};
pub(super) use sets::{first_crowned, first_crowned_cell, rank, sets_of};
pub(super) use shape::Shape;
pub(crate) use slice::Slice;
pub(super) use slice::{Formation, SliceMap};

use whilter_game::rules::{Bitboard, Color, Position};

/// The most pieces that the index can hold.
pub const MAX_PIECES: u32 = 10;
/// The most pieces that it holds however they are split between the sides.
pub const MOST_PIECES_OF_ANY_SPLIT: u32 = 8;

/// Whether the index holds the endings of so many pieces against so many.
#[inline(always)]
pub(super) fn can_hold(ours: u32, theirs: u32) -> bool {
    ours.min(theirs) > 0
        && (ours + theirs <= MOST_PIECES_OF_ANY_SPLIT || ours.max(theirs) <= MAX_PIECES / 2)
}

/// A position in the index's terms.
#[derive(Clone, Copy)]
pub(super) struct Place {
    mover: Formation,
    waiter: Formation,
    row: usize,
    column: usize,
}

impl Place {
    /// The place of a position of at most `pieces`, if the index holds its ending.
    #[inline(always)]
    pub(super) fn within(position: &Position, pieces: u32) -> Option<Self> {
        let (ours, theirs) = (position.ours().count(), position.theirs().count());
        (ours + theirs <= pieces && can_hold(ours, theirs)).then(
            #[inline(always)]
            || Self::of(position),
        )
    }

    /// The index must hold its ending.
    #[inline(always)]
    pub(super) fn of(position: &Position) -> Self {
        debug_assert!(can_hold(position.ours().count(), position.theirs().count()));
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

    /// Its cell in the block's transposed matrix.
    pub(super) fn scan_index(&self) -> usize {
        self.column * sets_of(self.waiter.kings).len() + self.row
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
            for index in (0..shape.cells()).rev().step_by(shape.cells() / 11 + 1) {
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

    #[test]
    fn the_thin_bands_hold_every_set_of_men_once() {
        for (size, pieces) in [(4, 9), (5, 9), (5, 10)] {
            let mut ends = [0; 6];
            for army in slice::Army::all(size, pieces) {
                let numbers = army.men_numbers(pieces);
                assert_eq!(numbers.start, ends[usize::from(army.men)]);
                ends[usize::from(army.men)] = numbers.end;
            }
            assert_eq!(
                ends[..=size as usize],
                [1, 28, 378, 3276, 20_475, 98_280][..=size as usize]
            );
        }
        let keys = std::collections::HashSet::<_>::from_iter(Slice::up_to(10).map(Slice::key));
        assert_eq!(keys.len(), Slice::up_to(10).count());
    }

    #[test]
    fn a_name_that_no_slice_has_is_refused() {
        let names =
            ["9-6k0m-3k0m-0000", "10-5k0m-5k0m-00", "10-3k2m-5k0m-4200", "4-2k0m-2k0m-0000"];
        for name in names.into_iter().chain(["5-2k0m-2k0m-00", "2-1k0m-1k0m-255255", "8-9k0m-é"]) {
            assert_eq!(Slice::named(name), None, "{name}");
        }
    }
}
