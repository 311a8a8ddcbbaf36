//! In any position, any text is refused or is a legal move.
#![no_main]

use whilter::{
    notation::parse_move,
    rules::{Bitboard, Color, Position},
};

libfuzzer_sys::fuzz_target!(|input: ([u32; 3], &str)| {
    let [black, white, kings] = input.0.map(Bitboard);
    let kings = kings & (black | white);
    if let Ok(position) = Position::new(black, white & !black, kings, Color::Black) {
        match parse_move(&position, input.1) {
            Ok(mv) => assert!(position.legal_moves().contains(&mv)),
            Err(error) => assert!(!error.to_string().contains('\n')),
        }
    }
});
