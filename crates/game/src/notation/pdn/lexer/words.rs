//! Text outside brackets and braces: words, footnotes, bare FENs and lettered moves.

use super::{Context, Gap, Kind, Scanned, is_dash, is_separator, line, spaces};
use crate::notation::{digits, find_fen, pdn::begins_tag, span};

/// A word ends at a space, a bracket, or a move that is glued to it.
pub(super) fn word(text: &str) -> Scanned<'_> {
    if let Some(lettered) = lettered_move(text) {
        return lettered;
    }
    let mut in_number = false;
    let end = text.char_indices().find(|&(at, c)| {
        let is_glued = !in_number && begins_glued_move(&text[at..]);
        in_number = c.is_ascii_digit() || (in_number && is_separator(c));
        at > 0 && (c.is_whitespace() || "{}()[".contains(c) || is_glued)
    });
    let (word, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
    (Kind::Prose { text: word.to_owned(), loose: true }, rest)
}

pub(super) fn begins_glued_move(text: &str) -> bool {
    let (from, rest) = digits(text);
    let to = rest.strip_prefix(|c| is_separator(c) && c != ':');
    (1..=2).contains(&from.len()) && to.is_some_and(|to| !digits(to).0.is_empty())
}

/// `c3-d4`, `c3d4` or `d4xf6xh8`, or a square by itself.
fn lettered_move(text: &str) -> Option<Scanned<'_>> {
    let is_square = |text: &&str| matches!(text.as_bytes(), [b'a'..=b'h', b'1'..=b'8', ..]);
    let mut rest = &Some(text).filter(is_square)?[2..];
    while let Some(next) = Some(rest.strip_prefix(is_separator).unwrap_or(rest)).filter(is_square) {
        rest = &next[2..];
    }
    let written = &text[..text.len() - rest.len()];
    (written.len() > 2 || rest.starts_with(char::is_whitespace))
        .then(|| (Kind::Lettered(written.to_owned()), rest))
}

/// A move or a FEN with numbers for its lettered squares, unless one of those is a light square.
/// The first mover starts on ranks 1 to 3, so a1 is square 4.
pub(in super::super) fn number_squares(mut text: &str) -> Option<String> {
    let mut numbered = String::new();
    while let Some(first) = text.chars().next() {
        if let [file @ b'a'..=b'h', rank @ b'1'..=b'8', ..] = text.as_bytes() {
            let (file, rank) = (file - b'a', rank - b'1');
            numbered.extend(numbered.ends_with(char::is_numeric).then_some('-'));
            numbered += &((file + rank) % 2 == 0).then(|| 4 * rank + 4 - file / 2)?.to_string();
            text = &text[2..];
        } else {
            numbered.push(if is_dash(first) || first == '×' { '-' } else { first });
            text = &text[first.len_utf8()..];
        }
    }
    Some(numbered)
}

/// A footnote or a bare FEN, if one begins this line.
pub(super) fn whole_line(text: &str, context: Context) -> Option<Scanned<'_>> {
    let (first, mut rest) = (context.gap == Gap::LineEnd).then(|| line(text))?;
    if !begins_footnote(text) {
        let label = first[..find_fen(first)?].trim_matches(|c: char| !c.is_alphanumeric());
        let is_bare = label.is_empty() || label.eq_ignore_ascii_case("FEN");
        return is_bare.then(|| (Kind::BareFen(first.to_owned()), rest));
    }
    // A footnote runs on to a blank line, a tag, a numbered move or the next footnote.
    while let Some(next) = rest.strip_prefix('\n').map(spaces) {
        let is_play = next.starts_with('*') || numbered_move(next).is_some();
        if next.starts_with('\n') || is_play || begins_tag(next) || begins_footnote(next) {
            break;
        }
        rest = line(next).1;
    }
    let note = text[..text.len() - rest.len()].trim().replace('{', "(").replace('}', ")");
    // As a comment after a blank line, it would open the next game.
    Some((if context.after_blank_line { Kind::aside(&note) } else { Kind::Comment(note) }, rest))
}

/// Books letter their notes: `A---Here 9-14 loses`.
fn begins_footnote(text: &str) -> bool {
    let (letters, rest) = span(text, |c| c.is_ascii_uppercase());
    let has_dashes = rest.starts_with('—') || span(rest, is_dash).0.chars().count() >= 2;
    (1..=2).contains(&letters.len()) && has_dashes
}

/// The number of the move that `text` begins with, if it has one.
fn numbered_move(text: &str) -> Option<u32> {
    let (number, rest) = digits(text);
    let has_move =
        rest.strip_prefix('.')?.trim_start_matches(['.', ' ']).starts_with(char::is_numeric);
    number.parse().ok().filter(|_| has_move)
}

/// The number of the first move in `text` that has one.
pub(in super::super) fn first_move_number(text: &str) -> Option<u32> {
    let mut starts =
        text.match_indices('.').map(|(at, _)| text[..at].trim_end_matches(char::is_numeric));
    starts.find_map(|before| numbered_move(&text[before.len()..]))
}
