//! Whole slices of distances: solving them, and reading them back from their files.

mod block;
mod captures;
mod matrix;

use rayon::prelude::*;

use super::{
    pair::{Pair, overlap},
    table::{Known, Table},
};
use crate::{
    TableError,
    file::{PAGE_CELLS, TableFile},
    index::Shape,
    value::Cell,
};

/// The matrices of bytes that one side of a block takes while it is solved, its result included.
pub(super) const MATRICES_A_SIDE: usize = 4;

/// Fills the pair's blank tables in `known`.
pub(super) fn solve(pair: Pair, known: &mut Known) {
    for slice in pair.slices() {
        // The waves leave out the blocks whose men overlap.
        known.table_mut(slice).cells_mut().par_chunks_mut(1 << 21).for_each(|cells| {
            cells.fill(Cell::ILLEGAL);
        });
    }
    let cells = Shape::of(pair.0).block_cells();
    let mut solved = Vec::new();
    for wave in pair.waves() {
        solved.resize(solved.len().max(wave.len() * 2 * cells), Cell::BLANK);
        let blocks = solved.par_chunks_mut(2 * cells).zip(&wave);
        blocks.for_each_init(<[block::DistanceSide; 2]>::default, |sides, (out, &formations)| {
            block::solve(known, formations, sides, out.split_at_mut(cells).into());
        });
        for (turn, slice) in [pair.0, pair.0.passed()].into_iter().enumerate() {
            let table = known.table_mut(slice);
            for (both, sides) in solved.chunks(2 * cells).zip(&wave) {
                let block = table.shape.block(sides[turn], sides[1 - turn]);
                table.cells_mut()[block].copy_from_slice(&both[turn * cells..][..cells]);
            }
        }
    }
}

/// Fills a blank table from its file, and works out again the captures that the file leaves out.
pub(super) fn load(file: &TableFile, known: &Known, table: &mut Table) -> Result<(), TableError> {
    let shape = table.shape;
    let pages = table.cells_mut().par_chunks_mut(PAGE_CELLS).enumerate();
    pages.try_for_each(|(page, cells)| file.read_distances(page, cells))?;
    let blocks = table.cells_mut().par_chunks_mut(shape.block_cells()).enumerate();
    let scratch = || vec![Cell::BLANK; 2 * shape.block_cells()];
    blocks.for_each_init(scratch, |scratch, (block, cells)| {
        let (mover, waiter) = shape.formations(block);
        if overlap(mover, waiter) {
            return cells.fill(Cell::ILLEGAL);
        }
        let (forced, turned) = scratch.split_at_mut(cells.len());
        captures::fill_forced(known, mover, waiter, forced);
        matrix::transpose(forced, cells.len() / shape.columns(), turned);
        cells.iter_mut().zip(turned).for_each(|(cell, forced)| cell.0 |= forced.0);
    });
    Ok(())
}
