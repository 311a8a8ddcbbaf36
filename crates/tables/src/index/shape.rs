//! How the cells of one slice are laid out.

use std::ops::Range;

use super::{
    Formation, Slice,
    sets::{choose, sets_of},
    slice::Army,
};
use whilter_game::rules::{Bitboard, Color, Direction, Position};

/// One side's part in a slice's layout.
#[derive(Clone, Copy, Debug)]
struct Axis {
    army: Army,
    first_men: usize,
    men_sets: usize,
    king_sets: usize,
}

impl Axis {
    fn men(&self) -> &'static [Bitboard] {
        &sets_of(self.army.men)[self.first_men..][..self.men_sets]
    }
}

/// A slice's layout. From slowest to fastest, the index runs over the mover's men, the waiter's
/// men, the waiter's kings and the mover's kings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    mover: Axis,
    waiter: Axis,
}

impl Shape {
    pub(crate) fn of(slice: Slice) -> Self {
        let axis = |army: Army| {
            let men = army.men_numbers(slice.pieces());
            let king_sets = choose(32, army.kings.into());
            Axis { army, first_men: men.start, men_sets: men.len(), king_sets }
        };
        Self { mover: axis(slice.mover), waiter: axis(slice.waiter) }
    }

    pub(crate) fn slice(&self) -> Slice {
        Slice { mover: self.mover.army, waiter: self.waiter.army }
    }

    #[inline(always)]
    pub(crate) fn columns(&self) -> usize {
        self.mover.king_sets
    }

    #[inline(always)]
    pub(crate) fn block_cells(&self) -> usize {
        self.mover.king_sets * self.waiter.king_sets
    }

    pub(crate) fn blocks(&self) -> usize {
        self.mover.men_sets * self.waiter.men_sets
    }

    pub(crate) fn cells(&self) -> usize {
        self.blocks() * self.block_cells()
    }

    /// The cells of a block.
    #[inline(always)]
    pub(crate) fn block(&self, mover: Formation, waiter: Formation) -> Range<usize> {
        let mover_men = mover.men_number as usize - self.mover.first_men;
        let waiter_men = waiter.men_number as usize - self.waiter.first_men;
        let start = (mover_men * self.waiter.men_sets + waiter_men) * self.block_cells();
        start..start + self.block_cells()
    }

    /// The mover and the waiter of the `block`-th block.
    pub(crate) fn formations(&self, block: usize) -> (Formation, Formation) {
        let side = |axis: &Axis, nth: usize| Formation::new(axis.men()[nth], axis.army.kings);
        let waiters = self.waiter.men_sets;
        (side(&self.mover, block / waiters), side(&self.waiter, block % waiters))
    }

    /// Every formation of the mover.
    #[cfg(feature = "generate")]
    pub(crate) fn movers(&self) -> impl Iterator<Item = Formation> {
        self.mover.men().iter().map(|&men| Formation::new(men, self.mover.army.kings))
    }

    /// The position in a cell, with Black to move, unless two pieces share a square.
    pub(crate) fn position(&self, index: usize) -> Option<Position> {
        let (mover, waiter) = self.formations(index / self.block_cells());
        let row = index % self.block_cells() / self.columns();
        let column = index % self.columns();
        let our_kings = sets_of(mover.kings)[column];
        let their_kings = sets_of(waiter.kings)[row].rotated();
        let ours = mover.men | our_kings;
        let theirs = waiter.men.rotated() | their_kings;
        let position = Position::from_roles(ours, theirs, our_kings | their_kings, Color::Black);
        (position.piece_count() == self.slice().pieces()).then_some(position)
    }

    /// Marks, from cell `first` on, the positions without a capture. Files hold only these.
    #[inline(always)]
    pub(crate) fn mark_quiet(&self, first: usize, mut quiet: &mut [bool]) {
        let our_men = self.mover.men();
        let their_men = self.waiter.men();
        let our_kings = sets_of(self.mover.army.kings);
        let their_kings = sets_of(self.waiter.army.kings);
        let block = first / self.block_cells();
        let mut column = first % self.columns();
        let mut row = first % self.block_cells() / self.columns();
        let mut mover = block / their_men.len();
        let mut waiter = block % their_men.len();
        while !quiet.is_empty() {
            let (marks, rest) = quiet.split_at_mut(quiet.len().min(our_kings.len() - column));
            let theirs = (their_men[waiter] | their_kings[row]).rotated();
            let overlap = their_men[waiter] & their_kings[row] | our_men[mover] & theirs;
            if overlap.any() {
                marks.fill(false);
            } else {
                mark_row(our_men[mover], theirs, &our_kings[column..], marks);
            }
            (quiet, column, row) = (rest, 0, row + 1);
            if row == their_kings.len() {
                (row, waiter) = (0, waiter + 1);
            }
            if waiter == their_men.len() {
                (waiter, mover) = (0, mover + 1);
            }
        }
    }

    /// The number of cells that are positions.
    #[cfg(any(test, feature = "generate"))]
    pub(crate) fn positions(&self) -> u64 {
        let ours = self.mover.army;
        let theirs = self.waiter.army;
        let apart = |men: &Bitboard| {
            let men = men.rotated();
            self.waiter.men().iter().filter(|other| (men & **other).is_empty()).count()
        };
        let free = 32 - usize::from(ours.men + theirs.men);
        let kings = choose(free, ours.kings.into())
            * choose(free - usize::from(ours.kings), theirs.kings.into());
        (self.mover.men().iter().map(apart).sum::<usize>() * kings) as u64
    }
}

/// Marks the sets of Black kings that fit on the board and leave Black without a capture.
#[inline(always)]
fn mark_row(men: Bitboard, theirs: Bitboard, king_sets: &[Bitboard], quiet: &mut [bool]) {
    let taken = men | theirs;
    let take_offs = |back: Direction| ((!taken).step(back) & theirs).step(back).0;
    let down_left = take_offs(Direction::UpRight);
    let down_right = take_offs(Direction::UpLeft);
    let up_left = take_offs(Direction::DownRight);
    let up_right = take_offs(Direction::DownLeft);
    for (quiet, &Bitboard(kings)) in quiet.iter_mut().zip(king_sets) {
        // A jump is 7 or 9 bits long on every row, and one of our kings may block its landing.
        let down = (kings | men.0) & (down_left & !(kings >> 7) | down_right & !(kings >> 9));
        let up = kings & (up_right & !(kings << 7) | up_left & !(kings << 9));
        *quiet = down | up | kings & taken.0 == 0;
    }
}
