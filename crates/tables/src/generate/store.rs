//! Keeps in memory the tiles that will be needed soonest, and reads the others from the disk.
//!
//! A tile is loaded by whichever thread first needs it. Tiles are dropped only between batches of
//! work, so reading one takes no lock.

use std::sync::atomic::Ordering::Relaxed;

use once_cell::sync::OnceCell;
use rayon::prelude::*;

use super::{
    distances,
    known::{Failure, Known},
    pair::Pair,
    room::Room,
    rounds::Depths,
    spill::Spill,
    table::{Part, Table, Tile},
    values,
};
use crate::{
    bits::Bits,
    file::{Source, TableFile},
    index::{Slice, SliceMap},
    value::Detail,
};

/// About the bytes of tiles that are solved in a batch.
const BATCH_BYTES: u64 = 16 << 20;
/// What a pair adds to the clock. A batch adds one.
pub(super) const PAIR_TICKS: u64 = 1 << 32;

/// The tables of one detail, within a limit on memory.
pub(super) struct Store {
    source: Source,
    pub(super) detail: Detail,
    pub(super) room: Room,
    pub(super) spill: Spill,
    pub(super) tables: SliceMap<OnceCell<Box<Table>>>,
    pub(super) clock: u64,
}

impl Store {
    /// A store for the endings of up to so many pieces.
    pub(super) fn new(source: Source, detail: Detail, pieces: u32, room: Room) -> Self {
        let mut tables = SliceMap::default();
        Slice::up_to(pieces).for_each(|slice| tables.insert(slice, OnceCell::new()));
        let spill = Spill::new(room.spill_limit);
        Self { source, detail, room, spill, tables, clock: 2 * PAIR_TICKS }
    }

    #[inline(always)]
    pub(super) fn table(&self, slice: Slice) -> &Table {
        let table = self.tables.get(slice).expect("no move adds a piece");
        table.get_or_init(|| Box::new(Table::new(slice)))
    }

    /// The tile that has the `wanted` part, and the part that it is.
    #[inline(always)]
    pub(super) fn tile<'a>(
        &self,
        table: &'a Table,
        wanted: Part,
        nth: usize,
    ) -> Result<(&'a Tile, Part), Failure> {
        let is_apart = wanted == Part::Crowned && table.slot(wanted, nth).spilled.is_some();
        let part = if is_apart { wanted } else { Part::Whole };
        let slot = table.slot(part, nth);
        // A write each time would pass the cache line back and forth between the cores.
        if slot.used.load(Relaxed) != self.clock {
            slot.used.store(self.clock, Relaxed);
        }
        let tile = slot.tile.get_or_try_init(|| match &slot.spilled {
            Some(spilled) => Ok(self.admit(self.spill.read(spilled, &self.room)?)),
            None => self.load(table, wanted, nth),
        });
        Ok((tile?, part))
    }

    #[cold]
    fn load(&self, table: &Table, wanted: Part, nth: usize) -> Result<Tile, Failure> {
        table.loaded[wanted as usize].store(self.clock, Relaxed);
        let (known, file) = (Known::new(self), self.file(table)?);
        Ok(self.admit(match self.detail {
            Detail::Values => values::load(&known, file, table, nth)?,
            Detail::Distances => distances::load(&known, file, table, nth)?,
        }))
    }

    fn file<'a>(&self, table: &'a Table) -> Result<&'a TableFile, Failure> {
        let open = || self.source.open(table.shape.slice(), self.detail.into());
        Ok(table.file.get_or_try_init(|| open().inspect(TableFile::expect_long_reads))?)
    }

    /// Counts a tile that is about to be put in its slot.
    pub(super) fn admit(&self, tile: Tile) -> Tile {
        self.room.claim(tile.iter().map(Bits::heap_bytes).sum());
        tile
    }

    /// Solves the first of `pairs`, whose tables then stay whole until the next call. The others
    /// will follow. Gives the depths of each of its slices, which are empty unless they are wanted.
    pub(super) fn solve(
        &mut self,
        pairs: &[Pair],
        lists_depths: bool,
    ) -> Result<[Depths; 2], Failure> {
        let pair = pairs[0];
        self.clock = (self.clock / PAIR_TICKS + 1) * PAIR_TICKS;
        // The pages of a mapped file count as memory for as long as it is open.
        for table in self.tables.values_mut().iter_mut().filter_map(OnceCell::get_mut) {
            table.file.take();
        }
        pair.slices().for_each(|slice| self.forget(slice));
        whilter_sys::memory::shrink_heap();

        let limit = self.room.limit;
        let (threads, working) =
            (pair.threads_within(limit, self.detail), pair.working(self.detail));
        let tile_bytes = 2 * Table::bytes(self.table(pair.0).tile_cells(), self.detail) + 1;
        let batch_tiles = match threads < rayon::current_num_threads() {
            true => threads,
            false => threads.max((BATCH_BYTES / tile_bytes) as usize),
        };
        let mut depths = <[Depths; 2]>::default();
        for wave in pair.waves(self) {
            for batch in wave.chunks(batch_tiles) {
                self.clock += 1;
                self.make_room(pairs, working * threads.min(batch.len()) as u64 + 2 * BATCH_BYTES);
                let solve = |&at: &[usize; 2]| self.solve_tile(pair, at, lists_depths);
                for found in batch.par_iter().map(solve).collect::<Result<Vec<_>, _>>()? {
                    let turns = [0, usize::from(!pair.is_symmetric())];
                    turns.into_iter().zip(found).for_each(|(turn, it)| depths[turn].join(it));
                }
            }
        }
        Ok(depths)
    }

    /// Solves the tile in this row and column of the pair's first slice, and its counterpart.
    fn solve_tile(
        &self,
        pair: Pair,
        at: [usize; 2],
        lists_depths: bool,
    ) -> Result<[Depths; 2], Failure> {
        let [table, passed] = [pair.0, pair.0.passed()].map(|slice| self.table(slice));
        let is_own_counterpart = pair.is_symmetric() && at[0] == at[1];
        let (tile, mut known) = (table.tile_at(at), Known::new(self));
        let blocks = table.blocks(tile).filter(|(it, _)| !is_own_counterpart || it[1] <= it[0]);
        let blocks = blocks.map(|(_, block)| block);
        let tiles = [(table, tile), (passed, passed.tile_at([at[1], at[0]]))];
        for (table, tile) in tiles.into_iter().take(2 - usize::from(is_own_counterpart)) {
            let blank = known.blank(table, tile)?;
            known.begin_draft(table.slot(Part::Whole, tile), blank);
        }
        let depths = match self.detail {
            Detail::Values => values::solve(&mut known, blocks, lists_depths)?,
            Detail::Distances => {
                distances::solve(&mut known, blocks).map(|()| Default::default())?
            }
        };
        known.finish();
        Ok(depths)
    }
}
