//! What the user gave: positions and games, typed or in files, in every form that commands take.
//!
//! ```
//! use whilter_game::input::{Reader, Unit};
//!
//! let file = "My endings\nid;fen\n7;\"W:WK19,K23:B12,K28\"\n";
//! let entry = Reader::new(file.as_bytes(), Unit::Position).next().expect("one row")?;
//! assert_eq!(entry.record.start().to_string(), "W:WK19,K23:B12,K28");
//! assert_eq!(entry.note, "7");
//! # Ok::<(), whilter_game::input::Failure>(())
//! ```
//!
//! The grammar, with the module that reads each rule:
//!
//! ```text
//! argument = FILE | FOLDER | "-" | phrase                    source
//! file     = (title | comment)* (lines | sheet | PDN) | JSON format, reader, request
//! lines    = (phrase | comment)*
//! sheet    = [header] (row | comment)*                       sheet
//! phrase   = [LABEL] FEN ["moves" MOVES | NOTE] ["#" NOTE]   phrase
//!          | [LABEL ":"] (MOVES | start ["moves" MOVES]) ["#" NOTE]
//! start    = "startpos" | NAME | "ballot" NUMBER
//! ```
//!
//! A source has one [`Format`]. No rule depends on how much text has arrived, so a pipe reads as a
//! file does.

mod claim;
mod entry;
mod error;
mod format;
mod phrase;
mod place;
mod reader;
mod request;
mod sheet;
mod source;
#[cfg(test)]
mod tests;

pub use claim::{Claim, ClaimError};
pub use entry::{Entry, Problem, Query, queries};
pub use error::{Doubt, Error, Failure, Warning};
pub use format::Format;
pub use phrase::parse;
pub use place::Place;
pub use reader::{Reader, Unit};
pub use request::Request;
pub use source::Input;

/// The text of a file in any encoding, with the lines that [`Reader::lines`] counts.
pub fn decode(bytes: &[u8]) -> String {
    crate::notation::Text::new(bytes).ahead(usize::MAX).to_owned()
}

/// Enough for a position and a game of ten thousand moves.
const MAX_LINE_BYTES: usize = 65_536;
