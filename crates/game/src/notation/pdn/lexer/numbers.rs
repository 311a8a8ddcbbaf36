//! Tokens that begin with a digit: moves, move numbers and results.

use super::{Kind, MoveText, Scanned, is_dash, is_separator, spaces, words::begins_glued_move};
use crate::{
    notation::{digits, moves::may_join, pdn::record::DOUBLE_FORFEIT, span},
    rules::Square,
};

/// A longer number, such as a year, is a word.
pub(super) const MAX_DIGITS: usize = 3;

pub(super) fn scan(text: &str, in_variation: bool, is_all: bool) -> Option<Scanned<'_>> {
    usual(text).or_else(|| any_spelling(text, in_variation, is_all))
}

fn any_spelling(text: &str, in_variation: bool, is_all: bool) -> Option<Scanned<'_>> {
    if let Some(rest) = after_half(text) {
        let second = spaces(rest).strip_prefix(is_dash).and_then(|it| after_half(spaces(it)));
        return Some((Kind::Result("1/2-1/2"), second.or(rest.starts_with('\n').then_some(rest))?));
    }
    let (first, rest) = digits(text);
    let value = first.parse().ok().filter(|_| first.len() <= 2 * MAX_DIGITS)?;
    // `7`, `7.`, `7...` or `7. ...`.
    let number = || {
        let dots = span(rest, |c| matches!(c, '.' | ' ' | '\t' | '…')).0.trim_end();
        // An ellipsis has three bytes, and so counts as three dots.
        let count = dots.bytes().filter(|byte| !byte.is_ascii_whitespace()).count();
        Some((Kind::Number { value, dots: count }, &rest[dots.len()..]))
    };
    match rest.chars().next() {
        Some('.') => number(),
        _ if first.len() > MAX_DIGITS => None,
        // In `1: 11-15` the colon joins no squares.
        _ if rest.strip_prefix(": ").is_some_and(begins_glued_move) => {
            Some((Kind::Number { value, dots: 0 }, &rest[1..]))
        }
        Some(')') if !in_variation => Some((Kind::Number { value, dots: 1 }, &rest[1..])),
        next => move_or_result(first, rest, is_all)
            .or_else(|| spaced_move(value, rest))
            .or_else(|| number().filter(|_| next.is_none_or(|c| c.is_whitespace() || c == '…'))),
    }
}

/// A short cut for nearly all tokens of a clean file: `7.` or `11-15`, before the next number.
fn usual(text: &str) -> Option<Scanned<'_>> {
    let (first, rest) = Some(digits(text)).filter(|it| (1..=2).contains(&it.0.len()))?;
    match rest.as_bytes() {
        [b'.', b' ', b'0'..=b'9', ..] => {
            Some((Kind::Number { value: first.parse().ok()?, dots: 1 }, &rest[1..]))
        }
        [b'-' | b'x', ..] => {
            let (second, rest) = digits(&rest[1..]);
            let written = &text[..text.len() - rest.len()];
            let is_whole = matches!(rest.as_bytes(), [b'\n', ..] | [b' ', b'0'..=b'9' | b'{', ..]);
            // Three bytes could be a result.
            let is_move = is_whole && (1..=2).contains(&second.len()) && written.len() > 3;
            is_move.then_some((Kind::Move(MoveText::from(written).ok()?), rest))
        }
        _ => None,
    }
}

fn after_half(text: &str) -> Option<&str> {
    ["½", "1/2", "0.5"].into_iter().find_map(|half| text.strip_prefix(half))
}

/// `11 15`, but not the move number and half a move in `4 8-11`.
fn spaced_move(from: u32, rest: &str) -> Option<Scanned<'_>> {
    let (to, rest) = digits(spaces(rest));
    let (from, to) = (Square::new(from)?, Square::new(to.parse().ok()?)?);
    let is_end = |c: char| c.is_whitespace() || ",;!?*{()".contains(c);
    let is_alone = rest.is_empty() || rest.starts_with(".\n") || rest.starts_with(is_end);
    let text = MoveText::from(&format!("{from}-{to}")).ok()?;
    (is_alone && !spaces(rest).starts_with(is_separator) && may_join(from, to))
        .then_some((Kind::Move(text), rest))
}

fn move_or_result<'a>(first: &str, mut rest: &'a str, is_all: bool) -> Option<Scanned<'a>> {
    let mut text = MoveText::new();
    first.chars().for_each(|digit| text.push(digit));
    // In `11-15 - 23-19` the spaced dash is punctuation; in `2 - 11 - 18` it is not.
    let mut spaces_allowed = true;
    while let Some(joined) = spaces(rest).strip_prefix(is_separator) {
        let (square, after) = digits(joined.trim_start());
        if after.is_empty() && !is_all {
            return Some((Kind::Move(text), after));
        }
        let separator = &rest[..rest.len() - after.len() - square.len()];
        let spaced = separator.bytes().any(|byte| byte.is_ascii_whitespace());
        let cross = separator.chars().any(|c| matches!(c, 'x' | 'X' | '×'));
        let fits =
            (1..=MAX_DIGITS).contains(&square.len()) && text.remaining_capacity() > MAX_DIGITS;
        if !fits || (spaced && !spaces_allowed && !cross) {
            break;
        }
        text.push(if cross { 'x' } else { '-' });
        square.chars().for_each(|digit| text.push(digit));
        (rest, spaces_allowed) = (after, spaced);
    }
    let kind = match text.as_str() {
        _ if text.len() == first.len() => return None,
        "1-0" | "2-0" => Kind::Result("1-0"),
        "0-1" | "0-2" => Kind::Result("0-1"),
        "1-1" => Kind::Result("1/2-1/2"),
        "0-0" => Kind::Result(DOUBLE_FORFEIT),
        _ => Kind::Move(text),
    };
    Some((kind, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_changes_no_token() {
        let shown = |(kind, rest): Scanned| match kind {
            Kind::Move(text) => format!("move {text}|{rest}"),
            Kind::Number { value, dots } => format!("number {value} {dots}|{rest}"),
            _ => String::new(),
        };
        let parts = ["0", "1", "2", "15", "-", "x", ".", ". ", " ", "\n", "{", "/", ":"];
        let mut taken = 0;
        for index in 0..parts.len().pow(5) {
            let part = |place| parts[index / parts.len().pow(place) % parts.len()];
            let text = String::from_iter((0..5).map(part));
            let Some(quick) = usual(&text).map(shown) else { continue };
            taken += 1;
            for is_all in [false, true] {
                assert_eq!(any_spelling(&text, false, is_all).map(shown).as_ref(), Some(&quick));
            }
        }
        assert!(taken > 1000, "{taken}");
    }
}
