//! The prover's transposition table, which all its threads share without locks.
//!
//! A slot holds the whole position and not a hash of it, so no collision can spoil a proof.

use std::{
    io,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use whilter_sys::host::Zeroed;

use super::goal::{Goal, ProofNumber};
use whilter_game::rules::Position;

/// One cache line.
type Bucket = [Slot; 4];

/// `rest` holds the kings in bits 32 to 63, the proof number in 8 to 31, the logarithm of the
/// work in 3 to 7, and the goal and the turn in 0 to 2. `pieces` is scrambled by `rest`, so a slot
/// that two threads wrote at once matches no position.
#[repr(C)]
#[derive(bytemuck::Zeroable)]
struct Slot {
    pieces: AtomicU64,
    rest: AtomicU64,
}

const IDENTITY: u64 = !0xFFFF_FFF8;
const WORK_SHIFT: u32 = 3;
const MOST_WORK: u64 = 31;
/// A proof number is a float with no sign and without this many of its last bits.
const DROPPED_BITS: u32 = 7;

/// A position and a goal, as a slot holds them.
#[derive(Clone, Copy)]
struct Key {
    pieces: u64,
    rest: u64,
}

impl Key {
    fn new(position: &Position, goal: Goal) -> Self {
        let question = position.turn() as u64 | (goal.prover as u64) << 1 | (goal.aim as u64) << 2;
        Self {
            pieces: u64::from(position.ours().0) | u64::from(position.theirs().0) << 32,
            rest: u64::from(position.kings().0) << 32 | question,
        }
    }
}

fn scramble(rest: u64) -> u64 {
    (rest ^ rest >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Slot {
    /// Its second word, if it is for `key`.
    fn read(&self, key: Key) -> Option<u64> {
        let rest = self.rest.load(Relaxed);
        let pieces = self.pieces.load(Relaxed) ^ scramble(rest);
        (pieces == key.pieces && rest & IDENTITY == key.rest).then_some(rest)
    }
}

fn number_in(rest: u64) -> ProofNumber {
    ProofNumber(f32::from_bits((rest as u32 >> 8) << DROPPED_BITS))
}

fn work_in(rest: u64) -> u64 {
    rest >> WORK_SHIFT & MOST_WORK
}

pub(super) struct ProofTable(Zeroed<Bucket>);

impl ProofTable {
    /// An empty table. Its pages are not touched until they are used.
    pub(super) fn new(bytes: usize) -> io::Result<Self> {
        let buckets = Zeroed::new(bytes)?;
        buckets.prefer_huge_pages();
        Ok(Self(buckets))
    }

    /// How many positions it can hold.
    pub(super) fn capacity(&self) -> u64 {
        self.0.as_flattened().len() as u64
    }

    pub(super) fn clear(&mut self) {
        for slot in self.0.as_flattened() {
            slot.pieces.store(0, Relaxed);
            slot.rest.store(0, Relaxed);
        }
    }

    fn bucket(&self, position: &Position) -> &Bucket {
        let buckets = &*self.0;
        &buckets[((u128::from(position.key()) * buckets.len() as u128) >> 64) as usize]
    }

    pub(super) fn prefetch(&self, position: &Position) {
        whilter_sys::cpu::prefetch(self.bucket(position));
    }

    pub(super) fn get(&self, position: &Position, goal: Goal) -> Option<ProofNumber> {
        let key = Key::new(position, goal);
        self.bucket(position).iter().find_map(|slot| slot.read(key)).map(number_in)
    }

    /// Stores a number that took `nodes` to find, over the slot that took the least.
    pub(super) fn store(&self, position: &Position, goal: Goal, number: ProofNumber, nodes: u64) {
        let key = Key::new(position, goal);
        let bucket = self.bucket(position);
        let mut work = u64::from(nodes.max(1).ilog2() + 1).min(MOST_WORK);
        let slot = match bucket.iter().find_map(|slot| Some((slot, slot.read(key)?))) {
            // Another thread has finished what this one only began.
            Some((_, old)) if number_in(old).is_settled() => return,
            Some((slot, old)) => {
                work = work.max(work_in(old));
                slot
            }
            None => {
                let cheapest = bucket.iter().min_by_key(|slot| work_in(slot.rest.load(Relaxed)));
                cheapest.expect("a bucket has slots")
            }
        };
        // Rounded up, so that a number which passed a threshold stays past it.
        let packed = number.0.to_bits().div_ceil(1 << DROPPED_BITS);
        let rest = key.rest | u64::from(packed) << 8 | work << WORK_SHIFT;
        slot.pieces.store(key.pieces ^ scramble(rest), Relaxed);
        slot.rest.store(rest, Relaxed);
    }
}
