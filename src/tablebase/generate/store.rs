//! Keeps recent tables in memory, and reads the others back from their files.

use std::{collections::BTreeSet, io, sync::Arc};

use rayon::prelude::*;

use super::{
    captures::fill_forced,
    job::Job,
    matrix::transpose,
    table::{Known, Table},
};
use crate::tablebase::{
    TableError,
    file::{PAGE_CELLS, Source},
    index::{Shape, Slice, SliceMap},
    value::{Cell, Detail},
};

/// The tables of one detail, within a limit on memory.
pub(super) struct Store {
    source: Source,
    detail: Detail,
    limit: u64,
    /// The longest unused first.
    tables: Vec<Arc<Table>>,
}

impl Store {
    pub(super) fn new(source: Source, detail: Detail, limit: u64) -> Self {
        Self { source, detail, limit, tables: Vec::new() }
    }

    /// A limit with room for the largest of `jobs`, and some for tables that later jobs will want.
    pub(super) fn memory_for(jobs: Vec<Job>) -> u64 {
        let cells = |slice| Shape::of(slice).cells() as u64;
        let in_use = |job: Job| job.memory() + job.needs().into_iter().map(cells).sum::<u64>();
        let spare = jobs.iter().map(|job| job.cells()).sum::<u64>().min(256 << 20);
        let most = jobs.into_par_iter().map(in_use).max().unwrap_or(0);
        most + spare
    }

    /// Solves a job, and gives its tables together with all that they lead to.
    pub(super) fn solve(&mut self, job: Job) -> Result<Known, TableError> {
        let mut known = self.gather(job.needs())?;
        self.make_room(job.memory());
        job.solve(&mut known).map_err(|error| self.no_memory(job.0, &error))?;
        self.tables.extend(job.slices().filter_map(|slice| known.tables.get(slice).cloned()));
        Ok(known)
    }

    fn gather(&mut self, slices: BTreeSet<Slice>) -> Result<Known, TableError> {
        // Hold on to those in memory first, so that loading the others cannot push them out.
        let mut tables = SliceMap::default();
        self.tables.sort_by_key(|table| slices.contains(&table.shape.slice()));
        for table in self.tables.iter().filter(|table| slices.contains(&table.shape.slice())) {
            tables.insert(table.shape.slice(), table.clone());
        }
        for slice in slices {
            if tables.get(slice).is_none() {
                // Loading one table may have brought in another.
                let present = self.tables.iter().find(|table| table.shape.slice() == slice);
                let table = present.cloned().map_or_else(|| self.load(slice), Ok)?;
                tables.insert(slice, table);
            }
        }
        Ok(Known { detail: self.detail, tables })
    }

    /// Decodes a file, and works out again the captures that it leaves out.
    fn load(&mut self, slice: Slice) -> Result<Arc<Table>, TableError> {
        let file = self.source.open(slice, self.detail)?;
        let (known, shape) = (self.gather(slice.after_captures().collect())?, file.shape);
        self.make_room(shape.cells() as u64);
        let mut table = Table::blank(slice).map_err(|error| self.no_memory(slice, &error))?;
        let pages = table.cells_mut().par_chunks_mut(PAGE_CELLS).enumerate();
        pages.try_for_each(|(page, cells)| file.read_page(page, cells))?;
        let blocks = table.cells_mut().par_chunks_mut(shape.block_cells()).enumerate();
        let scratch = || vec![Cell::BLANK; 2 * shape.block_cells()];
        blocks.for_each_init(scratch, |scratch, (block, cells)| {
            let (forced, turned) = scratch.split_at_mut(cells.len());
            let (mover, waiter) = shape.formations(block);
            fill_forced(&known, mover, waiter, forced);
            transpose(forced, cells.len() / shape.columns(), turned);
            cells.iter_mut().zip(turned).for_each(|(cell, forced)| cell.0 |= forced.0);
        });
        let table = Arc::new(table);
        self.tables.push(table.clone());
        Ok(table)
    }

    /// Drops tables that are not in use until `bytes` more will fit.
    fn make_room(&mut self, bytes: u64) {
        let size = |table: &Arc<Table>| table.shape.cells() as u64;
        let mut total = bytes + self.tables.iter().map(size).sum::<u64>();
        self.tables.retain(|table| {
            let keep = total <= self.limit || Arc::strong_count(table) > 1;
            total -= if keep { 0 } else { size(table) };
            keep
        });
    }

    fn no_memory(&self, slice: Slice, error: &io::Error) -> TableError {
        let cause = format!("no memory for this table: {error}");
        TableError::new(&self.source.path(slice, self.detail), cause)
    }
}
