//! Finding a position among many games: in a file, and in a collection that is open.

mod games;

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use games::random_record;
use rand::SeedableRng;
use rand_pcg::Pcg64;
use whilter::{
    collection::{Collection, Filter},
    input::parse,
    notation::pdn::Reader,
};

/// Two sizes show how the time grows.
const SIZES: [usize; 2] = [25_000, 100_000];

fn main() {
    let position = |text| *parse(text).expect("a position").record.game().position();
    let mut random = Pcg64::seed_from_u64(20);
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("collection");
    for size in SIZES {
        let file: String = (0..size).map(|_| random_record(&mut random).to_string()).collect();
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
