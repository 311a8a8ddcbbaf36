//! An opening's tree as a PDN game with variations.

use std::collections::HashSet;

use crate::{
    book::{Book, BookMove, Link, Variety, playable},
    notation::pdn::{Item, Line, Record},
    rules::{Color, Game, Position},
    score::Score,
};

/// `opening`, and then up to `plies` of the book's play. The main line is its best play, and a
/// variation is a move that it might play or that it has an answer to.
pub(crate) fn export(book: &Book, opening: &Game, plies: usize) -> Record {
    let mut record = Record::from(opening);
    let mut tree = Tree { book, written: HashSet::new() };
    record.main.items.extend(tree.play_from(*opening.position(), plies));
    record
}

struct Tree<'a> {
    book: &'a Book,
    written: HashSet<Position>,
}

impl Tree<'_> {
    fn play_from(&mut self, position: Position, plies: usize) -> Vec<Item> {
        let moves = self.book.moves(&position);
        let Some((best, others)) = moves.split_first().filter(|_| plies > 0) else {
            return Vec::new();
        };
        if !self.written.insert(position) {
            return vec![Item::Comment("transposes".to_owned())];
        }
        // First, so that a position that several lines reach is written in the best of them.
        let rest = self.play_from(position.play(best.mv), plies - 1);
        let mut items = scored(&position, best);
        for other in others {
            let after = position.play(other.mv);
            let is_answered = !self.book.moves(&Link::from(after).position).is_empty();
            if is_answered || playable(&moves, Variety::Sound).any(|found| found == *other) {
                let line = [scored(&position, other), self.play_from(after, plies - 1)].concat();
                items.push(Item::Variation(Line { start: position, items: line }));
            }
        }
        [items, rest].concat()
    }
}

/// A move and, unless it is forced, its score for Black in men.
fn scored(position: &Position, found: &BookMove) -> Vec<Item> {
    let for_black = if position.turn() == Color::Black { found.score } else { -found.score };
    let note = match for_black.centimen() {
        Some(score) if !for_black.is_decisive() => format!("{:+.2}", f64::from(score) / 100.0),
        _ if for_black > Score::DRAW => "Black wins".to_owned(),
        _ => "White wins".to_owned(),
    };
    let note = (position.legal_moves().len() > 1).then_some(Item::Comment(note));
    [Item::Move(found.mv)].into_iter().chain(note).collect()
}
