//! Pairs: a slice and its counterpart with the other side to move, which are solved together.

use std::{
    cmp::{Ordering, Reverse},
    collections::BTreeSet,
};

use super::{distances, table::Table, values};
use crate::{
    index::{Formation, Shape, Slice},
    value::Detail,
};

/// Two slices that lead to each other, or one that is its own counterpart. It is known by the
/// one whose mover is farther advanced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pair(pub(super) Slice);

/// Each pair comes after those that it needs. The derived slices among those are the dearest to
/// load, so the order keeps them nearest.
impl Ord for Pair {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |Self(slice): &Self| {
            let advance = (slice.mover.advance(), slice.waiter.advance());
            (slice.pieces(), slice.per_side(), Reverse(advance))
        };
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Pair {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Pair {
    pub(super) fn of(slice: Slice) -> Self {
        Self(std::cmp::max_by_key(slice, slice.passed(), |slice| slice.mover.advance()))
    }

    /// The pairs of up to `pieces` pieces, in order.
    pub(super) fn up_to(pieces: u32) -> Vec<Self> {
        Slice::up_to(pieces).map(Self::of).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub(super) fn is_symmetric(self) -> bool {
        self.0 == self.0.passed()
    }

    pub(super) fn slices(self) -> impl Iterator<Item = Slice> {
        [self.0, self.0.passed()].into_iter().take(if self.is_symmetric() { 1 } else { 2 })
    }

    /// The files that can be written once it is solved in this detail.
    pub(super) fn files(self, detail: Detail) -> impl Iterator<Item = (Slice, Detail)> {
        detail.and_less().iter().flat_map(move |&kind| self.slices().map(move |it| (it, kind)))
    }

    /// About the nanoseconds of one core that it takes.
    pub(super) fn work(self, detail: Detail) -> u64 {
        let cells: u64 = self.slices().map(|slice| Shape::of(slice).cells() as u64).sum();
        cells * if detail == Detail::Values { 8 } else { 30 }
    }

    /// The bytes that its own tables take while they are solved and saved.
    pub(super) fn memory(self, detail: Detail) -> u64 {
        let shape = Shape::of(self.0);
        let cells_at_once = shape.blocks().min(rayon::current_num_threads()) * shape.block_cells();
        let working = match detail {
            Detail::Values => 2 * values::MATRICES_A_SIDE * cells_at_once / 8,
            Detail::Distances => 2 * distances::MATRICES_A_SIDE * cells_at_once,
        };
        // A wave, the marks of the stored cells and the compressed pages take less than half as
        // much as the tables.
        working as u64 + self.slices().map(|slice| Table::bytes(slice, detail)).sum::<u64>() * 3 / 2
    }

    /// The slices of other pairs that its moves may lead to.
    pub(super) fn needs(self) -> BTreeSet<Slice> {
        self.slices().flat_map(|slice| slice.after_captures().chain(slice.after_steps())).collect()
    }

    /// Its blocks, grouped by how far all the men have come, the farthest first. Men never go
    /// back, so the blocks of one wave need only those of earlier waves.
    pub(super) fn waves(self) -> impl Iterator<Item = Vec<[Formation; 2]>> {
        let by_advance = |slice: Slice| {
            let mut groups = vec![Vec::new(); 6 * usize::from(slice.mover.men) + 1];
            for side in Shape::of(slice).movers() {
                groups[side.men.into_iter().map(|man| usize::from(man.row())).sum::<usize>()]
                    .push(side);
            }
            groups
        };
        let ours = by_advance(self.0);
        let theirs = by_advance(self.0.passed());
        (0..ours.len() + theirs.len()).rev().map(move |total| {
            let mut wave = Vec::new();
            for (advance, movers) in ours.iter().enumerate().take(total + 1) {
                for &mover in movers {
                    let waiters = theirs.get(total - advance).into_iter().flatten();
                    let waiters = waiters.filter(|w| !self.is_symmetric() || w.men <= mover.men);
                    let waiters = waiters.filter(|&&waiter| !overlap(mover, waiter));
                    wave.extend(waiters.map(|&waiter| [mover, waiter]));
                }
            }
            wave
        })
    }
}

/// Whether two men share a square, so that the block holds no position.
pub(super) fn overlap(mover: Formation, waiter: Formation) -> bool {
    (mover.men & waiter.men.rotated()).any()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;
    use crate::{MAX_PIECES, index::Place};
    use whilter_game::rules::testing::seeded;

    #[test]
    fn each_pair_comes_after_those_that_it_needs() {
        let mut done = HashSet::new();
        for pair in Pair::up_to(MAX_PIECES) {
            assert!(pair.needs().iter().all(|slice| done.contains(slice)), "{}", pair.0);
            assert!(!pair.0.is_derived() || !pair.0.after_steps().any(Slice::is_derived));
            done.extend(pair.slices());
        }
        assert_eq!(done.len(), Slice::up_to(MAX_PIECES).count());
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn every_move_leads_to_a_slice_that_the_pair_has(
            slice in prop::sample::select(Slice::up_to(MAX_PIECES).collect::<Vec<_>>()),
            cells in prop::collection::vec(any::<prop::sample::Index>(), 300),
        ) {
            let pair = Pair::of(slice);
            let shape = Shape::of(slice);
            let mut slices = pair.needs();
            slices.extend(pair.slices());
            for position in cells.iter().filter_map(|cell| shape.position(cell.index(shape.cells()))) {
                for next in position.legal_moves().into_iter().map(|mv| position.play(mv)) {
                    prop_assert!(next.ours().is_empty() || slices.contains(&Place::of(&next).slice()));
                }
            }
        }
    }
}
