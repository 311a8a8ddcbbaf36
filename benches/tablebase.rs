//! The speed of probes, on the tables in `WHILTER_TABLEBASES` or the user's data folder.
#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng};
use whilter::{
    rules::{Bitboard, Color, Position},
    tablebase::Tablebases,
};

/// Endless random positions of `pieces` pieces, each on a random side, without a capture.
fn positions(pieces: u32) -> impl Iterator<Item = Position> {
    let mut random = rand_pcg::Pcg64::seed_from_u64(21);
    let attempts = std::iter::repeat_with(move || {
        let all = Bitboard((0..pieces).fold(0, |set, _| set | 1 << random.random_range(0..32)));
        let [black, kings] = [(); 2].map(|()| all & Bitboard(random.random()));
        Position::new(black, all ^ black, kings, Color::ALL[random.random_range(0..2)]).ok()
    });
    attempts.flatten().filter(move |position| {
        let both_sides = position.ours().any() && position.theirs().any();
        both_sides && position.piece_count() == pieces && !position.has_capture()
    })
}

fn probes(criterion: &mut Criterion) {
    let tables = Tablebases::open_default().unwrap();
    let pieces = tables.max_pieces();
    // Even endings compress least, so they are the slowest to read.
    let even = || positions(pieces).filter(|position| position.ours().count() == pieces / 2);
    // A search returns to the same few pages; a million positions defeat the processor's caches.
    let samples: [(_, Vec<_>); 3] = [
        ("a million of any material", positions(pieces).take(1_000_000).collect()),
        ("a thousand of even material", even().take(1_000).collect()),
        ("a million of even material", even().take(1_000_000).collect()),
    ];
    let mut group = criterion.benchmark_group(format!("{pieces} pieces"));
    for (name, sample) in &samples {
        assert!(sample.iter().all(|position| tables.wdl(position).is_some()));
        let mut next = sample.iter().cycle();
        group.bench_function(format!("value, {name}"), |bencher| {
            bencher.iter(|| tables.wdl(black_box(next.next().unwrap())));
        });
    }
    let mut next = samples[0].1.iter().cycle();
    group.bench_function("distance", |bencher| {
        bencher.iter(|| tables.probe(black_box(next.next().unwrap())));
    });
}

criterion_group!(benches, probes);
criterion_main!(benches);
