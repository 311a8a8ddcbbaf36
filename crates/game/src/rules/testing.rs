//! Random positions for property tests.

use proptest::{prelude::*, test_runner::RngSeed};

use super::{Bitboard, Color, Position};

/// A configuration that tries the same `cases` on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(21),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Any valid position, reachable or not.
pub fn any_position() -> impl Strategy<Value = Position> {
    let side = || {
        prop::collection::vec(0..32u32, 0..=12)
            .prop_map(|bits| Bitboard(bits.iter().fold(0, |set, bit| set | 1 << bit)))
    };
    let turn = prop::sample::select(&Color::ALL[..]);
    (side(), side(), any::<u32>(), turn).prop_map(|(black, white, kings, turn)| {
        let white = white & !black;
        let crowned = black & Color::Black.king_row() | white & Color::White.king_row();
        Position::new(black, white, Bitboard(kings) & (black | white) | crowned, turn).unwrap()
    })
}
