//! Finding games: filters for a stream of them, and an index for those held in memory.
//!
//! ```
//! use whilter_game::{collection::Collection, input::parse, notation::pdn::Reader};
//!
//! let file = "1. 11-15 23-19 2. 9-14 22-17 1-0  1. 9-14 23-19 2. 11-15 27-23 1/2-1/2";
//! let games: Collection = Reader::new(file.as_bytes()).collect::<Result<_, _>>()?;
//! let position = *parse("11-15 23-19 9-14")?.record.game().position();
//! let found = games.explore(&position, false);
//! assert_eq!((found.total.games, found.total.black, found.moves.len()), (2, 1, 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod explore;
mod filter;
mod index;
#[cfg(test)]
mod tests;

pub use explore::{Exploration, Explorer, Results, Visit};
pub use filter::{Filter, Selector};
pub use index::Collection;
