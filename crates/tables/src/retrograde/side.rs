//! One side to move in a block, and all that can be known of it without the kings' steps.

use std::mem;

use super::{Blocks, Front, LOST, Planes, UNWON, captures::Captures};
use crate::{
    at_full_speed,
    bits::Bits,
    index::{Formation, KingRows, LINE, first_crowned, rank, sets_of},
};
use whilter_game::rules::{Bitboard, Color, Direction};

/// Working memory for one side to move. Its own matrices have a row for each set of its kings;
/// its results are transposed, as tables have them.
///
/// A matrix may take gigabytes, so each is let go as soon as it has served, and five are the most.
#[derive(Default)]
pub(crate) struct Side {
    mover: Formation,
    waiter: Formation,
    captures: Captures,
    pub(crate) fronts: [Front; 2],
}

impl Side {
    pub(crate) fn begin<B: Blocks>(
        &mut self,
        known: &B,
        [mover, waiter]: [Formation; 2],
    ) -> Result<(), B::Missing> {
        self.mover = mover;
        self.waiter = waiter;
        self.captures.begin(mover, waiter);
        let cells = self.cells();
        let Captures { reach: [lost, unwon], any, .. } = &mut self.captures;
        [any, lost, unwon].into_iter().try_for_each(|bits| known.renew(bits, cells))
    }

    fn height(&self) -> usize {
        sets_of(self.mover.kings).len()
    }

    fn width(&self) -> usize {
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
    ///
    /// After the last, `reach` holds the planes of the positions with a capture, in reverse order,
    /// and the other positions are open in both fronts.
    pub(crate) fn find_captures<B: Blocks>(
        &mut self,
        known: &B,
        part: usize,
    ) -> Result<(), B::Missing> {
        if part < self.captures.parts() {
            return self.captures.find(known, part);
        }
        let mut positions = mem::take(&mut self.fronts[UNWON].open);
        known.renew(&mut positions, self.cells())?;
        at_full_speed(
            #[inline(always)]
            || {
                self.mark_positions(&mut positions);
                let [lost, unwon] = self.captures.reach.each_mut().map(Bits::bytes_mut);
                let marks = self.captures.any.bytes_mut().iter_mut().zip(positions.bytes_mut());
                for ((any, position), (lost, unwon)) in marks.zip(lost.iter_mut().zip(unwon)) {
                    // A cell is lost unless a capture leaves the opponent without a win, and the reverse.
                    (*lost, *unwon) = (*position & *any & !*lost, *position & *any & !*unwon);
                    *position &= !*any;
                    *any = *position;
                }
            },
        );
        self.fronts[UNWON].open = positions;
        mem::swap(&mut self.fronts[LOST].open, &mut self.captures.any);
        Ok(())
    }

    /// Marks in a clear matrix the cells in which no two pieces share a square.
    #[inline(always)]
    fn mark_positions(&self, positions: &mut Bits) {
        let men = self.mover.men | self.waiter.men.rotated();
        let bytes = positions.bytes_mut();
        if self.waiter.kings == 0 {
            return mark_sets_avoiding(men, self.mover.kings, bytes);
        }
        let rows = sets_of(self.mover.kings).iter().zip((0..).step_by(self.width() / 8));
        for (&kings, start) in rows.filter(|(kings, _)| (**kings & men).is_empty()) {
            mark_sets_avoiding((kings | men).rotated(), self.waiter.kings, &mut bytes[start..]);
        }
    }

    /// Looks up the men's steps, and leaves open the cells that those do not decide. If it fails it
    /// can be tried again.
    pub(crate) fn find_exits<B: Blocks>(&mut self, known: &B) -> Result<(), B::Missing> {
        let Self { mover, waiter, .. } = *self;
        let empty = !(mover.men | waiter.men.rotated());
        for direction in [Direction::DownLeft, Direction::DownRight] {
            for to in mover.men.step(direction) & empty {
                let to = to.bit();
                let others = mover.men ^ to.step(direction.opposite());
                let crowned = to & Color::Black.king_row();
                let kings = mover.kings + u8::from(crowned.any());
                let moved = Formation::new(others | to ^ crowned, kings);
                let after = match crowned.any() {
                    true => known.crowned(waiter, moved),
                    false => known.planes(waiter, moved),
                };
                self.close(after?, crowned);
            }
        }
        // Until a step proves otherwise, an open cell is a draw.
        let (cells, width) = (self.cells(), self.width());
        self.captures.reach[1 - UNWON].edit().add(0..cells, self.fronts[UNWON].open.view());
        self.transpose_planes(known)?;
        for (plane, front) in self.fronts.iter_mut().enumerate() {
            front.begin(plane, mover.kings, width);
        }
        Ok(())
    }

    /// A cell is not lost if a step leaves the opponent without a win, and is won if one leaves
    /// the opponent lost.
    fn close(&mut self, after: Planes, crowned: Bitboard) {
        let (cells, width) = (self.cells(), self.width());
        at_full_speed(
            #[inline(always)]
            || {
                for (front, after) in self.fronts.iter_mut().zip([after[UNWON], after[LOST]]) {
                    let mut open = front.open.edit();
                    if crowned.is_empty() {
                        open.remove(0..cells, after);
                        continue;
                    }
                    let first = first_crowned(self.mover.kings + 1);
                    for (row, &kings) in sets_of(self.mover.kings).iter().enumerate() {
                        if (kings & crowned).is_empty() {
                            let after = after.from((rank(kings | crowned).number - first) * width);
                            open.remove(row * width..(row + 1) * width, after);
                        }
                    }
                }
            },
        );
    }

    fn transpose_planes<B: Blocks>(&mut self, known: &B) -> Result<(), B::Missing> {
        let (height, width) = (self.height(), self.width());
        for (front, plane) in self.fronts.iter_mut().zip(self.captures.reach.iter_mut().rev()) {
            known.renew(&mut front.values, height * width)?;
            at_full_speed(
                #[inline(always)]
                || front.values.edit().transpose(plane, height, width),
            );
            plane.release();
        }
        Ok(())
    }

    /// After the captures: gives the planes those values alone, for a file to add the rest.
    pub(crate) fn keep_captures<B: Blocks>(&mut self, known: &B) -> Result<(), B::Missing> {
        self.fronts.iter_mut().for_each(|front| front.open.release());
        self.transpose_planes(known)
    }

    /// After the captures: finds the other values one ply ahead, for a slice that has no pages.
    pub(crate) fn derive<B: Blocks>(&mut self, known: &B) -> Result<(), B::Missing> {
        let replies = known.planes(self.waiter, self.mover)?;
        self.find_exits(known)?;
        for (front, replies) in self.fronts.iter_mut().zip([replies[UNWON], replies[LOST]]) {
            front.sweep(replies, |_, _| {});
            front.end();
        }
        Ok(())
    }

    /// The cells of the table that are positions.
    pub(crate) fn positions(&self) -> Bits {
        let [mut own, mut turned] = [self.cells(); 2].map(Bits::new);
        at_full_speed(
            #[inline(always)]
            || {
                self.mark_positions(&mut own);
                turned.edit().transpose(&own, self.height(), self.width());
            },
        );
        turned
    }

    /// Hands over the results.
    pub(crate) fn take_planes(&mut self) -> [Bits; 2] {
        self.fronts.each_mut().map(|front| mem::take(&mut front.values))
    }
}

/// Writes the row that marks the sets of so many kings that have none of `taken`. It may write
/// zeros beyond the row.
#[inline(always)]
fn mark_sets_avoiding(taken: Bitboard, kings: u8, out: &mut [u8]) {
    match kings {
        0 => out[0] = 1,
        1 => out[..4].copy_from_slice(&(!taken).0.to_le_bytes()),
        _ => {
            let sets = KingRows::of(kings);
            for (nth, out) in
                (0..sets.sets.div_ceil(LINE)).zip(out.as_chunks_mut::<{ LINE / 8 }>().0)
            {
                let line = sets.line_avoiding(taken, nth);
                out.copy_from_slice(line.map(u64::to_le_bytes).as_flattened());
            }
        }
    }
}
