//! Files with one position a line, as people and spreadsheets save them.

use std::{io::Read, ops::Range};

use super::{FenError, text::Text};
use crate::rules::Position;

/// Enough for a position and a game of ten thousand moves.
const MAX_LINE_CHARS: usize = 65_536;
/// A title, a subtitle and the names of the columns.
const MAX_TITLE_LINES: usize = 3;

/// A position from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FenLine {
    /// The number of its line, from 1.
    pub line: u64,
    /// The position.
    pub position: Position,
    /// The words before and after the FEN, if any.
    pub note: String,
}

/// A line that gives no position. The lines after it are still read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct LineError {
    /// The number of the line, from 1.
    pub line: u64,
    /// What is wrong with it.
    pub cause: String,
}

/// The positions of a file with one FEN a line, read as they are asked for.
///
/// Blank lines, comments (`#`, `%`, `;` or `//`) and a title are passed over. The source may be
/// UTF-8, UTF-16 or Windows-1252, and needs no buffer.
///
/// ```
/// use whilter::notation::FenReader;
///
/// let file = "My endings\r\n\r\nW:WK19,K23:B12,K28 First Position\r\nB:W33:B1\r\n";
/// let lines: Vec<_> = FenReader::new(file.as_bytes()).collect();
/// assert_eq!(lines[0].as_ref().unwrap().note, "First Position");
/// assert_eq!(lines[1].as_ref().unwrap_err().to_string(), "line 4: square 33 is outside 1-32");
/// ```
pub struct FenReader<R> {
    text: Text<R>,
    title_lines_left: usize,
}

impl<R: Read> FenReader<R> {
    /// A reader of `source`, such as a file or a slice of bytes.
    pub fn new(source: R) -> Self {
        Self::from_text(Text::new(source))
    }

    pub(crate) fn from_text(text: Text<R>) -> Self {
        Self { text, title_lines_left: MAX_TITLE_LINES }
    }

    /// The number and the text of the next line that should hold something.
    pub(crate) fn next_line(&mut self) -> Option<Result<(u64, String), LineError>> {
        loop {
            self.text.skip_while(char::is_whitespace);
            let line = self.text.line();
            let length = self.text.span(0, MAX_LINE_CHARS + 1, |c| c != '\n');
            let content: String = self.text.take(length).iter().collect();
            self.text.skip_while(|c| c != '\n');
            let refuse = |cause| Some(Err(LineError { line, cause }));
            if let Some(failure) = self.text.take_failure() {
                return refuse(format!("cannot read on: {failure}"));
            } else if length == 0 {
                return None;
            } else if is_blank_or_comment(&content) {
                continue;
            } else if length > MAX_LINE_CHARS {
                return refuse(format!("longer than the limit of {MAX_LINE_CHARS} characters"));
            }
            // A title heads something. A program that sends one line and waits gets an answer.
            let heads_more = self.text.ready().iter().any(|c| !c.is_whitespace());
            if self.title_lines_left > 0 && !resembles_position(&content) && heads_more {
                self.title_lines_left -= 1;
                continue;
            }
            self.title_lines_left = 0;
            return Some(Ok((line, content)));
        }
    }
}

impl<R: Read> Iterator for FenReader<R> {
    type Item = Result<FenLine, LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_line()?.and_then(|(line, content)| match split_fen(&content) {
            Ok((position, note)) => Ok(FenLine { line, position, note }),
            Err(error) => Err(LineError { line, cause: error.to_string() }),
        }))
    }
}

/// A spreadsheet saves an empty row as its separators, and may quote a comment.
fn is_blank_or_comment(line: &str) -> bool {
    let rest = line.trim_start_matches(|c: char| c.is_whitespace() || ",\"".contains(c));
    rest.is_empty() || ["#", "%", ";", "//", "```"].iter().any(|mark| rest.starts_with(mark))
}

/// Whether `line` is meant as a FEN or a list of moves, even if it is mistyped.
pub(crate) fn resembles_position(line: &str) -> bool {
    let lists_pieces = line.split(':').skip(1).any(|field| {
        let mut rest = field.trim_start().chars();
        rest.next().is_some_and(is_color) && rest.next().is_none_or(|c| is_king(c) || is_digit(c))
    });
    lists_pieces || begins_with_move(line) || line.contains("startpos") || find_fen(line).is_some()
}

/// Whether `line` begins as `11-15` or `1. 11-15` does.
pub(crate) fn begins_with_move(line: &str) -> bool {
    let numbered = line.split_once('.').filter(|(number, _)| number.chars().all(is_digit));
    let text = numbered.map_or(line, |(_, rest)| rest).trim_start_matches([' ', '.']);
    let rest = text.trim_start_matches(is_digit);
    let second = rest.trim_start().strip_prefix(['-', '–', 'x', 'X', ':']);
    (1..=2).contains(&(text.len() - rest.len()))
        && second.is_some_and(|rest| rest.trim_start().starts_with(is_digit))
}

/// The position in a line, and the words around it.
pub(crate) fn split_fen(line: &str) -> Result<(Position, String), FenError> {
    let Range { start, end } = find_fen(line).unwrap_or(0..line.len());
    let wrapping = |c: char| c.is_whitespace() || "[]\"'“”.,;:|".contains(c);
    let before = line[..start].trim_matches(wrapping);
    let before = if before.eq_ignore_ascii_case("FEN") { "" } else { before };
    let after = line[end..].trim_start_matches(['.', '"', '\'', '”', ']']);
    let after = after.trim_matches(|c: char| c.is_whitespace() || ",;|".contains(c));
    let cell = after.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
    let after = cell.filter(|cell| !cell.contains('"')).unwrap_or(after);
    Ok((line[start..end].parse()?, format!("{before} {after}").trim().to_owned()))
}

/// Where a FEN stands in `line`. A fault that touches it is included, for the parser to name.
fn find_fen(line: &str) -> Option<Range<usize>> {
    let (start, first_list) = line.match_indices(':').find_map(|(colon, _)| {
        let (before, after) = (line[..colon].trim_end(), line[colon + 1..].trim_start());
        let label = before.strip_suffix(is_color)?;
        let begins = !label.ends_with(char::is_alphanumeric) && after.starts_with(is_color);
        begins.then_some((label.len(), after))
    })?;
    let second_list = first_list.split_once(':')?.1.trim_start();
    let mut rest = second_list.strip_prefix(is_color).unwrap_or(second_list);
    let mut entries = rest;
    while let Some(after) = skip_entry(entries) {
        rest = after;
        let Some(more) = after.trim_start_matches(' ').strip_prefix([',', '-']) else { break };
        entries = more;
    }
    let rest = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == ':' || c == '-');
    Some(start..line.len() - rest.len())
}

/// What follows the square or king at the start of `text`.
fn skip_entry(text: &str) -> Option<&str> {
    let digits = text.trim_start_matches(|c| c == ' ' || is_king(c));
    digits.starts_with(is_digit).then(|| digits.trim_start_matches(is_digit))
}

fn is_color(c: char) -> bool {
    "BWRbwr".contains(c)
}

fn is_king(c: char) -> bool {
    c == 'K' || c == 'k'
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(file: &str) -> Vec<String> {
        let show = |line: Result<FenLine, LineError>| match line {
            Ok(found) => format!("{} {} [{}]", found.line, found.position, found.note),
            Err(error) => error.to_string(),
        };
        FenReader::new(file.as_bytes()).map(show).collect()
    }

    #[test]
    fn the_words_around_a_fen_are_its_note() {
        for (line, note) in [
            ("B:W21,K30:B1,K9", ""),
            ("[FEN \"B:W21,K30:B1,K9.\"]", ""),
            ("b : w21, k30 : b 1, k9  4 win", "4 win"),
            ("B:W21,K30:B1,K9,win", "win"),
            ("\"B:W21,K30:B1,K9\",7", "7"),
            ("\"B:W21,K30:B1,K9\";\"a, b\";", "a, b"),
            ("B:W21,K30:B1,K9\t7", "7"),
            ("B:W21,K30:B1,K9 - Black: wins", "- Black: wins"),
            ("Problem 3: B:W21,K30:B1,K9; bm 1-5", "Problem 3 bm 1-5"),
        ] {
            assert_eq!(read(line), [format!("1 B:W21,K30:B1,K9 [{note}]")]);
        }
    }

    #[test]
    fn a_title_comments_and_blank_lines_are_passed_over() {
        let file =
            "\u{FEFF}Endings: by Wyllie\r\nfen,name\r\n,,\r\n# a\r\nB:W32:B1\r\n\r\n// b\r\nW:W:B1";
        assert_eq!(read(file), ["5 B:W32:B1 []", "8 W:W:B1 []"]);
    }

    #[test]
    fn a_bad_line_is_named_and_the_rest_go_on() {
        let long = "1".repeat(100_000);
        for (bad, cause) in [
            ("X:W32:B1", "the side to move must be B or W"),
            ("B:W32", "is not a FEN"),
            ("B:W32:B1x", "'1x' is not a square"),
            ("B:W32:B1,40", "square 40 is outside 1-32"),
            ("11-15", "is not a FEN"),
            (&long, "limit of 65536 characters"),
        ] {
            let lines = read(&format!("{bad}\nB:W32:B1"));
            assert!(lines[0].starts_with("line 1: ") && lines[0].contains(cause), "{lines:?}");
            assert_eq!(lines[1], "2 B:W32:B1 []");
        }
        assert!(read("B:W32:B1\nwords\nB:W32:B2")[1].starts_with("line 2: 'words' is not a FEN"));
        assert!(read("words\n")[0].starts_with("line 1: 'words' is not a FEN"));
    }
}
