//! Endgame tables: the exact result of every position with few pieces, and its distance.
//!
//! Endings of up to five pieces are part of the program; `whilter tb build` makes larger ones.
//!
//! ```
//! use whilter_tables::{Tablebases, Wdl};
//!
//! let first_position = "W:WK19,K23:B12,K28".parse()?;
//! let probe = Tablebases::embedded().probe(&first_position).unwrap();
//! assert_eq!((probe.value, probe.plies), (Wdl::Win, Some(61)));
//! # Ok::<(), whilter_game::notation::FenError>(())
//! ```

// In reading order: `value` says what is stored and `index` where, `retrograde` works it out,
// `generate` runs that over whole tables, `file` compresses them, and `probe` and `root` use them.
mod bits;
mod file;
mod foreign;
#[cfg(feature = "generate")]
pub mod generate;
mod index;
mod open;
mod probe;
mod retrograde;
mod root;
pub mod stats;
mod value;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use file::TableError;
pub use foreign::{DriverOptions, Maker};
pub use index::{MAX_PIECES, MOST_PIECES_OF_ANY_SPLIT};
pub use probe::Tablebases;
pub use probe::Unknown;
pub use root::{Conversions, RankedMove, Ranking};
pub use value::Detail;
pub use value::{Probe, Wdl};

use whilter_sys::cpu::{Isa, Simd, dispatch};

/// The most pieces whose values are part of the program.
pub(crate) const BUILT_IN_VALUES: u32 = 5;
/// The most pieces whose distances are.
pub const BUILT_IN_DISTANCES: u32 = 4;

/// The fewest pieces of the tables that may not fit in memory.
pub const LARGE_PIECES: u32 = 7;

/// Runs `work` compiled for the best instruction set. Mark it `#[inline(always)]`.
#[inline(always)]
fn at_full_speed<R>(work: impl FnOnce() -> R) -> R {
    dispatch!(Simd::chosen(), isa => isa.enter(work))
}

/// What these locks guard is valid at every moment, so a panic elsewhere does not spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
