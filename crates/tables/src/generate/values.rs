//! Whole slices of wins, draws and losses: solving them, and reading them back from their files.

use std::{io, sync::Mutex};

use memmap2::MmapMut;
use rayon::prelude::*;

use super::{
    pair::{Pair, overlap},
    table::{Known, Table, plane_bytes, zeroed},
};
use crate::{
    TableError,
    bits::{BitSlice, PADDING},
    file::{PAGE_CELLS, TableFile},
    index::{Formation, Shape, Slice},
    lock,
    retrograde::{LOST, Side, UNWON},
};

/// The matrices of bits that one side of a block takes while it is solved, its results included.
pub(super) const MATRICES_A_SIDE: usize = 14;
/// The bytes of results that are gathered before they are copied to their tables.
const BATCH_BYTES: usize = 32 << 20;

/// Working memory that outlives a task, since mapping it anew would cost more than using it.
#[derive(Default)]
struct Spare(Mutex<Vec<[Side; 2]>>);

impl Spare {
    fn with<R>(&self, work: impl FnOnce(&mut [Side; 2]) -> R) -> R {
        let mut sides = lock(&self.0).pop().unwrap_or_default();
        let result = work(&mut sides);
        lock(&self.0).push(sides);
        result
    }
}

/// Fills the pair's blank tables in `known`. Gives the cells that each slice's file holds.
pub(super) fn solve(pair: Pair, known: &mut Known) -> io::Result<Vec<MmapMut>> {
    let shapes = [pair.0, pair.0.passed()].map(Shape::of);
    let marks = |slice| zeroed(plane_bytes(&Shape::of(slice)));
    let mut stored = pair.slices().map(marks).collect::<io::Result<Vec<_>>>()?;
    let cells = shapes[0].block_cells();
    // A block's results are two planes and the stored cells, for each side.
    let matrix = cells.div_ceil(8);
    let batch_blocks = (BATCH_BYTES / (6 * matrix)).max(rayon::current_num_threads());
    let task_blocks = (PAGE_CELLS / cells).clamp(1, 256);
    let mut results = Vec::new();
    let spare = Spare::default();
    for wave in pair.waves() {
        for batch in wave.chunks(batch_blocks) {
            results.resize(results.len().max(batch.len() * 6 * matrix + PADDING), 0);
            let tasks = results.par_chunks_mut(task_blocks * 6 * matrix);
            tasks.zip(batch.par_chunks(task_blocks)).for_each(|(results, blocks)| {
                spare.with(|sides| {
                    for (out, &block) in results.chunks_mut(6 * matrix).zip(blocks) {
                        solve_block(known, block, sides, out);
                    }
                });
            });
            for (turn, shape) in shapes.iter().enumerate() {
                let [lost, unwon] = known.table_mut(shape.slice()).planes_mut();
                let mut planes = vec![lost, unwon];
                if !shape.slice().is_derived() {
                    planes.push(&mut stored[if pair.is_symmetric() { 0 } else { turn }]);
                }
                for (nth, sides) in batch.iter().enumerate() {
                    let start = shape.block(sides[turn], sides[1 - turn]).start;
                    for (plane, to) in planes.iter_mut().enumerate() {
                        let from = &results[(6 * nth + 3 * turn + plane) * matrix..];
                        BitSlice::new(from).paste(cells, to, start);
                    }
                }
            }
        }
    }
    Ok(stored)
}

/// Sets a side to a block, and works out its captures.
fn begin(side: &mut Side, known: &Known, [mover, waiter]: [Formation; 2]) {
    side.begin(mover, waiter);
    for part in 0..side.capture_parts() {
        let Ok(()) = side.find_captures(known, part);
    }
}

/// Solves the block of two formations, with each of them to move.
fn solve_block(
    known: &Known,
    [first, second]: [Formation; 2],
    sides: &mut [Side; 2],
    out: &mut [u8],
) {
    let blocks = [[first, second], [second, first]];
    for (side, block) in sides.iter_mut().zip(blocks) {
        begin(side, known, block);
        let Ok(()) = side.find_exits(known);
    }
    let [us, them] = sides;
    // Whether one side wins does not depend on whether the other does.
    for (ours, theirs) in [(UNWON, LOST), (LOST, UNWON)] {
        let mut mover = &mut us.fronts[ours];
        let mut waiter = &mut them.fronts[theirs];
        for ply in 0.. {
            mover.scan_changes(waiter);
            if !mover.apply(|_| {}) && ply > 0 {
                break;
            }
            (mover, waiter) = (waiter, mover);
        }
    }
    out.fill(0);
    let matrix = out.len() / 6;
    for ((side, out), [mover, waiter]) in
        sides.iter_mut().zip(out.chunks_mut(3 * matrix)).zip(blocks)
    {
        let cells = side.cells();
        for (plane, out) in side.planes().into_iter().zip(out.chunks_mut(matrix)) {
            plane.paste(cells, out, 0);
        }
        if !Slice::holding(mover, waiter).is_derived() {
            side.mark_stored().paste(cells, &mut out[2 * matrix..], 0);
        }
    }
}

/// Fills a blank table from its file and from `known`, which has what the file leaves out.
pub(super) fn load(file: &TableFile, known: &Known, table: &mut Table) -> Result<(), TableError> {
    let shape = table.shape;
    let cells = shape.block_cells();
    // A task starts on a byte, and decodes few pages that its neighbours also need.
    let task_blocks = (32 * PAGE_CELLS).div_ceil(cells);
    let task_bytes = task_blocks * cells / 8;
    let spare = Spare::default();
    let [lost, unwon] = table.planes_mut().map(|plane| &mut plane[..shape.cells().div_ceil(8)]);
    let tasks = lost.par_chunks_mut(task_bytes).zip(unwon.par_chunks_mut(task_bytes));
    tasks.enumerate().try_for_each(|(task, (lost, unwon))| {
        let blocks = task * task_blocks..shape.blocks().min((task + 1) * task_blocks);
        let decoded = file.read_values(blocks.start * cells..blocks.end * cells)?;
        spare.with(|[side, _]| {
            for (nth, (mover, waiter)) in blocks.map(|block| shape.formations(block)).enumerate() {
                if overlap(mover, waiter) {
                    continue;
                }
                begin(side, known, [mover, waiter]);
                let from_file = decoded.as_ref().map(|d| d.planes().map(|p| p.from(nth * cells)));
                let Ok(()) = side.complete(known, from_file);
                side.planes()[0].paste(cells, lost, nth * cells);
                side.planes()[1].paste(cells, unwon, nth * cells);
            }
        });
        Ok(())
    })
}
