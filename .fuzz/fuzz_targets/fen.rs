//! Any text is refused, or is a position that prints as itself and whose moves can be played.
#![no_main]

use whilter::rules::Position;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(position) = text.parse::<Position>() {
        assert_eq!(position.to_string().parse(), Ok(position));
        for mv in position.legal_moves() {
            let next = position.play(mv);
            assert_eq!(next.to_string().parse(), Ok(next));
        }
    }
});
