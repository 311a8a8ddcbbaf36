//! Endgame tables: the exact result of every position with few pieces, and its distance.
//!
//! Endings of up to four pieces are part of the program; `whilter tb build` makes larger ones.
//!
//! ```
//! use whilter::tablebase::{Tablebases, Wdl};
//!
//! let first_position = "W:WK19,K23:B12,K28".parse()?;
//! let probe = Tablebases::embedded().probe(&first_position).unwrap();
//! assert_eq!((probe.value, probe.plies), (Wdl::Win, Some(61)));
//! # Ok::<(), whilter::notation::FenError>(())
//! ```

// In reading order: `value` says what is stored and `index` where, `file` compresses it, `probe`
// and `root` use it, and `generate` makes it.
mod file;
pub(crate) mod generate;
mod index;
mod probe;
mod root;
pub(crate) mod stats;
mod value;

pub use file::TableError;
pub(crate) use index::MAX_PIECES;
pub use probe::Tablebases;
pub(crate) use probe::Unknown;
pub(crate) use value::Detail;
pub use value::{Probe, Wdl};

use crate::cpu::{Isa, Simd, dispatch};

/// The most pieces in the tables that are part of the program.
pub(crate) const EMBEDDED_PIECES: u32 = 4;

/// Runs `work` compiled for the best instruction set. Mark it `#[inline(always)]`.
#[inline(always)]
fn at_full_speed<R>(work: impl FnOnce() -> R) -> R {
    dispatch!(Simd::chosen(), isa => isa.enter(work))
}
