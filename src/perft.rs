//! Counting the move sequences of a given length: the test and the benchmark of move generation.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use crate::{
    cpu::{Isa, Simd, dispatch},
    rules::{Bitboard, Position},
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
                2 => position.for_each_move(
                    #[inline(always)]
                    |mv| total += move_count(&position.play(mv)),
                ),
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

#[inline(always)]
fn move_count(position: &Position) -> u64 {
    match position.jumpers() {
        Bitboard::EMPTY => position.step_count().into(),
        jumpers => {
            let mut captures = 0;
            position.for_each_capture(jumpers, |_| captures += 1);
            captures
        }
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
