//! Keeps the tables in memory that will be needed soonest, and reads the others from their files.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap},
    io,
    sync::Arc,
};

use memmap2::MmapMut;
use rayon::prelude::*;

use super::{
    distances,
    pair::Pair,
    table::{Known, Table},
    values,
};
use crate::{
    TableError,
    bits::BitSlice,
    file::{Encoded, Source},
    index::{Slice, SliceMap},
    value::Detail,
};

/// The tables of one detail, within a limit on memory.
pub(super) struct Store {
    source: Source,
    detail: Detail,
    limit: u64,
    tables: HashMap<Slice, Arc<Table>>,
    /// The pairs still to be solved that need each slice, in their order.
    wanted_by: HashMap<Slice, BTreeSet<Pair>>,
}

/// A pair's tables, together with all that they lead to.
pub(super) struct Solved {
    pub(super) known: Known,
    /// For each slice of values, the cells that its file holds.
    stored: Vec<(Slice, MmapMut)>,
}

impl Solved {
    pub(super) fn stored(&self, slice: Slice) -> Option<BitSlice<'_>> {
        let marks = self.stored.iter().find(|(of, _)| *of == slice && !slice.is_derived());
        marks.map(|(_, marks)| BitSlice::new(marks))
    }

    pub(super) fn encode(&self, slice: Slice, detail: Detail) -> io::Result<Encoded> {
        let table = self.known.table(slice);
        let shape = &table.shape;
        match (self.known.detail, detail) {
            (Detail::Values, _) => Ok(Encoded::values(shape, table.planes(), self.stored(slice))),
            (_, Detail::Values) => Ok(Encoded::values_of_distances(shape, table.cells())),
            (_, Detail::Distances) => Encoded::distances(shape, table.cells()),
        }
    }
}

impl Store {
    /// A store for solving `pairs`.
    pub(super) fn new(source: Source, detail: Detail, pairs: &[Pair], limit: u64) -> Self {
        let mut wanted_by = HashMap::<_, BTreeSet<_>>::new();
        for &pair in pairs {
            pair.needs().into_iter().for_each(|s| _ = wanted_by.entry(s).or_default().insert(pair));
        }
        Self { source, detail, limit, tables: HashMap::new(), wanted_by }
    }

    /// A limit with room for the largest of `pairs`, and some for tables that later ones will want.
    pub(super) fn memory_for(pairs: &[Pair], detail: Detail) -> u64 {
        let bytes = |slice| Table::bytes(slice, detail);
        let in_use =
            |pair: &Pair| pair.memory(detail) + pair.needs().into_iter().map(bytes).sum::<u64>();
        let spare = pairs.iter().flat_map(|pair| pair.slices()).map(bytes).sum::<u64>();
        pairs.par_iter().map(in_use).max().unwrap_or(0) + spare.min(256 << 20)
    }

    pub(super) fn solve(&mut self, pair: Pair) -> Result<Solved, TableError> {
        let mut known = self.gather(pair.needs())?;
        self.skip(pair);
        self.make_room(pair.memory(self.detail));
        for slice in pair.slices() {
            known.tables.insert(slice, Arc::new(self.blank(slice)?));
        }
        let mut stored = Vec::new();
        match self.detail {
            Detail::Values => {
                let marks = values::solve(pair, &mut known);
                stored.extend(pair.slices().zip(marks.map_err(|e| self.no_memory(pair.0, &e))?));
            }
            Detail::Distances => distances::solve(pair, &mut known),
        }
        self.tables.extend(pair.slices().filter_map(|s| Some((s, known.tables.get(s)?.clone()))));
        Ok(Solved { known, stored })
    }

    /// Keeps nothing more for the sake of `pair`.
    pub(super) fn skip(&mut self, pair: Pair) {
        self.wanted_by.values_mut().for_each(|pairs| _ = pairs.remove(&pair));
    }

    fn gather(&mut self, slices: BTreeSet<Slice>) -> Result<Known, TableError> {
        // Hold on to those in memory first, so that loading the others cannot push them out.
        let _held: Vec<_> = slices.iter().filter_map(|s| self.tables.get(s).cloned()).collect();
        let mut tables = SliceMap::default();
        for slice in slices {
            let present = self.tables.get(&slice).cloned();
            tables.insert(slice, present.map_or_else(|| self.load(slice), Ok)?);
        }
        Ok(Known { detail: self.detail, tables })
    }

    pub(super) fn load(&mut self, slice: Slice) -> Result<Arc<Table>, TableError> {
        let file = self.source.open(slice, self.detail)?;
        file.check()?;
        let mut needs: BTreeSet<_> = slice.after_captures().collect();
        if !file.has_pages() {
            needs.extend(slice.after_steps().chain([slice.passed()]));
        }
        let known = self.gather(needs)?;
        self.make_room(Table::bytes(slice, self.detail));
        let mut table = self.blank(slice)?;
        match self.detail {
            Detail::Values => values::load(&file, &known, &mut table)?,
            Detail::Distances => distances::load(&file, &known, &mut table)?,
        }
        let table = Arc::new(table);
        self.tables.insert(slice, table.clone());
        Ok(table)
    }

    /// Drops tables until `bytes` more will fit, first those that will not be needed for longest.
    fn make_room(&mut self, bytes: u64) {
        let mut total = bytes + self.tables.values().map(|table| table.size()).sum::<u64>();
        let idle = self.tables.iter().filter(|(_, table)| Arc::strong_count(table) == 1);
        let mut idle: Vec<_> = idle.map(|(&slice, _)| slice).collect();
        idle.sort_by_cached_key(|slice| {
            let next = self.wanted_by.get(slice).and_then(BTreeSet::first);
            // Loading a table needs smaller endings, which cost little to keep.
            let is_small = self.tables[slice].size() < self.limit / 10_000;
            (is_small, next.map(|&pair| Reverse(pair)), Reverse(slice.pieces()))
        });
        for slice in idle {
            if total > self.limit {
                total -= self.tables.remove(&slice).map_or(0, |table| table.size());
            }
        }
    }

    fn blank(&self, slice: Slice) -> Result<Table, TableError> {
        Table::blank(slice, self.detail).map_err(|error| self.no_memory(slice, &error))
    }

    fn no_memory(&self, slice: Slice, error: &io::Error) -> TableError {
        let cause = format!("no memory for this table: {error}");
        TableError::new(&self.source.path(slice, self.detail), cause)
    }
}
