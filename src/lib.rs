//! Whilter, an English checkers engine.
//!
//! ```
//! use whilter::rules::Position;
//!
//! let position: Position = "B:W6,7,14,15:B2".parse()?;
//! let moves: Vec<String> = position.legal_moves().iter().map(|mv| mv.to_string()).collect();
//! assert_eq!(moves, ["2x9x18", "2x11x18"]);
//! # Ok::<(), whilter::notation::FenError>(())
//! ```

pub use whilter_engine::{self as engine, book};
pub use whilter_game::{ballots, collection, input, notation, rules, score};
pub use whilter_study::{analysis, prove};
pub use whilter_tables as tablebase;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod web;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;
