//! The search: iterative deepening over a principal-variation search, on any number of threads.
//!
//! Read it from the top down: [`threads`] starts the workers, [`root`] deepens, [`node`] searches
//! one position, and [`quiescence`] plays out the captures at the horizon.

mod claims;
mod contempt;
mod control;
mod deepest;
mod endgame;
mod evaluation;
mod history;
mod limits;
mod mop_up;
mod node;
mod ordering;
mod overtaking;
mod path;
mod pressure;
mod priority;
mod pruning;
mod quiescence;
mod report;
mod root;
mod solve;
mod strokes;
mod threads;
mod time;
mod transposition;
mod tuning;
mod worker;

pub use control::Control;
pub(crate) use evaluation::Noise;
pub use limits::{Clock, Limits, Purpose};
pub use pressure::ShallowSearch;
pub(crate) use pressure::holds;
pub use priority::Priority;
pub use report::{Line, Report, Source};
pub(crate) use threads::Searcher;
pub(crate) use time::Budget;
pub(crate) use transposition::TranspositionTable;
pub use tuning::Tuning;
pub(crate) use worker::Settings;

/// The deepest iteration.
pub(crate) const MAX_DEPTH: u32 = 100;
