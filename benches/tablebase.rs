//! The speed of probes, on the tables in `WHILTER_TABLEBASES` or the user's data folder.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng};
use whilter::{
    rules::{Bitboard, Color, Position},
    tablebase::Tablebases,
};

/// Random positions without a capture, as even in material as `pieces` allows. Those are the
/// tables that compress least, so they are the slowest to read.
fn positions(pieces: u32, count: usize) -> Vec<Position> {
    let mut random = rand_pcg::Pcg64::seed_from_u64(21);
    let attempts = std::iter::repeat_with(|| {
        let mut side = |size| (0..size).fold(0, |set, _| set | 1 << random.random_range(0..32));
        let (black, white) = (Bitboard(side(pieces / 2)), Bitboard(side(pieces.div_ceil(2))));
        let kings = Bitboard(random.random()) & (black | white);
        Position::new(black, white, kings, Color::ALL[random.random_range(0..2)]).ok()
    });
    attempts
        .flatten()
        .filter(|p| p.piece_count() == pieces && !p.has_capture())
        .take(count)
        .collect()
}

fn probes(criterion: &mut Criterion) {
    let tables = Tablebases::open_default().unwrap();
    for pieces in 4..=tables.max_pieces() {
        // A search returns to the same few pages; a million positions defeat the processor's caches.
        for count in [1_000, 1_000_000] {
            let positions = positions(pieces, count);
            assert!(positions.iter().all(|position| tables.wdl(position).is_some()));
            let mut next = positions.iter().cycle();
            criterion.bench_function(
                &format!("wdl/{pieces} pieces/{count} positions"),
                |bencher| {
                    bencher.iter(|| tables.wdl(black_box(next.next().unwrap())));
                },
            );
        }
        let positions = positions(pieces, 100_000);
        let mut next = positions.iter().cycle();
        criterion.bench_function(&format!("distance/{pieces} pieces"), |bencher| {
            bencher.iter(|| tables.probe(black_box(next.next().unwrap())));
        });
    }
}

criterion_group!(benches, probes);
criterion_main!(benches);
