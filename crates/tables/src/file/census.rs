//! The counts that head each file.

use rayon::prelude::*;

use super::PAGE_CELLS;
use crate::{at_full_speed, index::Shape, retrograde::Planes, value::Cell};

/// How the positions of a slice end for the side to move, those with a capture included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The plies of the longest win, or 0 if no win has a distance.
    pub longest_win: u64,
    /// The first cell that holds it.
    pub(crate) longest_win_cell: u64,
}

impl Census {
    pub(super) const BYTES: usize = 40;

    pub(crate) fn of_values(shape: &Shape, planes: Planes) -> Self {
        let [losses, unwon] = planes.map(|plane| {
            let count = |first: usize| {
                at_full_speed(
                    #[inline(always)]
                    || plane.from(first).count(PAGE_CELLS.min(shape.cells() - first)),
                )
            };
            (0..shape.cells()).into_par_iter().step_by(PAGE_CELLS).map(count).sum()
        });
        Self { wins: shape.positions() - unwon, draws: unwon - losses, losses, ..Self::default() }
    }

    pub(crate) fn of_distances(cells: &[Cell]) -> Self {
        let count = |(page, cells)| {
            at_full_speed(
                #[inline(always)]
                || Self::of_page(page * PAGE_CELLS, cells),
            )
        };
        cells.par_chunks(PAGE_CELLS).enumerate().map(count).reduce(Self::default, Self::plus)
    }

    #[inline(always)]
    fn of_page(first: usize, cells: &[Cell]) -> Self {
        let count = |limit: Cell| cells.iter().map(|cell| u16::from(cell.0 < limit.0)).sum::<u16>();
        let [losses, not_won, positions] =
            [count(Cell::DRAW), count(Cell::WIN), count(Cell::ILLEGAL)];
        // Wrapping puts the wins that have a distance first, the longest in the lead.
        let longest_first = |cell: &Cell| cell.0.wrapping_sub(Cell::WIN.0 + 1);
        let least = cells.iter().map(longest_first).fold(u8::MAX, u8::min);
        let longest = Cell(least.wrapping_add(Cell::WIN.0 + 1));
        let plies = longest.plies().filter(|_| longest > Cell::WIN);
        let place = plies.and_then(|_| cells.iter().position(|&cell| cell == longest));
        Self {
            wins: (positions - not_won).into(),
            draws: (not_won - losses).into(),
            losses: losses.into(),
            longest_win: plies.unwrap_or(0).into(),
            longest_win_cell: place.map_or(0, |place| (first + place) as u64),
        }
    }

    /// The counts of both, with the longer win; `self` keeps it in a tie.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            wins: self.wins.saturating_add(other.wins),
            draws: self.draws.saturating_add(other.draws),
            losses: self.losses.saturating_add(other.losses),
            ..if other.longest_win > self.longest_win { other } else { self }
        }
    }

    pub(super) fn to_bytes(self) -> [u8; Self::BYTES] {
        let fields = [self.wins, self.draws, self.losses, self.longest_win, self.longest_win_cell];
        bytemuck::cast(fields.map(u64::to_le))
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        let [wins, draws, losses, longest_win, longest_win_cell] =
            bytemuck::pod_read_unaligned::<[u64; 5]>(bytes).map(u64::from_le);
        Self { wins, draws, losses, longest_win, longest_win_cell }
    }
}
