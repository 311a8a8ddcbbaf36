//! Talking to a GUI or a script over lines of text.
//!
//! [`lines`] cuts the input up, [`uci`] turns lines into commands and results into lines, and
//! [`session`] decides when each command runs.

mod command;
mod lines;
mod output;
mod session;
pub(crate) mod uci;

pub(crate) use lines::read_line;
pub(crate) use session::serve;
