//! Games for the benchmarks to read.

use rand::RngExt;
use rand_pcg::Pcg64;
use whilter::{notation::pdn::Record, rules::Game};

/// About the length of a tournament game.
const PLIES: usize = 50;

pub fn random_record(random: &mut Pcg64) -> Record {
    let mut game = Game::default();
    while game.moves().len() < PLIES && game.outcome().is_none() {
        let moves = game.position().legal_moves();
        game.play(moves[random.random_range(..moves.len())]).expect("the move is legal");
    }
    let mut record = Record::from(&game);
    for name in ["Event", "Black", "White"] {
        record.set_tag(name, "A name of some length");
    }
    record.set_tag("Result", ["1-0", "0-1", "1/2-1/2"][random.random_range(..3_usize)]);
    record
}
