//! Ways into private parts, for the benchmarks and the fuzz targets. Not part of the API.

use std::sync::Arc;

use whilter_engine::{
    book::{Book, Variety},
    nnue::{Evaluation, Evaluator, Network},
    protocol,
    search::TranspositionTable,
};
use whilter_game::rules::{Game, Move, Position};
use whilter_sys::cpu::{Simd, dispatch};

/// Counts the move sequences of a length, on one thread.
pub fn perft(position: &Position, depth: u32) -> u64 {
    whilter_engine::perft::perft(position, depth, &Default::default())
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

/// A function that probes a transposition table for each position, stores those that it lacks, and
/// counts the hits.
pub fn transposition_table(mebibytes: usize) -> std::io::Result<impl Fn(&[Position]) -> usize> {
    let table = TranspositionTable::new(mebibytes)?;
    table.touch_pages();
    Ok(move |positions: &[Position]| {
        positions.iter().filter(|position| table.remember(position.key())).count()
    })
}

/// The built-in opening book, or the one in the body of a file.
pub struct OpeningBook(Arc<Book>);

impl OpeningBook {
    /// `None` if `body` is not a book.
    pub fn new(body: Option<&[u8]>) -> Option<Self> {
        let book =
            body.map_or_else(|| Ok(Book::built_in()), |it| Book::from_body(it).map(Arc::new));
        book.ok().map(Self)
    }

    /// Scores every move of a position, and gives the best.
    pub fn probe(&self, position: &Position) -> Option<Move> {
        self.0.moves(position).first().map(|best| best.mv)
    }

    /// The line that the engine would answer with, at the widest variety.
    pub fn play(&self, game: &Game, seed: u64) -> Option<Vec<Move>> {
        let chosen = self.0.choose(game, &game.position().legal_moves(), Variety::Sound, seed)?;
        Some(self.0.line(game.position(), chosen.mv))
    }
}

/// Parses every line of `input` as the protocol does, and runs none.
pub fn parse_commands(mut input: &[u8]) {
    let mut parser = protocol::Parser::new(protocol::Dialect::Uci);
    while let Some(line) = protocol::read_line(&mut input) {
        parser.parse(&line);
    }
}
