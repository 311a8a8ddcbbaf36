//! Moves as text: `11-15`, `2x11x18`, and the short `2x18`.

use std::{fmt, str::FromStr};

use arrayvec::{ArrayString, ArrayVec};

use super::excerpt;
use crate::rules::{Move, MoveList, Position, Square};

/// Why a text is not a legal move. Each variant starts with that text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// It is not squares joined by separators.
    #[error("'{0}' is not a move: expected squares such as 11-15 or 2x11x18")]
    Syntax(String),
    /// A number is no square.
    #[error("'{0}' has a square outside 1-32")]
    OffBoard(String),
    /// It fits these moves, which lead to different positions.
    #[error("{} is ambiguous: it could be {}", .0, join_moves(.1, " or "))]
    Ambiguous(String, Vec<Move>),
    /// It stops part of the way through these captures.
    #[error("{} is unfinished: the capture goes on as {}", .0, join_moves(.1, " or "))]
    Unfinished(String, Vec<Move>),
    /// One of these captures must be played instead.
    #[error("{} is illegal: the capture {} is compulsory", .0, join_moves(.1, " or "))]
    CaptureCompulsory(String, Vec<Move>),
    /// It is none of these legal moves.
    #[error("{} is illegal: the legal moves are {}", .0, join_moves(.1, " "))]
    Illegal(String, Vec<Move>),
    /// The position has no legal move.
    #[error("{0} is illegal: the side to move has no move and has lost")]
    GameOver(String),
}

/// The legal move that `text` stands for.
///
/// `-`, `x`, `X` and `:` all join squares. A capture may leave out landing squares when the
/// moves that fit lead to one position.
///
/// ```
/// use whilter_game::notation::parse_move;
///
/// let position = "B:W6,15,32:B1".parse()?;
/// assert_eq!(parse_move(&position, "1x19")?.to_string(), "1x10x19");
/// assert!(parse_move(&position, "1x10").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn parse_move(position: &Position, text: &str) -> Result<Move, MoveError> {
    let written: WrittenMove = text.trim().parse()?;
    if let Some(mv) = written.exact(position) {
        return Ok(mv);
    }
    let fitting = written.candidates(position);
    match fitting.first() {
        Some(&first) if fitting.iter().all(|mv| mv.is_same(first)) => Ok(first),
        Some(_) => Err(MoveError::Ambiguous(excerpt(text.trim()), fitting.to_vec())),
        None => Err(written.why_illegal(position, excerpt(text.trim()))),
    }
}

/// The squares of a move as someone wrote it: at least two, and at most nine jumps' worth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenMove(ArrayVec<Square, 10>);

impl FromStr for WrittenMove {
    type Err = MoveError;

    fn from_str(text: &str) -> Result<Self, MoveError> {
        let syntax = || MoveError::Syntax(excerpt(text));
        let mut squares = ArrayVec::new();
        for digits in text.as_bytes().split(|byte| matches!(byte, b'-' | b'x' | b'X' | b':')) {
            let digits = digits.trim_ascii();
            if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
                return Err(syntax());
            }
            // Capped, so that no number of digits overflows.
            let square = Square::new(
                digits.iter().fold(0, |sum, digit| (10 * sum + u32::from(digit - b'0')).min(99)),
            );
            let square = square.ok_or_else(|| MoveError::OffBoard(excerpt(text)))?;
            squares.try_push(square).map_err(|_| syntax())?;
        }
        if squares.len() < 2 { Err(syntax()) } else { Ok(Self(squares)) }
    }
}

impl WrittenMove {
    /// The legal move with exactly this route.
    fn exact(&self, position: &Position) -> Option<Move> {
        let mut exact = None;
        position.for_each_move(|mv| {
            if mv.from() == self.0[0] && mv.route().eq(self.0.iter().copied()) {
                exact = Some(mv);
            }
        });
        exact
    }

    /// The legal moves that fit: the one with exactly this route, or else all that it shortens.
    pub(crate) fn candidates(&self, position: &Position) -> MoveList {
        let exact = self.exact(position);
        let ends = (self.0[0], self.0[self.0.len() - 1]);
        let mut fitting = MoveList::new();
        position.for_each_move(|mv| {
            let is_shortened = || (mv.from(), mv.to()) == ends && self.lies_along(mv);
            if exact.map_or_else(is_shortened, |exact| exact == mv) {
                fitting.push(mv);
            }
        });
        fitting
    }

    /// Whether `mv` visits the written squares in their order.
    fn lies_along(&self, mv: Move) -> bool {
        let mut route = mv.route();
        self.0.iter().all(|&square| route.any(|visited| visited == square))
    }

    fn why_illegal(&self, position: &Position, text: String) -> MoveError {
        let legal = position.legal_moves().to_vec();
        let begun = |mv: &Move| mv.from() == self.0[0] && self.lies_along(*mv);
        if legal.is_empty() {
            MoveError::GameOver(text)
        } else if legal.iter().any(begun) {
            MoveError::Unfinished(text, legal.into_iter().filter(begun).collect())
        } else if position.has_capture() {
            MoveError::CaptureCompulsory(text, legal)
        } else {
            MoveError::Illegal(text, legal)
        }
    }
}

/// Whether something among the words of `text` is shaped like a move, and not like a date or a score.
pub fn holds_move(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_digit() && !"-x".contains(c));
    words.any(|word| {
        let written = word.trim_matches(['-', 'x']).parse::<WrittenMove>();
        written.is_ok_and(|WrittenMove(squares)| {
            squares.len() == 2 && may_join(squares[0], squares[1]) || word.contains('x')
        })
    })
}

/// Whether a step or a capture could lead from one square to the other.
pub(crate) fn may_join(from: Square, to: Square) -> bool {
    matches!(from.index().abs_diff(to.index()), 3..=5 | 7 | 9 | 14 | 16 | 18)
}

/// The moves as text, with `separator` between them.
pub fn join_moves(moves: &[Move], separator: &str) -> String {
    let mut text = String::with_capacity(6 * moves.len());
    for (index, &mv) in moves.iter().enumerate() {
        text.push_str(if index > 0 { separator } else { "" });
        text.push_str(&move_text(mv));
    }
    text
}

/// Adds a square's number. Through `write!`, that would take most of the time of writing a game.
pub(super) fn push_square<const N: usize>(text: &mut ArrayString<N>, square: Square) {
    let digit = |value: u8| char::from(b'0' + value % 10);
    if square.number() >= 10 {
        text.push(digit(square.number() / 10));
    }
    text.push(digit(square.number()));
}

fn move_text(mv: Move) -> ArrayString<32> {
    let mut text = ArrayString::new();
    for square in mv.route() {
        if !text.is_empty() {
            text.push(if mv.is_capture() { 'x' } else { '-' });
        }
        push_square(&mut text, square);
    }
    text
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&move_text(*self))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::Serialize for Move {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&move_text(*self))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::testing::{any_position, seeded};

    /// The position after the move, or the error.
    fn play(fen: &str, text: &str) -> String {
        let position: Position = fen.parse().unwrap();
        parse_move(&position, text)
            .map_or_else(|e| e.to_string(), |mv| position.play(mv).to_string())
    }

    #[test]
    fn a_short_form_must_lead_to_one_position() {
        let fork = "B:W6,7,14,15:B2";
        assert_eq!(play(fork, "2x18"), "2x18 is ambiguous: it could be 2x9x18 or 2x11x18");
        assert_eq!(play(fork, "2x9x18"), "W:W7,15:B18");
        assert_eq!(play(fork, "02-11 : 18"), "W:W6,14:B18");
        for text in ["10x17x26x19x10", "10X19X26X17X10", "10x10", "10x26x10"] {
            assert_eq!(play("B:W14,15,22,23,32:BK10", text), "W:W32:BK10");
        }
    }

    #[test]
    fn an_exact_route_beats_a_short_form() {
        let position = "B:W6,7,14,15,16,22,23:BK2".parse().unwrap();
        for mv in Position::legal_moves(&position) {
            assert_eq!(parse_move(&position, &mv.to_string()), Ok(mv));
        }
    }

    #[test]
    fn a_capture_is_finished_and_ends_on_the_king_row() {
        let unfinished = "1x10 is unfinished: the capture goes on as 1x10x19";
        assert_eq!(play("B:W6,15,32:B1", "1x10"), unfinished);
        assert_eq!(play("B:W6,15,32:B1", "1x19"), "W:W32:B19");
        assert_eq!(play("B:W26,27:B22", "22x31"), "W:W27:BK31");
        assert!(play("B:W26,27:B22", "22x31x24").contains("the capture 22x31 is compulsory"));
    }

    #[test]
    fn refuses_with_the_cause() {
        for (text, cause) in [
            ("11", "not a move"),
            ("11-", "not a move"),
            ("e2e4", "not a move"),
            ("1-2-3-4-5-6-7-8-9-10-11", "not a move"),
            ("11-35", "outside 1-32"),
            ("11-14", "the legal moves are"),
        ] {
            assert!(play("B:W21-32:B1-12", text).contains(cause), "{text}");
        }
        assert!(play("B:W32:B28", "28-32").contains("has lost"));
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn round_trips(position in any_position()) {
            for mv in position.legal_moves() {
                prop_assert_eq!(parse_move(&position, &mv.to_string()), Ok(mv));
            }
        }
    }
}
