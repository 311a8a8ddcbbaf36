//! Reading, replaying and writing whole games.

mod games;

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use games::random_record;
use rand::SeedableRng;
use rand_pcg::Pcg64;
use whilter::notation::pdn::{Reader, Record};

const GAMES: usize = 1000;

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
