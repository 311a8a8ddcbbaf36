//! Talking to a GUI or a script over lines of text.
//!
//! A [`dialect`] turns lines into commands and replies into lines. [`session`] decides when each
//! command runs, and [`respond`] carries it out.

mod command;
mod console;
mod dialect;
mod hub;
mod lines;
mod output;
mod refusal;
mod reply;
mod respond;
mod session;
mod uci;

pub use console::Console;
pub use dialect::{Dialect, Parser};
pub use lines::read_line;
pub use session::serve;
