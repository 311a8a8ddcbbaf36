//! Jobs: a slice and its counterpart with the other side to move, which are solved together.

use std::{cmp::Reverse, collections::BTreeSet, io, sync::Arc};

use rayon::prelude::*;

use super::{
    block::{Side, solve_block},
    table::{Known, Table},
};
use crate::tablebase::{
    index::{Formation, Shape, Slice},
    value::Cell,
};

/// Two slices that lead to each other, or one that is its own counterpart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Job(pub(super) Slice);

impl Job {
    pub(super) fn of(slice: Slice) -> Self {
        let strength = |slice: &Slice| (slice.mover.size(), slice.mover);
        Self(std::cmp::max_by_key(slice, slice.passed(), strength))
    }

    /// The jobs of up to `pieces` pieces. Each comes after those that it needs, and near to them.
    pub(super) fn up_to(pieces: u32) -> Vec<Self> {
        let mut jobs: Vec<_> = Slice::up_to(pieces).map(Self).collect();
        jobs.retain(|&job| Self::of(job.0) == job);
        jobs.sort_by_key(|&Self(slice @ Slice { mover, waiter })| {
            let material = (slice.pieces(), mover.size(), mover.men, waiter.men);
            (material, Reverse((mover.band, waiter.band)))
        });
        jobs
    }

    fn is_symmetric(self) -> bool {
        self.0 == self.0.passed()
    }

    pub(super) fn slices(self) -> impl Iterator<Item = Slice> {
        [self.0, self.0.passed()].into_iter().take(if self.is_symmetric() { 1 } else { 2 })
    }

    pub(super) fn cells(self) -> u64 {
        self.slices().map(|slice| Shape::of(slice).cells() as u64).sum()
    }

    /// The bytes that its own tables take while they are solved and saved.
    pub(super) fn memory(self) -> u64 {
        let shape = Shape::of(self.0);
        let blocks_at_once =
            (shape.cells() / shape.block_cells()).min(rayon::current_num_threads());
        // Three matrices for each side and a result; a whole wave, or the compressed pages, take
        // less than half as much as the tables.
        (8 * shape.block_cells() * blocks_at_once) as u64 + self.cells() * 3 / 2
    }

    /// The slices of other jobs that its moves may lead to.
    pub(super) fn needs(self) -> BTreeSet<Slice> {
        self.slices().flat_map(|slice| slice.after_captures().chain(slice.after_steps())).collect()
    }

    /// Adds its own tables to `known`, which holds all that it [needs](Self::needs).
    pub(super) fn solve(self, known: &mut Known) -> io::Result<()> {
        for slice in self.slices() {
            known.tables.insert(slice, Arc::new(Table::blank(slice)?));
        }
        let block_cells = Shape::of(self.0).block_cells();
        let mut solved = Vec::new();
        for wave in self.waves() {
            solved.resize(solved.len().max(wave.len() * 2 * block_cells), Cell::BLANK);
            let blocks = solved.par_chunks_mut(2 * block_cells).zip(&wave);
            blocks.for_each_init(<[Side; 2]>::default, |sides, (out, &formations)| {
                if (formations[0].men & formations[1].men.rotated()).any() {
                    return out.fill(Cell::ILLEGAL);
                }
                solve_block(known, formations, sides, out.split_at_mut(block_cells).into());
            });
            for (slice, turn) in [(self.0, 0), (self.0.passed(), 1)] {
                let table = known.tables.get_mut(slice).and_then(Arc::get_mut);
                let table = table.expect("nobody else has the new table yet");
                for (both, sides) in solved.chunks(2 * block_cells).zip(&wave) {
                    let block = table.shape.block(sides[turn], sides[1 - turn]);
                    table.cells_mut()[block]
                        .copy_from_slice(&both[turn * block_cells..][..block_cells]);
                }
            }
        }
        Ok(())
    }

    /// Its blocks, grouped by how far all the men have come, the farthest first. Men never go
    /// back, so the blocks of one wave need only those of earlier waves.
    fn waves(self) -> impl Iterator<Item = Vec<[Formation; 2]>> {
        let by_advance = |slice: Slice| {
            let mut groups = vec![Vec::new(); 6 * usize::from(slice.mover.men) + 1];
            for side in Shape::of(slice).movers() {
                groups[side.men.into_iter().map(|man| usize::from(man.row())).sum::<usize>()]
                    .push(side);
            }
            groups
        };
        let (ours, theirs) = (by_advance(self.0), by_advance(self.0.passed()));
        (0..ours.len() + theirs.len()).rev().map(move |total| {
            let mut wave = Vec::new();
            for (advance, movers) in ours.iter().enumerate().take(total + 1) {
                for &mover in movers {
                    let waiters = theirs.get(total - advance).into_iter().flatten();
                    let waiters = waiters.filter(|w| !self.is_symmetric() || w.men <= mover.men);
                    wave.extend(waiters.map(|&waiter| [mover, waiter]));
                }
            }
            wave
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;
    use crate::{
        rules::testing::seeded,
        tablebase::{MAX_PIECES, index::Place},
    };

    #[test]
    fn each_job_comes_after_those_that_it_needs() {
        let mut done = HashSet::new();
        for job in Job::up_to(7) {
            assert!(job.needs().is_subset(&done.iter().copied().collect()), "{}", job.0);
            done.extend(job.slices());
        }
        assert_eq!(done.len(), Slice::up_to(7).count());
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn every_move_leads_to_a_slice_that_the_job_has(
            slice in prop::sample::select(Slice::up_to(MAX_PIECES).collect::<Vec<_>>()),
            cells in prop::collection::vec(any::<prop::sample::Index>(), 300),
        ) {
            let (job, shape) = (Job::of(slice), Shape::of(slice));
            let mut slices = job.needs();
            slices.extend(job.slices());
            for position in cells.iter().filter_map(|cell| shape.position(cell.index(shape.cells()))) {
                for next in position.legal_moves().into_iter().map(|mv| position.play(mv)) {
                    prop_assert!(next.ours().is_empty() || slices.contains(&Place::of(&next).slice()));
                }
            }
        }
    }
}
