//! Move generation, evaluation and the search.
#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use whilter::{
    engine::{Cancel, Engine, Limits, nnue::Evaluator, perft::perft},
    rules::{Game, Position},
};
use whilter_sys::cpu::{Simd, dispatch};

/// The calm positions of a tree in depth-first order, as a search meets them.
fn tree(position: Position, depth: u32, found: &mut Vec<Position>) {
    if !position.has_capture() {
        found.push(position);
    }
    for mv in position.legal_moves().into_iter().filter(|_| depth > 0) {
        tree(position.play(mv), depth - 1, found);
    }
}

fn parts(criterion: &mut Criterion) {
    let mut positions = Vec::new();
    tree(Position::START, 8, &mut positions);
    let mut group = criterion.benchmark_group("for each position");
    group.throughput(Throughput::Elements(positions.len() as u64));
    group.bench_function("generate", |bencher| {
        bencher.iter(|| {
            positions.iter().map(|position| black_box(&position.legal_moves()).len()).sum::<usize>()
        });
    });
    let mut evaluator = Evaluator::new(Engine::new().unwrap().evaluation());
    group.bench_function("evaluate", |bencher| {
        dispatch!(Simd::chosen(), kernel => bencher.iter(|| {
            positions.iter().for_each(|position| _ = black_box(evaluator.evaluate(kernel, position)));
        }));
    });
}

fn whole(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("for each node");
    let count = || perft(&Position::START, 9, &Cancel::default());
    group.throughput(Throughput::Elements(count()));
    group.bench_function("perft", |bencher| bencher.iter(count));

    const NODES: u64 = 200_000;
    let mut engine = Engine::new().unwrap();
    engine.warm_up();
    group.throughput(Throughput::Elements(NODES));
    group.bench_function("search", |bencher| {
        bencher.iter(|| {
            engine.new_game();
            engine.search(&Game::default(), &Limits::nodes(NODES))
        });
    });
}

criterion_group!(benches, parts, whole);
criterion_main!(benches);
