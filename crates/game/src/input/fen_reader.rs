//! Only the positions of a file, for a program that needs no more.

use std::io::Read;

use super::{Reader, Unit};
use crate::rules::Position;

/// A position from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FenLine {
    /// The number of its line, from 1.
    pub line: u64,
    /// The position.
    pub position: Position,
    /// The words before and after it, if any.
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

/// The position that each entry of an [`input::Reader`](Reader) comes to.
///
/// ```
/// use whilter_game::notation::FenReader;
///
/// let file = "My endings\r\n\r\nW:WK19,K23:B12,K28 First Position\r\nB:W33:B1\r\n";
/// let lines: Vec<_> = FenReader::new(file.as_bytes()).collect();
/// assert_eq!(lines[0].as_ref().unwrap().note, "First Position");
/// assert_eq!(lines[1].as_ref().unwrap_err().to_string(), "line 4: square 33 is outside 1-32");
/// ```
pub struct FenReader<R>(Reader<R>);

impl<R: Read> FenReader<R> {
    /// A reader of `source`, such as a file or a slice of bytes.
    pub fn new(source: R) -> Self {
        Self(Reader::new(source, Unit::Position))
    }
}

impl<R: Read> Iterator for FenReader<R> {
    type Item = Result<FenLine, LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        let read = self.0.next()?;
        let line = *self.0.lines().start();
        Some(match read {
            Ok(entry) => {
                Ok(FenLine { line, position: *entry.record.game().position(), note: entry.note })
            }
            Err(failure) => Err(LineError { line, cause: failure.error.to_string() }),
        })
    }
}
