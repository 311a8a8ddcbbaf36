//! Recognises one tag, `[Name "value"]`, with the slips that people make in typing it.

use super::Fault;

/// Tags whose names are put into their usual letter case, and that may lack their quotes.
const KNOWN_NAMES: [&str; 9] =
    ["Event", "Site", "Date", "Round", "Black", "White", "Result", "FEN", "GameType"];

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
    let name_end = skip(text, name_start, |c| c.is_ascii_alphanumeric() || c == '_');
    if !text.get(name_start)?.is_ascii_alphabetic() {
        return None;
    }
    let mut name: String = text[name_start..name_end].iter().collect();
    let known = usual_name(&name);
    let value_start = skip(text, name_end, char::is_whitespace);
    let scanned = if text.get(value_start).copied().is_some_and(is_quote) {
        quoted(text, value_start + 1).or_else(|| unquoted(text, value_start))
    } else if known.is_some() {
        unquoted(text, value_start)
    } else {
        return None;
    };
    match known {
        Some(usual) if usual != name => name = usual.to_owned(),
        _ => name[..1].make_ascii_uppercase(),
    }
    Some(match scanned {
        Some((value, length)) => Ok(ScannedTag { name, value, length }),
        None => Err(Fault::UnclosedTag(name)),
    })
}

/// Whether `text` begins as a well-formed tag does: `[Name "`.
pub(crate) fn begins_tag(text: &[char]) -> bool {
    let Some(('[', rest)) = text.split_first() else { return false };
    let name_end = skip(rest, 0, |c| c.is_ascii_alphanumeric());
    name_end > 0 && rest[name_end..].starts_with(&[' ', '"'])
}

fn usual_name(name: &str) -> Option<&'static str> {
    if name.eq_ignore_ascii_case("Red") {
        return Some("Black");
    }
    KNOWN_NAMES.into_iter().find(|known| known.eq_ignore_ascii_case(name))
}

/// Only a quote before `]` ends the value, since few people escape the quotes of a nickname.
fn quoted(text: &[char], start: usize) -> Option<(String, usize)> {
    let mut value = String::with_capacity(32);
    let mut at = start;
    loop {
        let c = *text.get(at)?;
        at += 1;
        if c == '\\' && matches!(text.get(at), Some('"' | '\\')) {
            value.push(text[at]);
            at += 1;
            continue;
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
