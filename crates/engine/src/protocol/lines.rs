//! Reading lines of bounded length, whatever bytes arrive.

use std::{
    io::{BufRead, Read},
    iter,
};

use super::refusal::Refusal;

/// The longest line: room for some 170,000 plies, where the draw rules allow under 16,000.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;

/// A line of input. Bytes that are not UTF-8 have become U+FFFD, which no command accepts.
#[derive(Debug, PartialEq, Eq)]
pub struct InputLine {
    pub(super) text: String,
    /// Whether the line was too long, so that `text` is only its start.
    cut: bool,
}

impl InputLine {
    /// Each word in lower case, with the rest of the line or why that is refused.
    pub(super) fn words(&self) -> impl Iterator<Item = (String, Result<&str, Refusal>)> {
        let mut unread = self.text.as_str();
        iter::from_fn(move || {
            let (word, rest) = unread.split_once(char::is_whitespace).unwrap_or((unread, ""));
            unread = rest.trim_start();
            let rest = if self.cut { Err(Refusal::TooLong) } else { Ok(unread) };
            (!word.is_empty()).then(|| (word.to_ascii_lowercase(), rest))
        })
    }
}

/// The next line, or `None` once the input has ended or failed.
pub fn read_line(input: &mut impl BufRead) -> Option<InputLine> {
    let mut bytes = Vec::new();
    input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes).ok()?;
    let cut = bytes.len() > MAX_LINE_BYTES && !bytes.ends_with(b"\n");
    if cut {
        input.skip_until(b'\n').ok()?;
    }
    let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').trim().to_owned();
    (!bytes.is_empty()).then_some(InputLine { text, cut })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_over_the_limit_is_cut() {
        let longest = "a".repeat(MAX_LINE_BYTES);
        let input = format!("\u{FEFF} uci \r\n{longest}\n{longest}bc\nquit");
        let mut input = input.as_bytes();
        let lines: Vec<_> =
            std::iter::from_fn(|| read_line(&mut input)).map(|l| (l.text.len(), l.cut)).collect();
        assert_eq!(
            lines,
            [(3, false), (MAX_LINE_BYTES, false), (MAX_LINE_BYTES + 1, true), (4, false)]
        );
    }
}
