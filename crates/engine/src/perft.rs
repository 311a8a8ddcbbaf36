//! Counting the move sequences of a given length: the test and the benchmark of move generation.

use whilter_sys::job::Cancel;

use rayon::prelude::*;

use whilter_game::rules::{Bitboard, Color, MAX_MOVES, Position};
use whilter_sys::cpu::{Isa, Simd, dispatch};

/// Beyond any count that could finish, and shallow enough for the stack.
pub const MAX_DEPTH: u32 = 64;

/// The number of sequences of `depth` plies. It is too low if `stop` was cancelled meanwhile.
pub fn perft(position: &Position, depth: u32, stop: &Cancel) -> u64 {
    dispatch!(Simd::chosen(), isa => count(isa, position, depth, stop))
}

/// [`perft`] on all threads of the current rayon pool.
pub fn parallel_perft(position: &Position, depth: u32) -> u64 {
    const SERIAL_DEPTH: u32 = 8;
    if depth <= SERIAL_DEPTH {
        return perft(position, depth, &Cancel::default());
    }
    position.legal_moves().par_iter().map(|&mv| parallel_perft(&position.play(mv), depth - 1)).sum()
}

fn count(isa: impl Isa, position: &Position, depth: u32, stop: &Cancel) -> u64 {
    if depth < 2 {
        return if depth == 0 { 1 } else { position.legal_moves().len() as u64 };
    }
    let last_mover = if depth % 2 == 1 { position.turn() } else { !position.turn() };
    let mut frontier = Frontier::new(last_mover);
    gather(isa, position, depth, &mut frontier, stop);
    frontier.count(isa);
    frontier.total
}

/// Adds to `frontier` the positions that lie one ply short of `depth`, which is at least 2.
fn gather(isa: impl Isa, position: &Position, depth: u32, frontier: &mut Frontier, stop: &Cancel) {
    isa.enter(
        #[inline(always)]
        || match depth {
            2 => frontier.add_children(isa, position),
            _ if stop.is_cancelled() => {}
            3 => position.for_each_move(
                #[inline(always)]
                |mv| frontier.add_children(isa, &position.play(mv)),
            ),
            _ => position.for_each_move(
                #[inline(always)]
                |mv| gather(isa, &position.play(mv), depth - 1, frontier, stop),
            ),
        },
    );
}

/// Positions before the last ply. They are stored field by field, so that their moves can be
/// counted in vectors, with no branch to mispredict.
struct Frontier {
    boards: [[Bitboard; Self::CAPACITY]; 3],
    turn: Color,
    len: usize,
    /// The moves of the positions that have been counted and forgotten.
    total: u64,
}

impl Frontier {
    const CAPACITY: usize = 1024;

    fn new(turn: Color) -> Self {
        Self { boards: [[Bitboard::EMPTY; Self::CAPACITY]; 3], turn, len: 0, total: 0 }
    }

    #[inline(always)]
    fn add_children(&mut self, isa: impl Isa, position: &Position) {
        debug_assert_eq!(self.turn, !position.turn());
        if self.len > Self::CAPACITY - MAX_MOVES {
            self.count(isa);
        }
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

    #[inline(never)]
    fn count(&mut self, isa: impl Isa) {
        // With the colour a constant, half of the generator's masks vanish.
        self.total += isa.enter(
            #[inline(always)]
            || match self.turn {
                Color::Black => self.moves_of(Color::Black),
                Color::White => self.moves_of(Color::White),
            },
        );
        self.len = 0;
    }

    #[inline(always)]
    fn moves_of(&self, turn: Color) -> u64 {
        let [ours, theirs, kings] = self.boards.each_ref().map(|board| &board[..self.len]);
        let position = |at: usize| Position::from_roles(ours[at], theirs[at], kings[at], turn);
        let mut is_unsettled = [0u8; Self::CAPACITY];
        let mut total = 0;
        for (at, is_unsettled) in is_unsettled[..self.len].iter_mut().enumerate() {
            let count = position(at).simple_move_count();
            total += count.unwrap_or(0);
            *is_unsettled = count.is_none().into();
        }
        for (word, flags) in is_unsettled.as_chunks().0.iter().enumerate() {
            let mut flags = u64::from_le_bytes(*flags);
            while flags != 0 {
                position(8 * word + flags.trailing_zeros() as usize / 8)
                    .for_each_move(|_| total += 1);
                flags &= flags - 1;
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
        let suite = include_str!("../../../tests/data/perft.txt");
        for line in suite.lines().filter(|line| !line.starts_with('#')) {
            let mut words = line.split(' ');
            let position: Position = words.next().unwrap().parse().unwrap();
            for (depth, expected) in (1..=11).zip(words) {
                assert_eq!(parallel_perft(&position, depth).to_string(), expected, "{line}");
            }
        }
    }
}
