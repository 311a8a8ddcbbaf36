//! No bytes make the protocol's parser panic.
#![no_main]

use whilter::engine::protocol::{Dialect, Parser, read_line};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut parser, mut input) = (Parser::new(Dialect::Uci), input);
    while let Some(line) = read_line(&mut input) {
        parser.parse(&line);
    }
});
