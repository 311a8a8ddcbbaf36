//! Where a FEN ends, when words or cells follow it.

use super::{Doubt, Error};
use crate::{
    notation::{FenError, excerpt},
    rules::Position,
};

/// The position that `text` begins with, and what follows it.
pub(super) fn split<'a>(
    text: &'a str,
    doubts: &mut Vec<Doubt>,
) -> Result<(Position, &'a str), Error> {
    let rest = after_pieces(text, doubts)?;
    // A fault that touches the FEN is included, for the parser to name.
    let is_touching = |c: char| c.is_alphanumeric() || c == ':' || c == '-';
    let touching = rest.strip_suffix(rest.trim_start_matches(is_touching)).unwrap_or_default();
    let (fen, rest) =
        text.split_at(text.len() - rest.len() + touching.trim_end_matches([':', '-']).len());
    match fen.parse() {
        Ok(position) => Ok((position, rest)),
        Err(FenError::Shape(_)) => Err(FenError::Shape(excerpt(text)).into()),
        Err(error) => Err(error.into()),
    }
}

/// What follows the second list of pieces.
fn after_pieces<'a>(text: &'a str, doubts: &mut Vec<Doubt>) -> Result<&'a str, Error> {
    let Some((colon, _)) = text.match_indices(':').nth(1) else { return Ok("") };
    let list = text[colon + 1..].trim_start();
    let mut rest = list.strip_prefix(|c| "BWRbwr".contains(c)).unwrap_or(list);
    while let Some(piece) = Piece::at(rest) {
        let is_fraction = piece
            .rest
            .strip_prefix(['.', '/'])
            .is_some_and(|rest| rest.starts_with(char::is_numeric));
        if piece.joint.contains(',') && (is_fraction || is_date(piece.number)) {
            let is_decimal = piece.rest.starts_with('.') && !is_date(piece.number);
            if is_decimal && !piece.number.starts_with('0') {
                doubts.push(Doubt::Note(excerpt(piece.number.trim())));
            }
            break;
        }
        // A last number after a space may begin a note, unless the FEN is spaced like that.
        let earlier = &text[..text.len() - rest.len()];
        let is_dash = piece.joint.contains('-');
        let is_usual = earlier.contains(if is_dash { " -" } else { ", " });
        if piece.joint.contains(' ') && !is_usual && !continues(piece.rest) {
            match (is_dash, begins_words(piece.rest)) {
                (true, true) => {
                    doubts.push(Doubt::Note(excerpt(rest.trim())));
                    break;
                }
                (_, false) if piece.is_king || !is_dash => {}
                _ => return Err(Error::PieceOrNote(excerpt(rest.trim()))),
            }
        }
        rest = piece.rest;
        if !continues(rest) {
            mind_lost_comma(rest, doubts)?;
            break;
        }
    }
    Ok(rest)
}

/// Looks for pieces that have lost their comma, in the `rest` that follows a list.
fn mind_lost_comma(rest: &str, doubts: &mut Vec<Doubt>) -> Result<(), Error> {
    let Some(piece) = rest.strip_prefix([' ', '.']).and_then(Piece::at) else { return Ok(()) };
    let is_last = piece.rest.trim().is_empty();
    if piece.is_king || (continues(piece.rest) && piece.rest.starts_with(',')) {
        return Err(Error::PieceOrNote(excerpt(rest.trim())));
    } else if is_last && piece.number.trim().parse().is_ok_and(|square| (1..=32).contains(&square))
    {
        doubts.push(Doubt::Note(excerpt(rest.trim())));
    }
    Ok(())
}

/// An entry of a list, with the comma, dash and spaces before it.
struct Piece<'a> {
    joint: &'a str,
    is_king: bool,
    /// The text from its digits on.
    number: &'a str,
    rest: &'a str,
}

impl<'a> Piece<'a> {
    fn at(text: &'a str) -> Option<Self> {
        let spaced = text.trim_start_matches(' ');
        let entry = spaced.strip_prefix([',', '-']).unwrap_or(spaced).trim_start_matches(' ');
        let king = entry.strip_prefix(['K', 'k']);
        let number = king.unwrap_or(entry).trim_start_matches(' ');
        let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
        let joint = &text[..text.len() - entry.len()];
        (rest.len() < number.len()).then_some(Self { joint, is_king: king.is_some(), number, rest })
    }
}

/// Whether a comma or a dash, and another piece, come next.
fn continues(text: &str) -> bool {
    Piece::at(text).is_some_and(|piece| piece.joint.contains([',', '-']))
}

fn begins_words(text: &str) -> bool {
    let words = text.trim_start();
    !words.is_empty()
        && !words.starts_with(['.', '"', '\'', '”', ']', '#', ':', ','])
        && !words.starts_with("moves ")
}

/// Whether `text` begins as `2024-01-05`, `5/1/24` or `05.01.2024` does.
pub(super) fn is_date(text: &str) -> bool {
    ['-', '/', '.'].into_iter().any(|separator| {
        let word = text.split(|c: char| !c.is_ascii_digit() && c != separator).next();
        let lengths = Vec::from_iter(word.unwrap_or_default().split(separator).map(str::len));
        // With dashes and no long year, it could be a capture.
        let has_year = lengths.contains(&4) || separator != '-';
        matches!(lengths[..], [1..=4, 1..=2, 1..=4]) && has_year
    })
}
