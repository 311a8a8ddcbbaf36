//! Where a game leaves the opening book.

use whilter_engine::book::{Book, Variety, good_enough};
use whilter_game::rules::{Move, Position};

/// The move with which a game leaves the book for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Departure {
    /// Counted from 1.
    pub(super) ply: usize,
    /// The book's best move, unless the book had run out.
    pub(super) instead: Option<Move>,
}

impl Departure {
    /// Finds it among a game's moves, each with the position before it. There is none if the game
    /// was never in the book, or ends there.
    pub(super) fn find(book: &Book, turns: &[(Position, Move)]) -> Option<Self> {
        Self::among(turns, |position| {
            good_enough(&book.moves(position), Variety::Sound).map(|found| found.mv).collect()
        })
    }

    fn among(
        turns: &[(Position, Move)],
        book_moves: impl Fn(&Position) -> Vec<Move>,
    ) -> Option<Self> {
        // From the end, since a game may stray and transpose back. A forced move leaves nothing.
        let choices = turns.iter().enumerate().filter(|(_, turn)| turn.0.legal_moves().len() > 1);
        let mut first_beyond = None;
        for (index, (position, played)) in choices.rev() {
            let (known, ply) = (book_moves(position), index + 1);
            match known.first() {
                None => first_beyond = Some(Self { ply, instead: None }),
                Some(_) if known.iter().any(|&mv| mv.is_same(*played)) => {
                    return first_beyond;
                }
                Some(&best) => return Some(Self { ply, instead: Some(best) }),
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use whilter_game::notation::pdn::Reader;

    fn turns(moves: &str) -> Vec<(Position, Move)> {
        let record = Reader::new(moves.as_bytes()).next().unwrap().unwrap();
        record.positions().zip(record.moves()).collect()
    }

    #[test]
    fn a_game_leaves_by_another_move_or_where_the_book_runs_out() {
        let book = [turns("11-15 23-19 8-11 22-17 9-13 17-14"), turns("11-15 22-18")].concat();
        let book_moves = |position: &Position| {
            book.iter().filter(|turn| turn.0 == *position).map(|turn| turn.1).collect()
        };
        for (game, expected) in [
            ("9-13 22-18", Some((1, Some("11-15")))),
            ("11-15 23-19 9-14 22-17", Some((3, Some("8-11")))),
            ("11-15 22-17 8-11 23-19 4-8", Some((5, Some("9-13")))),
            ("11-15 22-18 15x22 25x18 8-11", Some((4, None))),
            ("11-15 23-19 8-11", None),
            ("[FEN \"B:W32:B1\"] 1-5 32-28", None),
        ] {
            let found = Departure::among(&turns(game), book_moves);
            let found = found.map(|found| (found.ply, found.instead.map(|mv| mv.to_string())));
            assert_eq!(found, expected.map(|(ply, mv)| (ply, mv.map(String::from))), "{game}");
        }
    }
}
