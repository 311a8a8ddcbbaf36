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

// Much of what is private serves only the commands.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// In layers: a module uses only the groups above its own.
mod cpu;
mod job;
mod memory;
pub mod rules;
pub mod score;
mod storage;

pub mod notation;

pub mod ballots;

pub mod input;

pub mod book;
mod nnue;
mod perft;
pub mod tablebase;

mod search;

pub mod engine;

pub mod analysis;
#[cfg(feature = "cli")]
mod arena;
mod bookgen;
pub mod collection;
mod protocol;
pub mod prove;

#[cfg(feature = "cli")]
mod train;
#[cfg(feature = "cli")]
mod web;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod harness;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;
