//! Pairs: a slice and its counterpart with the other side to move, which are solved together.

use std::{
    cmp::{Ordering, Reverse},
    collections::{BTreeMap, BTreeSet},
};

use super::{distances, room::LEAST_MAPPED, store::Store, table::Table, values};
use crate::{
    LARGE_PIECES,
    file::{Content, depths::DEPTH_PAGE_CELLS},
    index::{Shape, Slice},
    value::Detail,
};

/// Waves cross a patch of about so many tiles at a time. The captures from a larger one would lead to
/// more tiles than fit in memory, and a smaller one would leave threads idle.
const PATCH_TILES: usize = 1024;

/// The fewest pieces of the endings that get each kind of file. Tests lower them.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    /// Phrases for one slice of a pair and no pages for the other, in place of runs for both.
    pub(super) large: u32,
    pub(super) with_depths: u32,
}

impl Sizes {
    pub(super) const USUAL: Self = Self { large: LARGE_PIECES, with_depths: 6 };
}

/// Two slices that lead to each other, or one that is its own counterpart. It is known by the
/// one whose mover is farther advanced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pair(pub(super) Slice);

/// Each pair comes after those that it needs. One material is finished before the next is begun,
/// since the men's steps within it lead to tables that are still in memory.
impl Ord for Pair {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |Self(slice): &Self| {
            let [mover, waiter] = [slice.mover, slice.waiter];
            let advance = (mover.kings, waiter.kings, mover.band, waiter.band);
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

    /// Whether its blocks are too large to be solved again in play.
    pub(super) fn has_depths(self, sizes: Sizes) -> bool {
        self.0.pieces() >= sizes.with_depths && Shape::of(self.0).block_cells() >= DEPTH_PAGE_CELLS
    }

    /// The files that can be written once it is solved in this detail.
    pub(super) fn files(
        self,
        detail: Detail,
        sizes: Sizes,
    ) -> impl Iterator<Item = (Slice, Content)> {
        let more = match detail {
            Detail::Values => self.has_depths(sizes).then_some(Content::Depths),
            Detail::Distances => Some(Content::Distances),
        };
        let contents = [Content::Values].into_iter().chain(more);
        contents.flat_map(move |content| self.slices().map(move |slice| (slice, content)))
    }

    /// About the nanoseconds of one core that it takes.
    pub(super) fn work(self, detail: Detail) -> u64 {
        let shape = Shape::of(self.0);
        let [a_cell, a_block] = match detail {
            Detail::Values if shape.block_cells() == 1 => [120, 0],
            Detail::Values => [5, 1500],
            Detail::Distances => [30, 0],
        };
        (self.slices().count() * (shape.cells() * a_cell + shape.blocks() * a_block)) as u64
    }

    pub(super) fn table_bytes(self, detail: Detail) -> u64 {
        Table::bytes(self.slices().count() * Shape::of(self.0).cells(), detail)
    }

    pub(super) fn total_bytes(pairs: &[Self], detail: Detail) -> u64 {
        pairs.iter().map(|pair| pair.table_bytes(detail)).sum()
    }

    /// The bytes that a thread takes to solve one block.
    pub(super) fn working(self, detail: Detail) -> u64 {
        let shape = Shape::of(self.0);
        let has_two_sides = !self.is_symmetric() || shape.blocks() > 1;
        match detail {
            Detail::Values => {
                (values::MATRICES[usize::from(has_two_sides)] * shape.block_cells() / 8) as u64
            }
            Detail::Distances => (distances::MATRICES * shape.block_cells()) as u64,
        }
    }

    /// The bytes that it takes on one thread, while its last block is solved.
    pub(super) fn memory(self, detail: Detail) -> u64 {
        let tables = self.table_bytes(detail);
        tables - tables / Shape::of(self.0).blocks() as u64 + self.working(detail)
    }

    /// Those of them that cannot go to the disk.
    pub(super) fn least_memory(self, detail: Detail) -> u64 {
        let is_mapped = Shape::of(self.0).block_cells() / 8 >= LEAST_MAPPED;
        if detail == Detail::Values && is_mapped { 0 } else { self.memory(detail) }
    }

    /// How many threads can work on it, and leave half of `memory` to the tables.
    pub(super) fn threads_within(self, memory: u64, detail: Detail) -> usize {
        let most = rayon::current_num_threads() as u64;
        (memory / 2 / self.working(detail).max(1)).clamp(1, most) as usize
    }

    /// Whether `other` may have to be solved first.
    pub(super) fn may_need(self, other: Self) -> bool {
        other < self && self.0.may_reach(other.0)
    }

    /// The rows and columns of its first slice's tiles. Men never go back, so the tiles of one wave
    /// need only those of earlier waves.
    pub(super) fn waves(self, store: &Store) -> Vec<Vec<[usize; 2]>> {
        let [ours, theirs] = [self.0, self.0.passed()].map(|slice| store.table(slice).steps_left());
        let side = PATCH_TILES.isqrt().max(PATCH_TILES / ours.len().min(theirs.len()));
        let mut waves = BTreeMap::<_, Vec<_>>::new();
        for (down, own) in ours.iter().enumerate() {
            let others = if self.is_symmetric() { &theirs[..=down] } else { &theirs };
            for (across, other) in others.iter().enumerate() {
                let patch = Reverse([down / side, across / side]);
                waves.entry((patch, own + other)).or_default().push([down, across]);
            }
        }
        waves.into_values().collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{MAX_PIECES, index::Place};
    use whilter_game::rules::testing::seeded;

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn every_move_leads_to_the_same_pair_or_to_one_that_it_waits_for(
            pieces in 2..=MAX_PIECES,
            slice: prop::sample::Index,
            cells in prop::collection::vec(any::<prop::sample::Index>(), 300),
        ) {
            let slice = *slice.get(&Vec::from_iter(Slice::with_pieces(pieces)));
            let (pair, shape) = (Pair::of(slice), Shape::of(slice));
            for position in cells.iter().filter_map(|cell| shape.position(cell.index(shape.cells()))) {
                for next in position.legal_moves().into_iter().map(|mv| position.play(mv)) {
                    let Some(next) = Place::within(&next, pieces).map(|it| it.slice()) else { continue };
                    prop_assert!(next == slice.passed() || pair.may_need(Pair::of(next)));
                    prop_assert!(next == slice.passed() || position.has_capture() || slice.may_step_into(next));
                    prop_assert!(!position.has_capture() || slice.may_capture_into(next));
                    // A probe of a derived slice goes deeper only where a man is crowned.
                    prop_assert!(!slice.is_derived() || !next.is_derived() || position.has_capture() || next.men() < slice.men());
                }
            }
        }
    }
}
