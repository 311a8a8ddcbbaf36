//! How the cells of one slice are laid out.

use std::ops::Range;

use super::{
    Formation, Slice,
    sets::{choose, sets_of},
    slice::Army,
};
use whilter_game::rules::{Bitboard, Color, Position};

/// One side's part in a slice's layout.
#[derive(Clone, Copy, Debug)]
struct Axis {
    army: Army,
    first_men: usize,
    men_sets: usize,
    king_sets: usize,
}

impl Axis {
    #[inline(always)]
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

    #[inline(always)]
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

    /// The sets of men of the mover and of the waiter.
    #[inline(always)]
    pub(crate) fn men(&self) -> [&'static [Bitboard]; 2] {
        [self.mover.men(), self.waiter.men()]
    }

    /// The places of a block's men among those sets.
    #[inline(always)]
    pub(crate) fn men_places(&self, mover: Formation, waiter: Formation) -> [usize; 2] {
        [
            mover.men_number as usize - self.mover.first_men,
            waiter.men_number as usize - self.waiter.first_men,
        ]
    }

    /// The number of a block.
    #[inline(always)]
    pub(crate) fn block_number(&self, mover: Formation, waiter: Formation) -> usize {
        let [mover, waiter] = self.men_places(mover, waiter);
        mover * self.waiter.men_sets + waiter
    }

    /// The cells of a block.
    #[inline(always)]
    pub(crate) fn block(&self, mover: Formation, waiter: Formation) -> Range<usize> {
        let start = self.block_number(mover, waiter) * self.block_cells();
        start..start + self.block_cells()
    }

    /// The mover and the waiter whose men have these places.
    #[inline(always)]
    pub(crate) fn formations(&self, [mover, waiter]: [usize; 2]) -> [Formation; 2] {
        let side = |axis: &Axis, nth: usize| Formation::new(axis.men()[nth], axis.army.kings);
        [side(&self.mover, mover), side(&self.waiter, waiter)]
    }

    /// The position in a cell, with Black to move, unless two pieces share a square.
    pub(crate) fn position(&self, index: usize) -> Option<Position> {
        let (block, waiters) = (index / self.block_cells(), self.waiter.men_sets);
        let [mover, waiter] = self.formations([block / waiters, block % waiters]);
        let row = index % self.block_cells() / self.columns();
        let column = index % self.columns();
        let our_kings = sets_of(mover.kings)[column];
        let their_kings = sets_of(waiter.kings)[row].rotated();
        let ours = mover.men | our_kings;
        let theirs = waiter.men.rotated() | their_kings;
        let position = Position::from_roles(ours, theirs, our_kings | their_kings, Color::Black);
        (position.piece_count() == self.slice().pieces()).then_some(position)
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
