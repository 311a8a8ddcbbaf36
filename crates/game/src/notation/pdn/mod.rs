//! Game collections in Portable Draughts Notation: read as people save them, written as PDN 3.0.
//!
//! ```
//! use whilter_game::notation::pdn::{GameResult, Reader};
//!
//! let file = "[Red \"Wyllie\"] 1. 11 - 15 23-19 {the usual reply} 2. 8-11! 2-0";
//! let record = Reader::new(file.as_bytes()).next().expect("one game")?;
//! assert_eq!(record.tag("Black"), Some("Wyllie"));
//! assert_eq!(record.result(), GameResult::BlackWins);
//! assert!(record.to_string().ends_with("1. 11-15 23-19 {the usual reply} 2. 8-11! *\n"));
//! # Ok::<(), whilter_game::notation::pdn::Error>(())
//! ```
//!
//! Reading has three steps: `lexer` cuts the text into tokens, `reader` and `draft` find where
//! each game begins and ends, and `replay` plays one game's tokens by the rules.

mod checkerboard;
mod draft;
mod error;
mod laws;
mod lexer;
mod line;
mod reader;
mod record;
mod replay;
mod tag_syntax;
mod tags;
#[cfg(test)]
mod tests;
mod write;

pub use error::{Error, Fault};
pub use laws::forfeit_in_words;
pub(crate) use lexer::after_move;
pub use line::{InvalidLine, Item, Line};
pub use reader::Reader;
pub(crate) use reader::read_moves;
pub use record::{GameResult, Record};
pub(crate) use tag_syntax::{begins_tag, tag};

// These bound the memory, the stack and the time that one game can take.
/// The longest game that is read or written.
pub const MAX_GAME_CHARS: usize = 1_000_000;
const MAX_TAG_CHARS: usize = 4096;
/// The most tags of one game.
pub const MAX_TAGS: usize = 256;
/// How deeply variations may be nested.
pub const MAX_NESTING: usize = 100;
/// How many readings of its ambiguous captures are tried for one game.
const MAX_READINGS: usize = 64;
/// The warnings that are kept for one game or position.
pub(crate) const MAX_WARNINGS: usize = 20;
