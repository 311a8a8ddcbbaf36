//! The `uci` dialect: chess's UCI with checkers positions and moves.

mod parse;
mod respond;

use std::fmt::Display;

pub(crate) use parse::parse;
pub(super) use respond::Responder;

pub(super) const READY: &str = "readyok";

pub(super) fn error(cause: impl Display) -> String {
    format!("info string error: {cause}")
}
