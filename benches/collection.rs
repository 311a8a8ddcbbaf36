//! Finding a position among many games: in a file, and in a collection that is open.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use whilter::{
    collection::{Collection, Filter},
    input::parse,
    notation::pdn::{Reader, Record},
    rules::Game,
};

/// Two sizes show how the time grows.
const SIZES: [usize; 2] = [25_000, 100_000];
/// About the length of a tournament game.
const PLIES: usize = 50;

fn random_game(random: &mut Pcg64) -> String {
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
    record.to_string()
}

fn main() {
    let position = |text| *parse(text).expect("a position").record.game().position();
    let mut random = Pcg64::seed_from_u64(20);
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("collection");
    for size in SIZES {
        let file: String = (0..size).map(|_| random_game(&mut random)).collect();
        let games = || Reader::new(black_box(file.as_bytes())).flatten();
        let filter = Filter { reaching: vec![position("White Doctor")], ..Filter::default() };
        let search = || {
            let mut selector = filter.selector();
            games().filter(|game| selector.keeps(1, game)).count()
        };
        let collection: Collection = games().collect();
        assert_eq!(collection.select(&filter).len(), search());

        group.bench_function(BenchmarkId::new("search a file", size), |bencher| {
            bencher.iter(search)
        });
        for name in ["startpos", "Old Faithful", "First Position"] {
            let position = position(name);
            let id = BenchmarkId::new(format!("explore {name}"), size);
            group
                .bench_function(id, |bencher| bencher.iter(|| collection.explore(&position, true)));
        }
    }
    group.finish();
}
