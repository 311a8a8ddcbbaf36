//! The speed of the built-in opening book, over the positions of games played from it.
#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use whilter::{
    book::{Book, Variety},
    rules::{Game, Move, Position},
};

/// The line that the engine would answer with, at the widest variety.
fn play(book: &Book, game: &Game, seed: u64) -> Option<Vec<Move>> {
    let chosen = book.choose(game, &game.position().legal_moves(), Variety::Sound, seed)?;
    Some(book.line(game.position(), chosen.mv))
}

/// Every stage of a thousand games that stay in the book.
fn games(book: &Book) -> Vec<Game> {
    let mut games = Vec::new();
    for seed in 0..1000 {
        let mut game = Game::new(Position::START);
        while let Some(line) = play(book, &game, seed) {
            games.push(game.clone());
            game.play(line[0]).expect("a book move is legal");
        }
    }
    games
}

fn probes(criterion: &mut Criterion) {
    let book = Book::built_in();
    let games = games(&book);
    let mut next = games.iter().cycle();
    criterion.bench_function("book/score every move", |bencher| {
        bencher.iter(|| book.moves(black_box(next.next().unwrap().position())));
    });
    criterion.bench_function("book/choose a move and list its line", |bencher| {
        bencher.iter(|| play(&book, black_box(next.next().unwrap()), 1));
    });
}

criterion_group!(benches, probes);
criterion_main!(benches);
