//! Small books for tests.

use std::collections::HashMap;

use whilter_game::{
    notation::parse_move,
    rules::{Game, Position},
    score::Score,
};

use super::{Book, Entry, Key, Link, Signature};

/// A book in which each listed move has its score, and the other moves of those positions lose.
/// A `?` marks a move that had no full search.
pub fn book_of(start: Position, lines: &[(&str, i32)]) -> Book {
    let mut entries = HashMap::new();
    for &(line, score) in lines {
        let mut game = play(start, line.trim_end_matches('?'));
        let last = game.undo().unwrap();
        let position = *game.position();
        entries.entry(Key::of(&position)).or_insert_with(Entry::default).expanded = true;
        for mv in position.legal_moves() {
            let link = Link::after(&position, mv);
            let lost = Entry { score: link.plies.back_up(Score(-200)), ..Entry::default() };
            let entry = entries.entry(Key::of(&link.position)).or_insert(lost);
            if mv == last {
                (entry.score, entry.trusted) =
                    (link.plies.back_up(Score(score)), !line.ends_with('?'));
            }
        }
    }
    Book::new(Signature::default(), vec![start], entries.into_iter())
}

pub(super) fn play(start: Position, moves: &str) -> Game {
    let mut game = Game::new(start);
    moves.split_whitespace().for_each(|text| game.push(parse_move(game.position(), text).unwrap()));
    game
}
