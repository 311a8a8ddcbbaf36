//! Game collections in Portable Draughts Notation: read as people save them, written as PDN 3.0.
//!
//! ```
//! use whilter::notation::pdn::{GameResult, Reader};
//!
//! let file = "[Red \"Wyllie\"] 1. 11 - 15 23-19 {the usual reply} 2. 8-11! 2-0";
//! let record = Reader::new(file.as_bytes()).next().expect("one game")?;
//! assert_eq!(record.tag("Black"), Some("Wyllie"));
//! assert_eq!(record.result(), GameResult::BlackWins);
//! assert!(record.to_string().ends_with("1. 11-15 23-19 {the usual reply} 2. 8-11! *\n"));
//! # Ok::<(), whilter::notation::pdn::Error>(())
//! ```
//!
//! Reading has three steps: `lexer` cuts the text into tokens, `reader` finds where each game
//! begins and ends, and `replay` plays one game's tokens by the rules.

mod error;
mod laws;
mod lexer;
mod reader;
mod record;
mod replay;
mod star;
mod tag_syntax;
#[cfg(test)]
mod tests;
mod write;

pub use error::Error;
use error::Fault;
pub use reader::Reader;
pub use record::{GameResult, Record};
pub(crate) use record::{Item, Line};
pub(crate) use tag_syntax::begins_tag;

// These bound the memory, the stack and the time that one game can take.
pub(crate) const MAX_GAME_CHARS: usize = 1_000_000;
const MAX_TAG_CHARS: usize = 4096;
pub(crate) const MAX_TAGS: usize = 256;
pub(crate) const MAX_NESTING: usize = 100;
/// How many readings of its ambiguous captures are tried for one game.
const MAX_READINGS: usize = 64;
