//! How the prover's own pieces stand.
//!
//! A proof must cover every placing of the opponent's pieces, but the prover may choose its own.
//! So a proof is small if its lines run together into few formations: those that are compact, and
//! those that other lines have already used.

use whilter_game::rules::{Bitboard, Direction, Position};

use super::goal::{Goal, rough_log2};

/// Squares 14, 15, 18 and 19.
const CENTRE: Bitboard = Bitboard(0x0006_6000);
/// Formations are counted by a hash of this many bits, since a collision only misleads a guess.
const HASH_BITS: u32 = 16;

/// How often each formation has been used, for each goal and each number of pieces on the board.
pub(super) struct Formations(Vec<u32>);

impl Default for Formations {
    fn default() -> Self {
        Self(vec![0; 1 << HASH_BITS])
    }
}

impl Formations {
    pub(super) fn note(&mut self, position: &Position, goal: Goal) {
        let uses = &mut self.0[slot(position, goal)];
        *uses = uses.saturating_add(1);
    }

    /// How many times the uses have doubled.
    pub(super) fn familiarity(&self, position: &Position, goal: Goal) -> f32 {
        rough_log2(1.0 + self.0[slot(position, goal)] as f32)
    }
}

fn slot(position: &Position, goal: Goal) -> usize {
    let own = position.pieces(goal.prover);
    let kind = Bitboard(position.piece_count() << 1 | goal.aim as u32);
    let key = Position::from_roles(own, kind, own & position.kings(), goal.prover).key();
    (key >> (u64::BITS - HASH_BITS)) as usize
}

/// How far `pieces` are from standing together in the centre.
pub(super) fn looseness(pieces: Bitboard) -> u32 {
    off_centre(pieces) + 2 * loners(pieces)
}

/// Their steps to the centre, added up.
pub(super) fn off_centre(pieces: Bitboard) -> u32 {
    distance(pieces & !CENTRE, CENTRE)
}

/// How many have no neighbour to back them up.
pub(super) fn loners(pieces: Bitboard) -> u32 {
    Direction::ALL.into_iter().fold(pieces, |alone, way| alone & !pieces.step(way)).count()
}

/// The king's steps from each of the `hunters` to the nearest of the `prey`, added up.
pub(super) fn distance(mut hunters: Bitboard, mut prey: Bitboard) -> u32 {
    let mut total = 0;
    while hunters.any() && prey.any() {
        total += hunters.count();
        prey = prey.spread();
        hunters &= !prey;
    }
    total
}
