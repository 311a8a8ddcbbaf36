//! The speed of the built-in opening book, over the positions of games played from it.
#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use whilter::{
    harness::OpeningBook,
    rules::{Game, Position},
};

/// Every stage of a thousand games that stay in the book.
fn games(book: &OpeningBook) -> Vec<Game> {
    let mut games = Vec::new();
    for seed in 0..1000 {
        let mut game = Game::new(Position::START);
        while let Some(line) = book.play(&game, seed) {
            games.push(game.clone());
            game.play(line[0]).expect("a book move is legal");
        }
    }
    games
}

fn probes(criterion: &mut Criterion) {
    let book = OpeningBook::new(None).unwrap();
    let games = games(&book);
    let mut next = games.iter().cycle();
    criterion.bench_function("book/score every move", |bencher| {
        bencher.iter(|| book.probe(black_box(next.next().unwrap().position())));
    });
    criterion.bench_function("book/choose a move and list its line", |bencher| {
        bencher.iter(|| book.play(black_box(next.next().unwrap()), 1));
    });
}

criterion_group!(benches, probes);
criterion_main!(benches);
