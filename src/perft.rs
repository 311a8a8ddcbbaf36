//! Counting the move sequences of a given length: the test and the benchmark of move generation.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use crate::{
    cpu::{Isa, Simd, dispatch},
    rules::{Bitboard, Color, MAX_MOVES, Position},
};

/// Beyond any count that could finish, and shallow enough for the stack.
pub(crate) const MAX_DEPTH: u32 = 64;

/// The number of sequences of `depth` plies. It is too low if `stop` was raised meanwhile.
pub(crate) fn perft(position: &Position, depth: u32, stop: &AtomicBool) -> u64 {
    dispatch!(Simd::chosen(), isa => count(isa, position, depth, stop))
}

/// [`perft`] on all threads of the current rayon pool.
pub(crate) fn parallel_perft(position: &Position, depth: u32) -> u64 {
    const SERIAL_DEPTH: u32 = 8;
    if depth <= SERIAL_DEPTH {
        return perft(position, depth, &AtomicBool::new(false));
    }
    position.legal_moves().par_iter().map(|&mv| parallel_perft(&position.play(mv), depth - 1)).sum()
}

fn count(isa: impl Isa, position: &Position, depth: u32, stop: &AtomicBool) -> u64 {
    isa.enter(
        #[inline(always)]
        || {
            let mut total = 0;
            match depth {
                0 => total = 1,
                2 | 3 => total = count_in_bulk(position, depth),
                _ if stop.load(Relaxed) => {}
                _ => position.for_each_move(
                    #[inline(always)]
                    |mv| total += count(isa, &position.play(mv), depth - 1, stop),
                ),
            }
            total
        },
    )
}

/// Counts the last two or three plies. The positions before the last ply are gathered first, so
/// that their moves can be counted several at a time, with no branch to mispredict.
#[inline(always)]
fn count_in_bulk(position: &Position, depth: u32) -> u64 {
    let mut leaves = Leaves::new();
    let mut total = 0;
    if depth == 2 {
        leaves.add_children(position);
    } else {
        position.for_each_move(
            #[inline(always)]
            |mv| {
                if leaves.len > Leaves::CAPACITY - MAX_MOVES {
                    total += leaves.drain();
                }
                leaves.add_children(&position.play(mv));
            },
        );
    }
    total + leaves.drain()
}

/// Positions with one side to move, stored field by field as vector instructions want them.
struct Leaves {
    boards: [[Bitboard; Self::CAPACITY]; 3],
    turn: Color,
    len: usize,
}

impl Leaves {
    const CAPACITY: usize = 256;

    #[inline(always)]
    fn new() -> Self {
        Self { boards: [[Bitboard::EMPTY; Self::CAPACITY]; 3], turn: Color::Black, len: 0 }
    }

    #[inline(always)]
    fn add_children(&mut self, position: &Position) {
        self.turn = !position.turn();
        let mut len = self.len;
        position.for_each_move(
            #[inline(always)]
            |mv| {
                let child = position.play(mv);
                let [ours, theirs, kings] = &mut self.boards;
                let at = len % Self::CAPACITY;
                (ours[at], theirs[at], kings[at]) = (child.ours(), child.theirs(), child.kings());
                len += 1;
            },
        );
        self.len = len;
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Position {
        let [ours, theirs, kings] = &self.boards;
        let at = index % Self::CAPACITY;
        Position::from_roles(ours[at], theirs[at], kings[at], self.turn)
    }

    /// The moves of all the positions, which are then forgotten.
    #[inline(always)]
    fn drain(&mut self) -> u64 {
        const LANES: usize = 8;
        let len = std::mem::take(&mut self.len);
        let mut total = 0;
        for first in (0..len).step_by(LANES) {
            let mut unsettled = 0u32;
            for lane in 0..LANES {
                let count = self.get(first / LANES * LANES + lane).simple_move_count();
                let real = first + lane < len;
                total += if real { count.unwrap_or(0) } else { 0 };
                unsettled |= u32::from(real & count.is_none()) << lane;
            }
            while unsettled != 0 {
                self.get(first + unsettled.trailing_zeros() as usize).for_each_move(|_| total += 1);
                unsettled &= unsettled - 1;
            }
        }
        total.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_known_counts() {
        let suite = include_str!("../tests/data/perft.txt");
        for line in suite.lines().filter(|line| !line.starts_with('#')) {
            let mut words = line.split(' ');
            let position: Position = words.next().unwrap().parse().unwrap();
            for (depth, expected) in (1..=11).zip(words) {
                assert_eq!(parallel_perft(&position, depth).to_string(), expected, "{line}");
            }
        }
    }
}
