//! How the Hub protocol writes its lines, boards and moves, for an engine and a runner alike.

use super::excerpt;
use crate::rules::{Bitboard, Color, Move, Position, PositionError, Square};

/// The parameter that says whether `pos=` is turned round with the colours swapped.
pub const TURNED_BOARD: &str = "turned-board";
/// A score counts hundredths of a man. A forced win is this many, less one for each ply.
pub const WIN: i32 = 10_000;
/// A score beyond this is a forced win or loss.
pub const DECISIVE: i32 = 9_000;

/// Why a part of a line cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum HubError {
    #[error("a quotation mark is not closed")]
    OpenQuote,
    #[error("{key} needs a number, not '{text}'")]
    NoNumber { key: &'static str, text: String },
    #[error("pos needs B or W and 32 squares of b, B, w, W or e, not '{0}'")]
    NoBoard(String),
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error("{text} is illegal: the legal moves are {legal}")]
    IllegalMove { text: String, legal: String },
}

/// The `key=value` words of a line. A bare key has an empty value, and `=` may stand apart.
pub struct Arguments<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Arguments<'a> {
    /// Reads the words after a command.
    pub fn read(mut text: &'a str) -> Result<Self, HubError> {
        let mut pairs = Vec::new();
        while !text.is_empty() {
            let key_end = text.find(|c: char| c == '=' || c.is_whitespace());
            let (key, rest) = text.split_at(key_end.unwrap_or(text.len()));
            let (value, rest) = match rest.trim_start().strip_prefix('=').map(str::trim_start) {
                Some(quoted) if quoted.starts_with('"') => {
                    quoted[1..].split_once('"').ok_or(HubError::OpenQuote)?
                }
                Some(plain) => plain.split_once(char::is_whitespace).unwrap_or((plain, "")),
                None => ("", rest),
            };
            pairs.push((key, value));
            text = rest.trim_start();
        }
        Ok(Self(pairs))
    }

    /// The value of a key, which is empty if the key stands alone.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|pair| pair.0 == key).map(|pair| pair.1)
    }

    /// The number under a key, if the key is there.
    pub fn number(&self, key: &'static str) -> Result<Option<f64>, HubError> {
        let read = |text: &str| {
            let number = text.parse().ok().filter(|number: &f64| number.is_finite());
            number.ok_or_else(|| HubError::NoNumber { key, text: excerpt(text) })
        };
        self.get(key).map(read).transpose()
    }
}

/// The side to move, and then a letter for each square.
pub fn parse_position(text: &str) -> Result<Position, HubError> {
    let refusal = || HubError::NoBoard(excerpt(text));
    let (turn, squares) = match text.as_bytes() {
        [b'B', squares @ ..] => (Color::Black, squares),
        [b'W', squares @ ..] => (Color::White, squares),
        _ => return Err(refusal()),
    };
    if squares.len() != 32 || squares.iter().any(|letter| !b"bBwWe".contains(letter)) {
        return Err(refusal());
    }
    let holding = |letters: &[u8; 2]| {
        Bitboard::FULL
            .into_iter()
            .filter(|square| letters.contains(&squares[square.index()]))
            .collect()
    };
    Ok(Position::new(holding(b"bB"), holding(b"wW"), holding(b"BW"), turn)?)
}

/// A position as Hub writes it.
pub fn position_text(position: &Position) -> String {
    let letter = |square: Square| {
        let holds = |color| position.pieces(color).contains(square);
        match (holds(Color::Black), holds(Color::White), position.kings().contains(square)) {
            (true, _, false) => 'b',
            (true, _, true) => 'B',
            (_, true, false) => 'w',
            (_, true, true) => 'W',
            _ => 'e',
        }
    };
    let mut text = vec![if position.turn() == Color::Black { 'B' } else { 'W' }];
    text.extend((1..=32).filter_map(Square::new).map(letter));
    text.into_iter().collect()
}

/// The move from the first square to the second that takes the rest, in any order.
pub fn parse_move(position: &Position, text: &str) -> Result<Move, HubError> {
    let squares: Option<Vec<Square>> =
        text.split(['-', 'x']).map(|digits| Square::new(digits.parse().ok()?)).collect();
    let legal = position.legal_moves();
    let found = match squares.as_deref() {
        Some([from, to, taken @ ..]) => {
            let taken: Bitboard = taken.iter().copied().collect();
            legal.iter().find(|mv| (mv.from(), mv.to(), mv.captured()) == (*from, *to, taken))
        }
        _ => None,
    };
    found.copied().ok_or_else(|| {
        let choices: Vec<String> = legal.iter().map(|&mv| move_text(mv)).collect();
        HubError::IllegalMove { text: excerpt(text), legal: choices.join(" ") }
    })
}

/// A capture is its first square, its last, and then the squares that it takes.
pub fn move_text(mv: Move) -> String {
    if !mv.is_capture() {
        return mv.to_string();
    }
    let squares = [mv.from(), mv.to()].into_iter().chain(mv.captured());
    squares.map(|square| square.to_string()).collect::<Vec<_>>().join("x")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::testing::{any_position, seeded};

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn boards_and_moves_round_trip(position in any_position()) {
            prop_assert_eq!(parse_position(&position_text(&position)), Ok(position));
            for mv in position.legal_moves() {
                // Two routes that take the same pieces are one move to Hub.
                let read = parse_move(&position, &move_text(mv)).unwrap();
                prop_assert_eq!(position.play(read), position.play(mv));
            }
        }
    }
}
