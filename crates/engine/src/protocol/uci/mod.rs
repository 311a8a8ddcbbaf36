//! The `uci` dialect, which is chess's UCI with checkers positions and moves, and its twin `ugi`.

mod parse;
mod word;

pub(super) use parse::parse;
pub(super) use word::word;
