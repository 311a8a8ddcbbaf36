//! Tiles of distances: solving them, and reading them back from their files.

mod block;
mod captures;
mod matrix;

use std::array;

use super::{
    known::{Failure, Known},
    table::{Table, Tile, cells_of_mut},
};
use crate::{
    bits::{Bits, pack},
    file::{PAGE_CELLS, TableFile},
    index::{Formation, SPAN, sets_of},
    value::Cell,
};

/// The matrices of bytes that a block takes while it is solved, its results included.
pub(super) const MATRICES: usize = 10;

/// Solves blocks with each of their sides to move, into the drafts of `known`.
pub(super) fn solve(
    known: &mut Known,
    blocks: impl Iterator<Item = [Formation; 2]>,
) -> Result<(), Failure> {
    let (mut sides, mut solved) = (Default::default(), Vec::new());
    for [first, second] in blocks {
        let cells = sets_of(first.kings).len() * sets_of(second.kings).len();
        solved.resize(2 * cells, Cell::BLANK);
        block::solve(known, [first, second], &mut sides, solved.split_at_mut(cells).into())?;
        for (block, solved) in
            [[first, second], [second, first]].into_iter().zip(solved.chunks(cells))
        {
            let (tile, start) = known.draft(block);
            cells_of_mut(tile)[start..][..cells].copy_from_slice(solved);
        }
    }
    Ok(())
}

/// Reads a tile from its file, and works out again the captures that the file leaves out.
pub(super) fn load(
    known: &Known,
    file: &TableFile,
    table: &Table,
    nth: usize,
) -> Result<Tile, Failure> {
    let (mut tile, shape) = (known.blank(table, nth)?, &table.shape);
    let cells = cells_of_mut(&mut tile);
    let mut forced = vec![Cell::BLANK; shape.block_cells()];
    for (places, [mover, waiter]) in table.blocks(nth) {
        captures::fill_forced(known, mover, waiter, &mut forced)?;
        let block = &mut cells[table.locate(places).1..][..forced.len()];
        matrix::transpose(&forced, forced.len() / shape.columns(), block);
    }
    let mut read = (usize::MAX, Vec::new());
    for (row, start) in table.rows(nth) {
        for page in row.start / PAGE_CELLS..row.end.div_ceil(PAGE_CELLS) {
            if read.0 != page {
                read = (page, file.read_distances(page)?);
            }
            let first = row.start.max(page * PAGE_CELLS);
            let cells = &mut cells[start + first - row.start..start + row.len()];
            cells
                .iter_mut()
                .zip(&read.1[first % PAGE_CELLS..])
                .for_each(|(cell, it)| cell.0 |= it.0);
        }
    }
    Ok(tile)
}

/// The values of some distances, as planes that are whole spans long.
pub(super) fn planes_of(cells: &[Cell]) -> [Bits; 2] {
    [Cell::DRAW, Cell::WIN].map(|limit| {
        let mut plane = Bits::new(cells.len().next_multiple_of(SPAN));
        let (whole, rest) = cells.as_chunks::<8>();
        let last = array::from_fn(|nth| rest.get(nth).copied().unwrap_or(Cell::ILLEGAL));
        for (byte, eight) in plane.bytes_mut().iter_mut().zip(whole.iter().chain([&last])) {
            *byte = pack(eight.map(|cell| cell < limit));
        }
        plane
    })
}
