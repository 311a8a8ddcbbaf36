//! One side to move in a block, and all that can be known of it without the kings' steps.

use std::mem;

use super::{Blocks, Front, LOST, Planes, UNWON, captures::Captures};
use crate::{
    at_full_speed,
    bits::{BitSlice, Bits, WORD},
    index::{Formation, KingRows, rank, sets_of},
};
use whilter_game::rules::{Bitboard, Color, Direction};

/// Working memory for one side to move. Its own matrices have a row for each set of its kings;
/// its results are transposed, as tables have them.
#[derive(Default)]
pub(crate) struct Side {
    mover: Formation,
    waiter: Formation,
    /// The values of the positions with a capture.
    forced: [Bits; 2],
    /// The positions without one.
    quiet: Bits,
    /// The same, transposed.
    stored: Bits,
    captures: Captures,
    pub(crate) fronts: [Front; 2],
}

impl Side {
    pub(crate) fn begin(&mut self, mover: Formation, waiter: Formation) {
        self.mover = mover;
        self.waiter = waiter;
        self.captures.begin(mover, waiter, self.cells());
    }

    pub(crate) fn height(&self) -> usize {
        sets_of(self.mover.kings).len()
    }

    pub(crate) fn width(&self) -> usize {
        sets_of(self.waiter.kings).len()
    }

    pub(crate) fn cells(&self) -> usize {
        self.height() * self.width()
    }

    /// The parts in which [`Self::find_captures`] does its work.
    pub(crate) fn capture_parts(&self) -> usize {
        self.captures.parts() + 1
    }

    /// Does the next part of the work on the captures. A part that fails can be tried again.
    pub(crate) fn find_captures<B: Blocks>(
        &mut self,
        known: &B,
        part: usize,
    ) -> Result<(), B::Missing> {
        if part < self.captures.parts() {
            return self.captures.find(known, part);
        }
        at_full_speed(
            #[inline(always)]
            || {
                let cells = 0..self.cells();
                self.mark_positions();
                let any = &mut self.captures.any;
                any.combine(cells.clone(), self.quiet.view(), |any, position| any & position);
                self.quiet.combine(cells.clone(), any.view(), |position, any| position & !any);
                // A cell is lost unless a capture leaves the opponent without a win, and the reverse.
                for (forced, reach) in
                    self.forced.iter_mut().zip(self.captures.reach.iter_mut().rev())
                {
                    mem::swap(forced, reach);
                    forced.combine(cells.clone(), any.view(), |reach, any| any & !reach);
                }
            },
        );
        Ok(())
    }

    /// Marks in `quiet` the cells in which no two pieces share a square.
    #[inline(always)]
    fn mark_positions(&mut self) {
        self.quiet.reset(self.cells());
        let mut mark_row = |start: usize, sets: &KingRows, taken: Bitboard| {
            for (nth, &all) in sets.all().iter().enumerate() {
                let clashes = taken.into_iter().map(|square| sets.holding(square.bit())[nth]);
                self.quiet.set_word(start + nth * WORD, clashes.fold(all, |free, set| free & !set));
            }
        };
        let men = self.mover.men | self.waiter.men.rotated();
        if self.waiter.kings == 0 {
            return mark_row(0, KingRows::of(self.mover.kings), men);
        }
        let sets = KingRows::of(self.waiter.kings);
        for (row, &kings) in sets_of(self.mover.kings).iter().enumerate() {
            if (kings & men).is_empty() {
                mark_row(row * sets.sets, sets, (kings | men).rotated());
            }
        }
    }

    /// Looks up the men's steps, and opens the fronts with the cells that those leave undecided.
    pub(crate) fn find_exits<B: Blocks>(&mut self, known: &B) -> Result<(), B::Missing> {
        let Self { mover, waiter, .. } = *self;
        let mut open = self.fronts.each_mut().map(|front| front.take_memory(&self.quiet));
        let empty = !(mover.men | waiter.men.rotated());
        for direction in [Direction::DownLeft, Direction::DownRight] {
            for to in mover.men.step(direction) & empty {
                let to = to.bit();
                let others = mover.men ^ to.step(direction.opposite());
                let crowned = to & Color::Black.king_row();
                let kings = mover.kings + u8::from(crowned.any());
                let after = known.planes(waiter, Formation::new(others | to ^ crowned, kings))?;
                self.close(&mut open, after, crowned);
            }
        }
        let height = self.height();
        let width = self.width();
        let [not_held, not_won] = open;
        // Until a step proves otherwise, an open cell is a draw.
        self.forced[UNWON].combine(0..height * width, not_won.view(), |a, b| a | b);
        for (plane, open) in [(LOST, not_held), (UNWON, not_won)] {
            self.fronts[plane].open(plane, mover.kings, width, open, &self.forced[plane]);
        }
        Ok(())
    }

    /// A cell is not lost if a step leaves the opponent without a win, and is won if one leaves
    /// the opponent lost.
    fn close(&self, open: &mut [Bits; 2], after: Planes, crowned: Bitboard) {
        let width = self.width();
        at_full_speed(
            #[inline(always)]
            || {
                for (open, after) in open.iter_mut().zip([after[UNWON], after[LOST]]) {
                    if crowned.is_empty() {
                        open.combine(0..self.cells(), after, |a, b| a & !b);
                        continue;
                    }
                    for (row, &kings) in sets_of(self.mover.kings).iter().enumerate() {
                        if (kings & crowned).is_empty() {
                            let after = after.from(rank(kings | crowned).number * width);
                            open.combine(row * width..(row + 1) * width, after, |a, b| a & !b);
                        }
                    }
                }
            },
        );
    }

    /// After the captures: finds the other values in a file's cells, or else one ply ahead.
    pub(crate) fn complete<B: Blocks>(
        &mut self,
        known: &B,
        from_file: Option<Planes>,
    ) -> Result<(), B::Missing> {
        let Some(from_file) = from_file else {
            let replies = known.planes(self.waiter, self.mover)?;
            self.find_exits(known)?;
            for (front, replies) in self.fronts.iter_mut().zip([replies[UNWON], replies[LOST]]) {
                front.scan_all(replies);
                front.apply(|_| {});
            }
            return Ok(());
        };
        let height = self.height();
        let width = self.width();
        self.mark_stored();
        for ((front, forced), from_file) in self.fronts.iter_mut().zip(&self.forced).zip(from_file)
        {
            at_full_speed(
                #[inline(always)]
                || {
                    front.values.transpose(forced, height, width);
                    self.quiet.clone_from_bits(&self.stored);
                    self.quiet.combine(0..height * width, from_file, |a, b| a & b);
                    front.values.combine(0..height * width, self.quiet.view(), |a, b| a | b);
                },
            );
        }
        Ok(())
    }

    /// The cells that a file holds, which are the positions without a capture.
    pub(crate) fn mark_stored(&mut self) -> BitSlice<'_> {
        let height = self.height();
        let width = self.width();
        at_full_speed(
            #[inline(always)]
            || self.stored.transpose(&self.quiet, height, width),
        );
        self.stored.view()
    }

    /// After the captures: the cells of the table that are positions.
    pub(crate) fn positions(&mut self) -> Bits {
        let height = self.height();
        let width = self.width();
        let mut positions = Bits::default();
        at_full_speed(
            #[inline(always)]
            || {
                self.captures.any.combine(0..height * width, self.quiet.view(), |a, b| a | b);
                positions.transpose(&self.captures.any, height, width);
            },
        );
        positions
    }

    #[cfg(feature = "generate")]
    pub(crate) fn planes(&self) -> Planes<'_> {
        self.fronts.each_ref().map(|front| front.values.view())
    }
}
