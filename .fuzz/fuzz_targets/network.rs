//! No file makes the network's reader panic, and no weights make the evaluation do so.
#![no_main]

use whilter::{harness::evaluator, rules::Position};

const NETWORK: &[u8] = include_bytes!("../../nets/whilter.net");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = evaluator(Some(input));
    if !input.is_empty() {
        let body: Vec<u8> = input.iter().copied().cycle().take(NETWORK.len() - 16).collect();
        let file = [&NETWORK[..12], &crc32fast::hash(&body).to_le_bytes(), &body].concat();
        evaluator(Some(&file)).unwrap()(&[Position::START]);
    }
});
