//! Positions as PDN FEN: `B:W21,22,K30:B1,2,K9`.

use std::{fmt, str::FromStr};

use arrayvec::ArrayString;

use super::{digits, excerpt, moves::push_square, span};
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
    /// This text at the end of a FEN could be part of it or not.
    #[error("'{0}' could be more pieces or a note: put quotes around the FEN")]
    PieceOrNote(String),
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
        match Self::read(&unwrap_tag(text).replace(",,", ","))? {
            (position, "" | ",") => Ok(position),
            (_, rest) if rest.starts_with(':') => Err(FenError::Shape(excerpt(text.trim()))),
            (_, rest) => Err(FenError::Entry(excerpt(rest.trim_start_matches([',', ' '])))),
        }
    }
}

impl Position {
    /// Reads the FEN that `text` begins with, and gives back what follows it.
    pub(crate) fn read(text: &str) -> Result<(Self, &str), FenError> {
        let shape = || FenError::Shape(excerpt(text.trim()));
        let mut fields = text.splitn(3, ':').map(str::trim_start);
        let [Some(turn), Some(first), Some(second)] = [(); 3].map(|()| fields.next()) else {
            return Err(shape());
        };
        let Some((turn, "")) = split_color(turn.trim_end()) else {
            return Err(FenError::Turn(excerpt(turn)));
        };
        let mut sides = [None; 2];
        let mut kings = Bitboard::EMPTY;
        let mut rest = "";
        for (field, is_last) in [(first, false), (second, true)] {
            let (color, mut list) =
                split_color(field).ok_or_else(|| FenError::ListColor(excerpt(field)))?;
            if is_last {
                (list, rest) = list.split_at(list.len() - after_list(first, list)?.len());
            }
            if sides[color.index()].replace(read_list(list, &mut kings)?).is_some() {
                return Err(FenError::ListedTwice(color));
            }
        }
        // Some libraries add the plies without progress and the move number, as in `:H0:F1`.
        while let Some(counter) =
            rest.strip_prefix(':').filter(|it| it.starts_with(char::is_alphanumeric))
        {
            match counter.strip_prefix(['H', 'h', 'F', 'f']).map(digits) {
                Some((count, after)) if !count.is_empty() => rest = after,
                _ if counter.contains(char::is_whitespace) => break,
                _ => return Err(shape()),
            }
        }
        let [black, white] = sides.map(Option::unwrap_or_default);
        Ok((Self::new(black, white, kings, turn)?, rest))
    }
}

/// What follows the pieces that the last `list` of a FEN begins with. A space is part of the list
/// if the FEN is spaced like that, or if no words follow.
fn after_list<'a>(first: &str, list: &'a str) -> Result<&'a str, FenError> {
    let piece = |text: &'a str, joint: Option<char>| {
        let text = span(text, |c| c == ' ').1;
        let entry = joint.map_or(Some(text), |joint| text.strip_prefix([joint]))?;
        let number = entry.trim_start_matches([' ', 'K', 'k']);
        let (square, rest) = digits(number);
        let is_fraction = rest.strip_prefix(['.', '/']).is_some_and(|it| !digits(it).0.is_empty());
        (!square.is_empty() && (joint != Some(',') || !(is_fraction || is_date(number))))
            .then_some(rest)
    };
    let entry = |text: &'a str, joint| {
        let rest = piece(text, joint)?;
        let is_range = |end: &&'a str| {
            rest.starts_with('-') || first.contains(" -") || piece(end, Some(',')).is_some()
        };
        Some(piece(rest, Some('-')).filter(is_range).unwrap_or(rest))
    };
    let mut rest = entry(list, None).unwrap_or(list);
    while let Some(after) = entry(rest, Some(',')) {
        let is_usual = || first.contains(", ") || list[..list.len() - rest.len()].contains(", ");
        let has_words = || {
            let words = after.trim_start();
            words.starts_with(char::is_alphanumeric) && !words.starts_with("moves ")
        };
        let is_spaced = rest.bytes().take(rest.len() - after.len()).any(|byte| byte == b' ');
        if is_spaced && has_words() && !is_usual() {
            return Err(FenError::PieceOrNote(excerpt(rest.trim())));
        }
        rest = after;
    }
    // A fault that touches the list is part of it, and gets its name there.
    Ok(rest.trim_start_matches(char::is_alphanumeric))
}

/// Whether `text` begins as `2024-01-05`, `5/1/24` or `05.01.2024` does.
pub(crate) fn is_date(text: &str) -> bool {
    let separator = digits(text).1.chars().next().filter(|c| matches!(c, '-' | '/' | '.'));
    separator.is_some_and(|separator| {
        let word = span(text, |c| c.is_ascii_digit() || c == separator).0;
        let mut lengths = word.split(separator).map(str::len);
        let lengths = [(); 4].map(|()| lengths.next().unwrap_or(0));
        // With dashes and no long year, it could be a capture.
        matches!(lengths, [1..=4, 1..=2, 1..=4, 0]) && (lengths.contains(&4) || separator != '-')
    })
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
    let wrapping = |c: char| c.is_whitespace() || "[]\"'“”‘’.;\u{FEFF}".contains(c);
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
    // An array is matched by a plain loop, which suits entries this short.
    for entry in list.split([',']).map(str::trim).filter(|entry| !entry.is_empty()) {
        let crowned = entry.strip_prefix(['K', 'k']);
        let range = crowned.unwrap_or(entry);
        let (first, last) = range.split_once(['-']).map_or((range, None), |it| (it.0, Some(it.1)));
        // `K1-K4` says the same as `K1-4`.
        let last = last.map(|it| crowned.and(it.trim().strip_prefix(['K', 'k'])).unwrap_or(it));
        let first = read_square(first, entry)?;
        let last = last.map_or(Ok(first), |last| read_square(last, entry))?;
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

/// It has room for the three letters, and for a king on every square.
fn fen_text(position: &Position) -> ArrayString<{ 5 + 4 * 32 }> {
    let mut text = ArrayString::new();
    text.push(if position.turn() == Color::Black { 'B' } else { 'W' });
    for (color, heading) in [(Color::White, ":W"), (Color::Black, ":B")] {
        text.push_str(heading);
        for (index, square) in position.pieces(color).into_iter().enumerate() {
            if index > 0 {
                text.push(',');
            }
            if position.kings().contains(square) {
                text.push('K');
            }
            push_square(&mut text, square);
        }
    }
    text
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&fen_text(self))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::Serialize for Position {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&fen_text(self))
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
            "[FEN \"B:W21,22,K30:B1,,2,K9;\"]",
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
            ("B:W21:B1 2", "'2' is not"),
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
