//! Counts the results of a solved slice.

use rayon::prelude::*;

use crate::{
    at_full_speed,
    file::{Census, PAGE_CELLS},
    index::Shape,
    retrograde::Planes,
    value::Cell,
};

impl Census {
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
}
