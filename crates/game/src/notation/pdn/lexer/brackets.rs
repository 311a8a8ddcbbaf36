//! Tokens that begin with a bracket: tags, comments, variations and asides.

use super::{Kind, Scanned, is_mark, is_separator, numbers::MAX_DIGITS, spaces};
use crate::notation::{
    digits,
    pdn::{Fault, MAX_TAG_CHARS, begins_tag, tag},
    span,
};

/// A tag, or a phrase in brackets.
pub(super) fn square(text: &str) -> Option<Scanned<'_>> {
    // Room for a name, and for a value whose characters are wide or escaped.
    let end = text.bytes().take(5 * MAX_TAG_CHARS).take_while(|&byte| byte != b'\n').count();
    let (line, after_line) = (0..4).find_map(|back| text.split_at_checked(end - back))?;
    match tag(line) {
        Some(Ok((name, value, length))) => Some((Kind::Tag { name, value }, &text[length..])),
        Some(Err(fault)) => Some((fault.into(), after_line)),
        None => line.find(']').map(|at| (Kind::aside(&text[..=at]), &text[at + 1..])),
    }
}

/// A comment may quote a tag. But if a line begins with one and no `}` comes before the next `{`,
/// the brace was forgotten, and the next game must not be lost with it.
pub(super) fn comment(text: &str, is_all: bool) -> Scanned<'_> {
    let (inside, closed) = span(&text[1..], |c| c != '}');
    let tag = inside.match_indices("\n[").map(|it| it.0).find(|at| begins_tag(&inside[at + 1..]));
    match tag {
        Some(at) if inside[at..].contains('{') || (is_all && closed.is_empty()) => {
            (Fault::Unclosed('{').into(), &text[1 + at..])
        }
        _ if closed.is_empty() => (Fault::Unclosed('{').into(), closed),
        _ => (Kind::Comment(inside.trim().to_owned()), &closed[1..]),
    }
}

/// `(?)` is a mark, `(9-14 ...)` a variation, and `(see game 5)` an aside.
pub(super) fn round(text: &str) -> Scanned<'_> {
    let (marks, rest) = span(&text[1..], is_mark);
    if let Some(rest) = rest.strip_prefix(')').filter(|_| !marks.is_empty()) {
        return (Kind::Mark(format!("({marks})")), rest);
    }
    let (number, rest) = digits(text[1..].trim_start());
    let holds_moves = match spaces(rest).chars().next() {
        None => return (Kind::Open, ""),
        Some('.' | '…') => true,
        Some(c) if !number.is_empty() => number.len() <= MAX_DIGITS && is_separator(c),
        Some(c) => !c.is_alphabetic() && !"\"'“#".contains(c),
    };
    if holds_moves { (Kind::Open, &text[1..]) } else { aside(text) }
}

fn aside(text: &str) -> Scanned<'_> {
    let mut depth = 0;
    for (at, c) in text.char_indices() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if depth == 0 {
            return (Kind::aside(&text[..=at]), &text[at + 1..]);
        } else if c == '\n' && begins_tag(&text[at + 1..]) {
            return (Fault::Unclosed('(').into(), &text[at..]);
        }
    }
    (Fault::Unclosed('(').into(), "")
}
