//! No file makes the network's reader panic, and no weights make the evaluation do so.
#![no_main]

use whilter::{
    engine::nnue::{Evaluation, Evaluator, Network},
    rules::Position,
};
use whilter_sys::cpu::{Simd, dispatch};

const NETWORK: &[u8] = include_bytes!("../../nets/whilter.net");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = Network::from_file_bytes(input);
    if !input.is_empty() {
        let body: Vec<u8> = input.iter().copied().cycle().take(NETWORK.len() - 16).collect();
        let file = [&NETWORK[..12], &crc32fast::hash(&body).to_le_bytes(), &body].concat();
        let mut evaluator =
            Evaluator::new(Evaluation::Network(Network::from_file_bytes(&file).unwrap()));
        dispatch!(Simd::chosen(), kernel => evaluator.evaluate(kernel, &Position::START));
    }
});
