//! Recognises one tag, `[Name "value"]`, with the slips that people make in typing it.

use super::{
    Fault, MAX_TAG_CHARS,
    tags::{is_known, usual_name},
};

/// A tag and how many characters it took up.
pub(super) struct ScannedTag {
    pub(super) name: String,
    pub(super) value: String,
    pub(super) length: usize,
}

/// Reads the tag at the start of `text`, which begins with `[` and holds no line end.
/// `None` means that the brackets hold something else.
pub(super) fn scan(text: &[char]) -> Option<Result<ScannedTag, Fault>> {
    let name_start = skip(text, 1, char::is_whitespace);
    if !text.get(name_start)?.is_ascii_alphabetic() {
        return None;
    }
    let name_end = name_end(text, name_start);
    let name = usual_name(text[name_start..name_end].iter().filter(|&&c| c != ' ').collect());
    let value_start = skip(text, name_end, |c| c.is_whitespace() || c == ':' || c == '=');
    let scanned = if text.get(value_start).copied().is_some_and(is_quote) {
        quoted(text, value_start + 1).or_else(|| unquoted(text, value_start))
    } else if is_known(&name) {
        unquoted(text, value_start)
    } else {
        return None;
    };
    let fits = |value: &str| value.len() <= MAX_TAG_CHARS || value.chars().count() <= MAX_TAG_CHARS;
    Some(match scanned {
        Some((value, length)) if fits(&value) => Ok(ScannedTag { name, value, length }),
        _ => Err(Fault::UnclosedTag(name)),
    })
}

/// A name is one word, or a few if a quoted value follows them, as in `[Black Elo "1500"]`.
fn name_end(text: &[char], start: usize) -> usize {
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let words_end = skip(text, start, |c| in_word(c) || c == ' ');
    let value = &text[skip(text, words_end, |c| ": =".contains(c))..];
    let close = value.iter().position(|&c| c == ']').unwrap_or(0);
    let is_quoted =
        matches!(value[..close], [first, .., last] if is_quote(first) && is_quote(last));
    let is_name = text[start].is_ascii_uppercase() && words_end - start <= 24;
    if is_quoted && is_name { words_end } else { skip(text, start, in_word) }
}

/// Whether `text` begins as a well-formed tag does: `[Name "`.
pub(crate) fn begins_tag(text: &[char]) -> bool {
    value_start(text).is_some()
}

fn value_start(text: &[char]) -> Option<usize> {
    let Some(('[', rest)) = text.split_first() else { return None };
    let name_end = skip(rest, 0, |c| c.is_ascii_alphanumeric());
    (name_end > 0 && rest[name_end..].starts_with(&[' ', '"'])).then_some(name_end + 3)
}

/// The name of the tag that `line` begins with, and the text after that tag.
pub(crate) fn leading_tag(line: &[char]) -> Option<(String, &[char])> {
    match line.first().filter(|&&c| c == '[').and_then(|_| scan(line))? {
        Ok(tag) => Some((tag.name, &line[tag.length..])),
        Err(_) => Some((String::new(), &[])),
    }
}

/// Only a quote before `]` ends the value, since few people escape the quotes of a nickname.
fn quoted(text: &[char], start: usize) -> Option<(String, usize)> {
    let mut value = String::with_capacity(32);
    let mut at = start;
    loop {
        let c = *text.get(at)?;
        at += 1;
        // In `"C:\"] [Result "1-0"]` the backslash escapes nothing.
        let escapes = |at| matches!(text.get(at), Some('"' | '\\')) && !precedes_tag(text, at + 1);
        if c == '\\' && escapes(at) {
            value.push(text[at]);
            at += 1;
            continue;
        }
        if precedes_tag(text, at - 1) {
            return Some((value, at));
        }
        if c == '"' || (is_quote(c) && text[start - 1] != '"') {
            let bracket = skip(text, at, char::is_whitespace);
            if text.get(bracket) == Some(&']') {
                return Some((value, bracket + 1));
            }
        }
        value.push(c);
    }
}

/// Whether a `]` stands at `at`, and then a whole tag.
fn precedes_tag(text: &[char], at: usize) -> bool {
    text.get(at) == Some(&']') && {
        let next = &text[skip(text, at + 1, char::is_whitespace)..];
        value_start(next).is_some_and(|start| next[start..].contains(&'"'))
    }
}

fn unquoted(text: &[char], start: usize) -> Option<(String, usize)> {
    let bracket = skip(text, start, |c| c != ']');
    text.get(bracket)?;
    let value: String = text[start..bracket].iter().collect();
    let value = value.trim().trim_matches(|c| is_quote(c) || c == '\'');
    Some((value.to_owned(), bracket + 1))
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„')
}

fn skip(text: &[char], from: usize, unwanted: impl Fn(char) -> bool) -> usize {
    from + text[from..].iter().take_while(|&&c| unwanted(c)).count()
}
