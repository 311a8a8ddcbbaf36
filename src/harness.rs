//! Ways into private parts, for the benchmarks and the fuzz targets. Not part of the API.

use std::sync::atomic::AtomicBool;

use crate::{
    cpu::{Simd, dispatch},
    nnue::{Evaluation, Evaluator, Network},
    protocol,
    rules::Position,
    search::Table,
};

/// Counts the move sequences of a length, on one thread.
pub fn perft(position: &Position, depth: u32) -> u64 {
    crate::perft::perft(position, depth, &AtomicBool::new(false))
}

/// A function that evaluates positions in turn and adds up their scores. It uses the network in
/// `file`, or the built-in one; `None` if the file is not a network.
pub fn evaluator(file: Option<&[u8]>) -> Option<impl FnMut(&[Position]) -> i64 + use<>> {
    let network = file.map_or_else(|| Ok(Network::built_in()), Network::from_file_bytes).ok()?;
    let mut evaluator = Evaluator::new(Evaluation::Network(network));
    Some(move |positions: &[Position]| {
        dispatch!(Simd::chosen(), kernel => {
            positions.iter().map(|position| i64::from(evaluator.evaluate(kernel, position).0)).sum()
        })
    })
}

/// A function that probes a hash table for each position, stores those that it lacks, and counts
/// the hits.
pub fn hash_table(mebibytes: usize) -> std::io::Result<impl Fn(&[Position]) -> usize> {
    let table = Table::new(mebibytes)?;
    table.touch_pages();
    Ok(move |positions: &[Position]| {
        positions.iter().filter(|position| table.remember(position.key())).count()
    })
}

/// Parses every line of `input` as the protocol does, and runs none.
pub fn parse_commands(mut input: &[u8]) {
    let mut parser = protocol::Parser::new(protocol::Dialect::Uci);
    while let Some(line) = protocol::read_line(&mut input) {
        parser.parse(&line);
    }
}
