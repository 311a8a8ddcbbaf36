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

// In layers: a module uses only the groups above its own.
mod cpu;
mod memory;
pub mod rules;
pub mod score;
mod shard;
mod storage;

pub mod notation;

mod ballots;

mod book;
mod nnue;
mod perft;
pub mod tablebase;

mod search;

pub mod engine;

pub mod analysis;
mod arena;
mod bookgen;
mod protocol;

mod train;
mod web;

#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod harness;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;
