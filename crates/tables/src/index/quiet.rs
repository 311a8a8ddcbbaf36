//! Which cells are positions without a capture. Files hold only those.

use std::{array, ops::Range};

use super::{KingRows, LINE, Shape, kings::Line, sets_of};
use crate::{
    at_full_speed,
    bits::{WORD, low_bits, ones, pack},
};
use whilter_game::rules::{Bitboard, Direction};

/// The cells that are marked at a time.
pub(crate) const SPAN: usize = 2048;
/// A bit for each of them.
pub(crate) type Span = [u64; SPAN / WORD];

impl Shape {
    /// Marks those of `cells` that are positions without a capture. They start a span, and end in it.
    pub(crate) fn quiet(&self, cells: Range<usize>) -> Span {
        debug_assert!(cells.start.is_multiple_of(SPAN) && cells.len() <= SPAN);
        at_full_speed(
            #[inline(always)]
            || {
                // Lines are written whole, so there is room for one before and one after.
                let mut bytes = [0; (SPAN + 2 * LINE) / 8];
                let first = self.mark_quiet(cells.clone(), &mut bytes);
                let words = bytes[first / 8..][..SPAN / 8].as_chunks().0;
                let wanted = |nth| low_bits(cells.len().saturating_sub(nth * WORD));
                array::from_fn(|nth| u64::from_le_bytes(words[nth]) & wanted(nth))
            },
        )
    }

    /// Gives the bit of `out` that stands for the first cell.
    #[inline(always)]
    fn mark_quiet(&self, cells: Range<usize>, out: &mut [u8]) -> usize {
        let columns = self.columns();
        let rows = cells.start / columns..cells.end.div_ceil(columns);
        match self.slice().mover.kings {
            0 => {
                let mut flags = [false; SPAN];
                self.map_rows(rows, &mut flags, Row::is_quiet_without_king);
                out.iter_mut().zip(flags.as_chunks().0).for_each(|(out, &it)| *out = pack(it));
                0
            }
            1 => {
                self.map_rows(rows, out.as_chunks_mut().0, Row::quiet_squares);
                0
            }
            kings => {
                let mut listed = [Row::default(); SPAN / 496 + 2];
                self.map_rows(rows.clone(), &mut listed, |row| row);
                let origin = cells.start - cells.start % columns % LINE;
                for (row, start) in listed.iter().zip(rows.map(|row| row * columns)) {
                    for first in (start.max(origin)..cells.end.min(start + columns)).step_by(LINE) {
                        let line = row.quiet_sets(KingRows::of(kings), (first - start) / LINE);
                        out[(first - origin) / 8..][..LINE / 8]
                            .copy_from_slice(line.map(u64::to_le_bytes).as_flattened());
                    }
                }
                cells.start - origin
            }
        }
    }

    /// Writes something for each of the slice's `rows`, in runs that the compiler can vectorise.
    #[inline(always)]
    fn map_rows<T>(&self, rows: Range<usize>, out: &mut [T], map: impl Fn(Row) -> T) {
        let [our_men, their_men] = self.men();
        let (slow, fast) = match self.slice().waiter.kings {
            0 => (sets_of(0), their_men),
            kings => (their_men, sets_of(kings)),
        };
        let (mut run, mut first) = (rows.start / fast.len(), rows.start % fast.len());
        let mut rest = &mut out[..rows.len()];
        while !rest.is_empty() {
            let (men, fixed) = (our_men[run / slow.len()], slow[run % slow.len()]);
            let (part, after) = rest.split_at_mut(rest.len().min(fast.len() - first));
            for (out, &set) in part.iter_mut().zip(&fast[first..]) {
                let theirs = (fixed | set).rotated();
                *out = map(Row { men, theirs, clashes: fixed & set | men & theirs });
            }
            (rest, run, first) = (after, run + 1, 0);
        }
    }
}

/// Every piece but the mover's kings, from the mover's chair.
#[derive(Clone, Copy, Default)]
struct Row {
    men: Bitboard,
    theirs: Bitboard,
    /// Not empty if two pieces share a square.
    clashes: Bitboard,
}

impl Row {
    #[inline(always)]
    fn empty(self) -> Bitboard {
        !(self.men | self.theirs)
    }

    /// Where a jump from one of `squares` could land.
    #[inline(always)]
    fn landings(self, squares: Bitboard, way: Direction) -> Bitboard {
        (squares.step(way) & self.theirs).step(way) & self.empty()
    }

    /// The squares that kings must fill to keep the men from jumping.
    #[inline(always)]
    fn men_landings(self) -> Bitboard {
        self.landings(self.men, Direction::DownLeft) | self.landings(self.men, Direction::DownRight)
    }

    /// Where a king could jump from, to a square whose index is 7 or 9 more, or 7 or 9 less.
    #[inline(always)]
    fn take_offs(self) -> [u32; 4] {
        let against = |way| self.landings(self.empty(), way).0;
        let up = [against(Direction::DownLeft), against(Direction::DownRight)];
        [against(Direction::UpRight), against(Direction::UpLeft), up[0], up[1]]
    }

    #[inline(always)]
    fn is_quiet_without_king(self) -> bool {
        (self.clashes | self.men_landings()).is_empty()
    }

    /// The squares on which a lone king leaves the mover without a capture.
    #[inline(always)]
    fn quiet_squares(self) -> [u8; 4] {
        let ([a, b, c, d], landings) = (self.take_offs(), self.men_landings().0);
        let allowed = if landings == 0 { self.empty().0 } else { landings };
        let is_possible = self.clashes.0 | landings & landings.wrapping_sub(1) == 0;
        (if is_possible { allowed & !(a | b | c | d) } else { 0 }).to_le_bytes()
    }

    /// The `nth` line of the sets of kings that do.
    #[inline(always)]
    fn quiet_sets(self, sets: &KingRows, nth: usize) -> Line {
        if self.clashes.any() {
            return Line::default();
        }
        let mut line = sets.line_avoiding(!self.empty(), nth);
        for landing in self.men_landings() {
            let blocked = sets.line_holding(landing.index(), nth);
            (0..line.len()).for_each(|word| line[word] &= blocked[word]);
        }
        // Two ways share a loop, since the end of each loop is a branch that cannot be predicted.
        let [a, b, c, d] = self.take_offs().map(u64::from);
        for (take_offs, sign) in [(a | b << 32, 1), (c | d << 32, -1)] {
            for bit in ones(take_offs) {
                let to = (bit % 32).wrapping_add_signed(sign * (7 + bit as isize / 32 * 2));
                let (from, to) = (sets.line_holding(bit % 32, nth), sets.line_holding(to, nth));
                (0..line.len()).for_each(|word| line[word] &= !from[word] | to[word]);
            }
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{MAX_PIECES, index::Slice};
    use whilter_game::rules::testing::seeded;

    proptest! {
        #![proptest_config(seeded(600))]

        #[test]
        fn the_marks_are_the_positions_without_a_capture(
            pieces in 2..=MAX_PIECES,
            [slice, end] in any::<[prop::sample::Index; 2]>(),
        ) {
            let shape = Shape::of(*slice.get(&Vec::from_iter(Slice::with_pieces(pieces))));
            let last = end.index(shape.cells());
            let cells = last / SPAN * SPAN..last + 1;
            let is_quiet = |cell| shape.position(cell).is_some_and(|it| !it.has_capture());
            let marks = shape.quiet(cells.clone());
            for (nth, cell) in (cells.start..).take(SPAN).enumerate() {
                let is_marked = marks[nth / WORD] >> (nth % WORD) & 1 == 1;
                prop_assert_eq!(is_marked, cell < cells.end && is_quiet(cell));
            }
        }
    }
}
