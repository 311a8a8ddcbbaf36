//! The `hub` dialect, which draughts programs and pydraughts speak.

mod parse;
mod word;

pub(super) use parse::Parser;
pub(super) use word::word;

/// The parameter that says whether `pos=` comes turned round with the colours swapped.
const TURNED_BOARD: &str = "turned-board";
