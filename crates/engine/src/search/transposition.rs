//! The transposition table: cache-line buckets of atomic words, shared without locks.
//!
//! An entry is one word, so a reader never sees half of a write.

use std::{
    io,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use whilter_sys::host::{PAGE_BYTES, Zeroed};

use super::ordering::MoveKey;
use whilter_game::{
    rules::{Move, Position},
    score::Score,
};

/// What a stored score says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

impl Bound {
    /// What a search in the window from `alpha` to `beta` has shown by giving `score`.
    #[inline(always)]
    pub(super) fn of(score: Score, alpha: Score, beta: Score) -> Self {
        match (score > alpha, score < beta) {
            (true, true) => Self::Exact,
            (true, false) => Self::Lower,
            (false, _) => Self::Upper,
        }
    }
}

/// What is known about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TtEntry {
    pub(super) best: MoveKey,
    pub(super) score: Score,
    pub(super) depth: i32,
    pub(super) bound: Bound,
}

impl TtEntry {
    /// Whether the score settles a search in the window from `alpha` to `beta`.
    #[inline(always)]
    pub(super) fn settles(&self, alpha: Score, beta: Score) -> bool {
        match self.bound {
            Bound::Upper => self.score <= alpha,
            Bound::Lower => self.score >= beta,
            Bound::Exact => true,
        }
    }
}

/// An entry as stored. From the lowest bit: score 16, move 10, bound 2, depth 7, age 5, and 24
/// bits of the position's key. Zero is an empty slot.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Packed(u64);

const AGES: u64 = 32;
/// A position's entry gives way to a newer one that is shallower by at most this. So the first
/// iterations of a search leave what the last search found.
const DEPTH_SLACK: i32 = 2;

impl Packed {
    #[inline(always)]
    fn new(key: u64, entry: TtEntry, age: u64) -> Self {
        Self(
            u64::from(entry.score.0 as u16)
                | u64::from(entry.best.0) << 16
                | (entry.bound as u64) << 26
                | (entry.depth.clamp(0, 127) as u64) << 28
                | (age % AGES) << 35
                | key << 40,
        )
    }

    #[inline(always)]
    fn is_for(self, key: u64) -> bool {
        (self.0 ^ key << 40) >> 40 == 0
    }

    #[inline(always)]
    fn depth(self) -> i32 {
        (self.0 >> 28 & 127) as i32
    }

    #[inline(always)]
    fn searches_before(self, age: u64) -> i32 {
        (age.wrapping_sub(self.0 >> 35) % AGES) as i32
    }

    #[inline(always)]
    fn renewed(self, age: u64) -> Self {
        Self(self.0 & !((AGES - 1) << 35) | (age % AGES) << 35)
    }

    #[inline(always)]
    fn entry(self) -> Option<TtEntry> {
        let bound = [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)];
        Some(TtEntry {
            bound: bound[(self.0 >> 26 & 3) as usize]?,
            best: MoveKey((self.0 >> 16 & 1023) as u16),
            score: Score((self.0 as i16).into()),
            depth: self.depth(),
        })
    }
}

#[derive(bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Bucket {
    /// The slots count as empty unless this is the table's epoch.
    epoch: AtomicU64,
    slots: [AtomicU64; 7],
}

/// Positions already searched.
pub(crate) struct TranspositionTable {
    buckets: Zeroed<Bucket>,
    epoch: AtomicU64,
    /// The searches since the table was emptied.
    age: AtomicU64,
}

impl TranspositionTable {
    /// A table of at least 1 MiB. Its pages are not touched until they are used.
    pub(crate) fn new(mebibytes: usize) -> io::Result<Self> {
        let bytes = mebibytes.max(1).checked_mul(1 << 20).ok_or(io::ErrorKind::OutOfMemory)?;
        Ok(Self { buckets: Zeroed::new(bytes)?, epoch: AtomicU64::new(1), age: AtomicU64::new(0) })
    }

    pub(crate) fn mebibytes(&self) -> usize {
        size_of_val(&*self.buckets) >> 20
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        let buckets = &*self.buckets;
        &buckets[((u128::from(key) * buckets.len() as u128) >> 64) as usize]
    }

    /// Asks for huge pages, which make probes quicker. A table starts without them, because the
    /// first touch of one can stall a search for longer than its clock allows.
    pub(crate) fn prefer_huge_pages(&self) {
        self.buckets.prefer_huge_pages();
    }

    /// Makes the system supply every page now, rather than during a timed search.
    pub(crate) fn touch_pages(&self) {
        self.prefer_huge_pages();
        for bucket in self.buckets.iter().step_by(PAGE_BYTES / size_of::<Bucket>()) {
            // A write that changes nothing. A read first would cost a second page fault.
            let _ = bucket.epoch.compare_exchange(0, 0, Relaxed, Relaxed);
        }
    }

    /// Empties the table in constant time.
    pub(crate) fn clear(&self) {
        self.epoch.fetch_add(1, Relaxed);
        self.age.store(0, Relaxed);
    }

    pub(super) fn begin_search(&self) {
        self.age.fetch_add(1, Relaxed);
    }

    /// Starts fetching a position's bucket from memory.
    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        whilter_sys::cpu::prefetch(self.bucket(key));
    }

    /// The entry for a position `ply` plies below the root.
    #[inline(always)]
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<TtEntry> {
        let bucket = self.bucket(key);
        let slots = bucket.slots.iter().map(|slot| Packed(slot.load(Relaxed)));
        let found = slots.fold(Packed(0), |found, slot| {
            std::hint::select_unpredictable(slot.is_for(key), slot, found)
        });
        if bucket.epoch.load(Relaxed) != self.epoch.load(Relaxed) {
            return None;
        }
        let entry = found.entry()?;
        Some(TtEntry { score: entry.score.later_by(ply as i32), ..entry })
    }

    /// The move that gave a position its score, which is exact or a lower bound.
    pub(crate) fn good_move(&self, position: &Position) -> Option<(Move, Score)> {
        let entry = self.probe(position.key(), 0).filter(|entry| entry.bound != Bound::Upper)?;
        let mut found = None;
        position
            .for_each_move(|mv| found = found.or((MoveKey::of(mv) == entry.best).then_some(mv)));
        Some((found?, entry.score))
    }

    /// Stores an entry over the position's old one, or else over the shallowest and oldest.
    #[inline(always)]
    pub(super) fn store(&self, key: u64, ply: usize, entry: TtEntry) {
        debug_assert!(entry.score.0.abs() < Score::INFINITE.0 && entry.best.0 < 1024);
        let bucket = self.bucket(key);
        let age = self.age.load(Relaxed);
        let epoch = self.epoch.load(Relaxed);
        if bucket.epoch.load(Relaxed) != epoch {
            bucket.slots.iter().for_each(|slot| slot.store(0, Relaxed));
            bucket.epoch.store(epoch, Relaxed);
        }
        // The slot's index rides in the low bits, so that one `min` finds it without branches.
        // A plain loop, since the compiler leaves a `fold` of these out of line.
        let mut least = i32::MAX;
        for index in 0..bucket.slots.len() {
            let slot = Packed(bucket.slots[index].load(Relaxed));
            let worth = slot.depth() - 4 * slot.searches_before(age);
            let worth = std::hint::select_unpredictable(slot.0 == 0, -500, worth);
            let worth = std::hint::select_unpredictable(slot.is_for(key), -1000, worth);
            least = least.min(worth * 8 + index as i32);
        }
        let slot = &bucket.slots[(least & 7).min(6) as usize];
        let old = Packed(slot.load(Relaxed));
        if old.is_for(key) && old.depth() > entry.depth + DEPTH_SLACK {
            slot.store(old.renewed(age).0, Relaxed);
        } else {
            // Wins are stored by their distance from this position, not from the root.
            let score = entry.score.later_by(-(ply as i32));
            slot.store(Packed::new(key, TtEntry { score, ..entry }, age).0, Relaxed);
        }
    }

    /// The thousandths of a sample of slots that this search has written.
    pub(crate) fn thousandths_full(&self) -> u32 {
        let epoch = self.epoch.load(Relaxed);
        let age = self.age.load(Relaxed);
        let sample = self.buckets.iter().take(1000 / 7);
        let live = sample.filter(|bucket| bucket.epoch.load(Relaxed) == epoch);
        let slots = live.flat_map(|bucket| &bucket.slots).map(|slot| Packed(slot.load(Relaxed)));
        slots.filter(|slot| slot.0 != 0 && slot.searches_before(age) == 0).count() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(score: Score, depth: i32) -> TtEntry {
        TtEntry { best: MoveKey(1023), score, depth, bound: Bound::Lower }
    }

    #[test]
    fn a_win_keeps_its_distance_from_the_position() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(77, 4, entry(Score::win_in(9), 127));
        assert_eq!(table.probe(77, 2), Some(entry(Score::win_in(7), 127)));
        assert_eq!(table.probe(78, 2), None);
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let table = TranspositionTable::new(1).unwrap();
        for (key, depth) in (1..).zip([9, 8, 2, 7, 6, 5, 4, 1]) {
            table.store(key, 0, entry(Score(-5), depth));
        }
        let missing: Vec<u64> = (1..=8).filter(|&key| table.probe(key, 0).is_none()).collect();
        assert_eq!(missing, [3]);
    }

    #[test]
    fn a_deep_entry_outlasts_the_shallow_ones_of_the_next_search() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(1, 0, entry(Score(5), 20));
        table.begin_search();
        table.store(1, 0, TtEntry { bound: Bound::Exact, ..entry(Score(6), 3) });
        assert_eq!(table.probe(1, 0), Some(entry(Score(5), 20)));
        table.store(1, 0, entry(Score(7), 19));
        assert_eq!(table.probe(1, 0), Some(entry(Score(7), 19)));
    }

    #[test]
    fn cleared_entries_stay_gone_when_their_bucket_is_used_again() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(1, 0, entry(Score(5), 50));
        table.clear();
        assert_eq!(table.probe(1, 0), None);
        table.store(2, 0, entry(Score(6), 1));
        assert_eq!((table.probe(1, 0), table.probe(2, 0)), (None, Some(entry(Score(6), 1))));
    }
}
