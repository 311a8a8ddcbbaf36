//! Reading, replaying and writing whole games.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use whilter::{
    notation::pdn::{Reader, Record},
    rules::Game,
};

const GAMES: usize = 1000;
/// About the length of a tournament game.
const PLIES: usize = 50;

fn random_record(random: &mut Pcg64) -> Record {
    let mut game = Game::default();
    while game.moves().len() < PLIES && game.outcome().is_none() {
        let moves = game.position().legal_moves();
        game.play(moves[random.random_range(..moves.len())]).expect("the move is legal");
    }
    let mut record = Record::from(&game);
    for name in ["Event", "Black", "White"] {
        record.set_tag(name, "A name of some length");
    }
    record
}

fn main() {
    let mut random = Pcg64::seed_from_u64(21);
    let records: Vec<_> = (0..GAMES).map(|_| random_record(&mut random)).collect();
    let write = || black_box(&records).iter().map(Record::to_string).collect::<String>();
    let file = write();
    let read = || Reader::new(black_box(file.as_bytes())).flatten().count();
    assert_eq!(read(), GAMES);

    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("pdn");
    group.throughput(Throughput::Elements(GAMES as u64));
    group.bench_function("read", |bencher| bencher.iter(read));
    group.bench_function("write", |bencher| bencher.iter(write));
    group.finish();
}
