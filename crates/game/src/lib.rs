//! English checkers itself: the rules, scores, notation, openings, and the reading of what users give.
//!
//! ```
//! use whilter_game::rules::Position;
//!
//! let position: Position = "B:W6,7,14,15:B2".parse()?;
//! let moves: Vec<String> = position.legal_moves().iter().map(|mv| mv.to_string()).collect();
//! assert_eq!(moves, ["2x9x18", "2x11x18"]);
//! # Ok::<(), whilter_game::notation::FenError>(())
//! ```

pub mod ballots;
pub mod collection;
pub mod input;
pub mod notation;
pub mod rules;
pub mod score;
#[cfg(feature = "typescript")]
mod typescript;
