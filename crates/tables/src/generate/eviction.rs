//! Makes room in the store: which tiles leave memory, and which of those are worth spilling.

use std::{cmp::Reverse, sync::atomic::Ordering::Relaxed};

use once_cell::sync::OnceCell;
use rayon::prelude::*;

use super::{
    pair::Pair,
    store::{PAIR_TICKS, Store},
    table::{Part, Slot},
};
use crate::{bits::Bits, index::Slice};

/// Reading a tile from its file needs others, which cannot be foreseen. They count as needed for so
/// many pairs, since the next few read much the same.
const LOADED_PAIRS: usize = 16;

/// For each [`Part`] of a slice, how many pairs come before the first that needs it.
type NextUse = [Option<usize>; 2];

fn next_use(slice: Slice, pairs: &[Pair]) -> NextUse {
    let first = |needs: &dyn Fn(Slice) -> bool| pairs.iter().position(|it| it.slices().any(needs));
    let steps =
        |from: Slice, crowns| from.may_step_into(slice) && (from.men() > slice.men()) == crowns;
    [
        first(&|from| from.may_capture_into(slice) || steps(from, false)),
        first(&|from| steps(from, true)),
    ]
}

/// A tile in memory that the batch to come can do without.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Idle {
    /// About the pairs until it is needed.
    distance: Reverse<usize>,
    used: u64,
    slice: Slice,
    part: Part,
    nth: usize,
    bytes: u64,
    is_in_file: bool,
    next_use: NextUse,
}

impl Store {
    /// Drops tiles until `bytes` more will fit, and then some for the tiles that will be loaded.
    /// The first of `pairs` is being solved, and the others will follow.
    pub(super) fn make_room(&mut self, pairs: &[Pair], bytes: u64) {
        let slack = self.room.limit / 16;
        if self.room.excess(bytes + slack) == 0 {
            return;
        }
        // Finding the idle tiles takes long enough to be done seldom.
        let mut excess = self.room.excess(bytes + 2 * slack);
        let mut idle = self.idle_tiles(pairs);
        idle.sort_unstable();
        idle.retain(|it| {
            // The disk has room only for the files of the block that is being solved.
            let goes = excess > 0 || it.is_in_file;
            excess = excess.saturating_sub(if it.is_in_file { 0 } else { it.bytes });
            goes
        });
        self.spill_all(&idle);
        for Idle { slice, part, nth, .. } in idle {
            let tile = self.slot_mut(slice, part, nth).tile.take();
            self.room.give_back(tile.iter().flatten().map(Bits::heap_bytes).sum());
        }
        let is_empty = |slot: &Slot| slot.tile.get().is_none() && slot.spilled.is_none();
        for table in self.tables.values_mut() {
            if table.get().is_some_and(|it| it.slots.iter().flatten().all(is_empty)) {
                table.take();
            }
        }
    }

    /// Lists them, and on the way frees the spilled tiles that will not be needed again.
    fn idle_tiles(&mut self, pairs: &[Pair]) -> Vec<Idle> {
        let (mut idle, now) = (Vec::new(), self.clock / PAIR_TICKS);
        let pairs_since = |clock: u64| (now - clock / PAIR_TICKS) as usize;
        for table in self.tables.values_mut().iter_mut().filter_map(OnceCell::get_mut) {
            let slice = table.shape.slice();
            if Pair::of(slice) == pairs[0] {
                continue;
            }
            let mut next_use = next_use(slice, pairs);
            for (next, loaded) in next_use.iter_mut().zip(&mut table.loaded) {
                let is_recent =
                    *loaded.get_mut() > 0 && pairs_since(*loaded.get_mut()) < LOADED_PAIRS;
                *next = next.or(is_recent.then_some(LOADED_PAIRS));
            }
            for (part, slots) in [Part::Whole, Part::Crowned].into_iter().zip(&mut table.slots) {
                let due = next_use[part as usize..].iter().flatten().min().copied();
                for (nth, slot) in slots.iter_mut().enumerate() {
                    if let Some(spilled) =
                        slot.spilled.take_if(|_| next_use[part as usize].is_none())
                    {
                        self.spill.release(&spilled);
                    }
                    let Some(tile) = slot.tile.get() else { continue };
                    let used = slot.used.load(Relaxed);
                    let age = pairs_since(used);
                    // A slice that is due may have tiles that no move has reached for long.
                    let distance =
                        if age == 0 { 0 } else { due.map_or(usize::MAX, |it| it.max(age)) };
                    let bytes = tile.iter().map(|plane| plane.bytes().len() as u64).sum();
                    idle.push(Idle {
                        distance: Reverse(distance),
                        used,
                        slice,
                        part,
                        nth,
                        bytes,
                        is_in_file: tile.iter().any(Bits::is_in_file),
                        next_use,
                    });
                }
            }
        }
        idle
    }

    /// Spills those parts of some whole tiles that will be needed, unless they are spilled already.
    fn spill_all(&mut self, leaving: &[Idle]) {
        let whole = leaving.par_iter().filter(|it| it.part == Part::Whole);
        let parts = whole.flat_map_iter(|it| [(it, Part::Whole), (it, Part::Crowned)]);
        let spill = |(it, part): (&Idle, Part)| {
            let table = self.table(it.slice);
            it.next_use[part as usize].filter(|_| table.slot(part, it.nth).spilled.is_none())?;
            let whole = table.slot(Part::Whole, it.nth).tile.get()?;
            let planes = whole.each_ref().map(|plane| match part {
                Part::Whole => plane.bytes().into(),
                Part::Crowned => table.crowned(plane, self.detail),
            });
            Some((it.slice, part, it.nth, self.spill.write(planes, &self.room)))
        };
        for (slice, part, nth, spilled) in parts.filter_map(spill).collect::<Vec<_>>() {
            self.slot_mut(slice, part, nth).spilled = spilled;
        }
    }

    /// Lets go of all that it has of a slice.
    pub(super) fn forget(&mut self, slice: Slice) {
        let table = self.tables.get_mut(slice).and_then(OnceCell::take);
        for slot in table.iter().flat_map(|table| table.slots.iter().flatten()) {
            self.room.give_back(slot.tile.get().into_iter().flatten().map(Bits::heap_bytes).sum());
            slot.spilled.iter().for_each(|spilled| self.spill.release(spilled));
        }
    }

    fn slot_mut(&mut self, slice: Slice, part: Part, nth: usize) -> &mut Slot {
        let table = self.tables.get_mut(slice).and_then(OnceCell::get_mut);
        &mut table.expect("it has a tile").slots[part as usize][nth]
    }
}
