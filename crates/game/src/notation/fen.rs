//! Positions as PDN FEN: `B:W21,22,K30:B1,2,K9`.

use std::{fmt, str::FromStr};

use super::excerpt;
use crate::rules::{Bitboard, Color, Position, PositionError, Square};

/// Why a text is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// It is not three fields parted by colons.
    #[error("'{0}' is not a FEN: expected the side to move and two lists, as in B:W21-32:B1-12")]
    Shape(String),
    /// The first field names no side.
    #[error("the side to move must be B or W, not '{0}'")]
    Turn(String),
    /// A list does not start with its side.
    #[error("a list of pieces must start with B or W, unlike '{0}'")]
    ListColor(String),
    /// Both lists belong to one side.
    #[error("{0}'s pieces are listed twice")]
    ListedTwice(Color),
    /// An entry of a list cannot be read.
    #[error("'{0}' is not a square, a king (K5) or a rising range (1-12)")]
    Entry(String),
    /// A number is no square.
    #[error("square {0} is outside 1-32")]
    OffBoard(String),
    /// The pieces cannot stand so.
    #[error(transparent)]
    Position(#[from] PositionError),
}

impl FromStr for Position {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        let mut fields = unwrap_tag(text).split(':').map(str::trim);
        let (Some(turn), Some(first), Some(second), true) =
            (fields.next(), fields.next(), fields.next(), fields.all(is_counter))
        else {
            return Err(FenError::Shape(excerpt(text.trim())));
        };
        let Some((turn, "")) = split_color(turn) else {
            return Err(FenError::Turn(excerpt(turn)));
        };
        let mut sides = [None; 2];
        let mut kings = Bitboard::EMPTY;
        for field in [first, second] {
            let (color, list) =
                split_color(field).ok_or_else(|| FenError::ListColor(excerpt(field)))?;
            if sides[color.index()].replace(read_list(list, &mut kings)?).is_some() {
                return Err(FenError::ListedTwice(color));
            }
        }
        let [black, white] = sides.map(Option::unwrap_or_default);
        Ok(Self::new(black, white, kings, turn)?)
    }
}

/// Some libraries add the plies without progress and the move number, as in `:H0:F1`.
fn is_counter(field: &str) -> bool {
    field.strip_prefix(['H', 'h', 'F', 'f']).is_some_and(|count| count.parse::<u32>().is_ok())
}

/// Where the first thing in `text` begins that is meant as a FEN, even if it is mistyped: a lone
/// letter, a colon, and a list of pieces.
pub(crate) fn find_fen(text: &str) -> Option<usize> {
    text.match_indices(':').find_map(|(colon, _)| {
        let label = text[..colon].trim_end().strip_suffix(|c: char| c.is_ascii_alphabetic())?;
        let (_, list) = split_color(text[colon + 1..].trim_start())?;
        let pieces = list.trim_start().trim_start_matches(['K', 'k', ' ']);
        let lists_pieces = pieces.starts_with(|c: char| c.is_ascii_digit() || c == ':');
        (lists_pieces && !label.ends_with(char::is_alphanumeric)).then_some(label.len())
    })
}

/// Strips what surrounds a FEN in files and messages: `[FEN "..."]`, quotes and a final dot.
fn unwrap_tag(text: &str) -> &str {
    let wrapping = |c: char| c.is_whitespace() || "[]\"'“”‘’.\u{FEFF}".contains(c);
    let text = text.trim_matches(wrapping);
    match text.split_at_checked(3) {
        Some((word, rest)) if word.eq_ignore_ascii_case("FEN") => {
            rest.trim_start_matches(|c| wrapping(c) || c == ':')
        }
        _ => text,
    }
}

fn split_color(field: &str) -> Option<(Color, &str)> {
    let black = field.strip_prefix(['B', 'b', 'R', 'r']).map(|rest| (Color::Black, rest));
    black.or_else(|| field.strip_prefix(['W', 'w']).map(|rest| (Color::White, rest)))
}

/// Reads one side's pieces, and adds its kings to `kings`.
fn read_list(list: &str, kings: &mut Bitboard) -> Result<Bitboard, FenError> {
    let mut pieces = Bitboard::EMPTY;
    for entry in list.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
        let crowned = entry.strip_prefix(['K', 'k']);
        let range = crowned.unwrap_or(entry);
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        // `K1-K4` says the same as `K1-4`.
        let last = crowned.and(last.trim().strip_prefix(['K', 'k'])).unwrap_or(last);
        let first = read_square(first, entry)?;
        let last = read_square(last, entry)?;
        if first > last {
            return Err(FenError::Entry(excerpt(entry)));
        }
        let squares = Bitboard(u32::MAX << first.index() & u32::MAX >> (31 - last.index()));
        if let Some(square) = (pieces & squares).first() {
            return Err(PositionError::SquareUsedTwice(square).into());
        }
        pieces |= squares;
        if crowned.is_some() {
            *kings |= squares;
        }
    }
    Ok(pieces)
}

fn read_square(digits: &str, entry: &str) -> Result<Square, FenError> {
    let digits = digits.trim();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(FenError::Entry(excerpt(entry)));
    }
    digits.parse().ok().and_then(Square::new).ok_or_else(|| FenError::OffBoard(excerpt(digits)))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |color| if color == Color::Black { 'B' } else { 'W' };
        write!(f, "{}", letter(self.turn()))?;
        for color in [Color::White, Color::Black] {
            write!(f, ":{}", letter(color))?;
            for (index, square) in self.pieces(color).into_iter().enumerate() {
                let comma = if index > 0 { "," } else { "" };
                let crown = if self.kings().contains(square) { "K" } else { "" };
                write!(f, "{comma}{crown}{square}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::Serialize for Position {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::testing::{any_position, seeded};

    #[test]
    fn reads_every_spelling() {
        for text in [
            "B:W21,22,K30:B1,2,K9",
            "[FEN \"B:W21,22,K30:B1,2,K9.\"]",
            "'b:w21, 22, k30 : b1,2,k9.'",
            "B:W21,22,K30:B1,2,K9:H0:F1",
            "R:RK9,2,1:W21-22,K30,",
            "\u{FEFF}Fen: B:WK30-K30,021,22:B1 - 2,K 9\r\n",
        ] {
            assert_eq!(text.parse::<Position>().unwrap().to_string(), "B:W21,22,K30:B1,2,K9");
        }
        assert_eq!("B:W21-32:B1-12".parse(), Ok(Position::START));
        assert_eq!("W:W:B1".parse::<Position>().unwrap().to_string(), "W:W:B1");
    }

    #[test]
    fn refuses_with_the_cause() {
        for (text, cause) in [
            ("B:W5:B5", "square 5 is used twice"),
            ("B:W5,K5:B1", "square 5 is used twice"),
            ("B:W33:B1", "square 33 is outside 1-32"),
            ("B:W0:B1", "square 0 is outside 1-32"),
            ("B:W99999999999:B1", "square 99999999999 is outside 1-32"),
            ("B:W20:B29", "a Black man cannot stand on square 29"),
            ("B:W4:B10", "a White man cannot stand on square 4"),
            ("B:W20-32:B1", "White has 13 pieces"),
            ("X:W20:B1", "side to move"),
            ("B:W20:W21", "White's pieces are listed twice"),
            ("B:20:B1", "must start with B or W"),
            ("B:W22-21:B1", "'22-21' is not"),
            ("B:W21:B1 2", "'1 2' is not"),
            ("", "is not a FEN"),
        ] {
            let error = text.parse::<Position>().unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn round_trips(position in any_position()) {
            prop_assert_eq!(position.to_string().parse(), Ok(position));
        }
    }
}
