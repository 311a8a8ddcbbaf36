//! Counts the results of a solved slice.

use std::ops::Range;

use rayon::prelude::*;

use crate::{
    at_full_speed,
    bits::Bits,
    file::{Census, pages_of},
    index::Shape,
    value::Cell,
};

impl Census {
    /// Of the values that `planes` gives for the cells of each page.
    pub(crate) fn of_values(
        shape: &Shape,
        planes: impl Fn(Range<usize>) -> [Bits; 2] + Sync,
    ) -> Self {
        let count = |cells: Range<usize>| {
            let [lost, unwon] = planes(cells.clone());
            at_full_speed(
                #[inline(always)]
                || [lost.view().count(cells.len()), unwon.view().count(cells.len())],
            )
        };
        let [losses, unwon] =
            pages_of(shape).map(count).reduce(|| [0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
        Self { wins: shape.positions() - unwon, draws: unwon - losses, losses, ..Self::default() }
    }

    /// Of the distances that `cells` gives for each page.
    pub(crate) fn of_distances(
        shape: &Shape,
        cells: impl Fn(Range<usize>) -> Vec<Cell> + Sync,
    ) -> Self {
        let count = |page: Range<usize>| {
            let (first, cells) = (page.start, cells(page));
            at_full_speed(
                #[inline(always)]
                || Self::of_page(first, &cells),
            )
        };
        pages_of(shape).map(count).reduce(Self::default, Self::plus)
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
