//! Recognises one tag, `[Name "value"]`, with the slips that people make in typing it.

use super::{
    Fault, MAX_TAG_CHARS,
    tags::{is_known, usual_name},
};
use crate::notation::span;

const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// The name, the value and the length of the tag that `line` begins with. `None` means that there
/// are no brackets, or that they hold something else.
pub(crate) fn tag(line: &str) -> Option<Result<(String, String, usize), Fault>> {
    well_formed(line).map(Ok).or_else(|| any_spelling(line))
}

/// A short cut for a tag with no slip and no escape.
fn well_formed(line: &str) -> Option<(String, String, usize)> {
    let (name, rest) = span(line.strip_prefix('[')?, |c| c.is_ascii_alphabetic());
    let (value, rest) = span(rest.strip_prefix(" \"")?, |c| !matches!(c, '"' | '\\' | ']'));
    let length = line.len() - rest.strip_prefix("\"]")?.len();
    (!name.is_empty() && value.len() <= MAX_TAG_CHARS)
        .then(|| (usual_name(name.to_owned()), value.to_owned(), length))
}

fn any_spelling(line: &str) -> Option<Result<(String, String, usize), Fault>> {
    let inside = line.strip_prefix('[')?.trim_start();
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_joint = |c: char| c.is_whitespace() || c == ':' || c == '=';
    // A name is one word, or a few if a quoted value follows them, as in `[Black Elo "1500"]`.
    let (words, value) = span(inside, |c| in_word(c) || c == ' ');
    let value = value.trim_start_matches(is_joint).split(']').next()?;
    let is_quoted = value.strip_prefix(QUOTES).is_some_and(|value| value.ends_with(QUOTES));
    let is_name = words.starts_with(char::is_uppercase) && words.len() <= 24 && is_quoted;
    let name = if is_name { words } else { span(inside, in_word).0 };
    let rest = inside[name.len()..].trim_start_matches(is_joint);
    let name = name.starts_with(char::is_alphabetic).then(|| usual_name(name.replace(' ', "")))?;
    if !rest.starts_with(QUOTES) && !is_known(&name) {
        return None;
    }
    let unquoted = || {
        let (value, after) = rest.split_once(']')?;
        Some((value.trim().trim_matches(QUOTES).trim_matches('\'').to_owned(), after))
    };
    Some(match quoted(rest).or_else(unquoted) {
        Some((value, after)) if value.chars().count() <= MAX_TAG_CHARS => {
            Ok((name, value, line.len() - after.len()))
        }
        _ => Err(Fault::UnclosedTag(name)),
    })
}

/// Whether `text` begins as a well-formed tag does: `[Name "`.
pub(crate) fn begins_tag(text: &str) -> bool {
    let name = text.strip_prefix('[').map(|rest| span(rest, |c| c.is_ascii_alphanumeric()));
    name.is_some_and(|(name, rest)| !name.is_empty() && rest.starts_with(" \""))
}

/// Only a quote before `]` ends the value, since few people escape the quotes of a nickname. So
/// does a `]` before a whole tag: in `"C:\"] [Result "1-0"]` the backslash escapes nothing.
fn quoted(text: &str) -> Option<(String, &str)> {
    let inside = text.strip_prefix(QUOTES)?;
    let closers = if text.starts_with('"') { &QUOTES[..1] } else { &QUOTES };
    let (value, after) = inside.match_indices(']').find_map(|(at, _)| {
        let (before, after) = (&inside[..at], &inside[at + 1..]);
        let closed = before.trim_end().strip_suffix(closers);
        let is_plain =
            |value: &&str| (value.len() - value.trim_end_matches('\\').len()).is_multiple_of(2);
        let precedes_tag = || begins_tag(after.trim_start()) && after.matches('"').nth(1).is_some();
        let value =
            closed.filter(is_plain).or_else(|| precedes_tag().then(|| closed.unwrap_or(before)));
        Some((value?, after))
    })?;
    if !value.contains('\\') {
        return Some((value.to_owned(), after));
    }
    let parts = Vec::from_iter(value.split("\\\\").map(|part| part.replace("\\\"", "\"")));
    Some((parts.join("\\"), after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_changes_no_tag() {
        for name in ["Event", "event", "fen", "Own", "own", "ANameOfMoreThanTwentyFourLetters"] {
            for value in ["", " a ", "“Zoë”", "[x", "'a'", ": 1"] {
                for after in ["", " [Site \"b\"]", "\"]"] {
                    let line = format!("[{name} \"{value}\"]{after}");
                    assert_eq!(Some(Ok(well_formed(&line).unwrap())), any_spelling(&line));
                }
            }
        }
    }
}
