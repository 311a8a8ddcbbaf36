//! Text for positions, moves and games: read forgivingly, written in one form.

mod diagram;
mod fen;
mod fen_file;
pub(crate) mod hub;
mod moves;
pub mod pdn;
mod text;

pub use diagram::Diagram;
pub use fen::FenError;
pub use fen_file::{FenLine, FenReader, LineError};
pub(crate) use fen_file::{begins_with_move, resembles_position, split_fen};
pub use moves::{MoveError, parse_move};
pub(crate) use moves::{WrittenMove, join_moves};
pub(crate) use text::Text;

/// A piece of the user's text that is safe to quote in an error: short, and on one line.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown = text.chars().take(LONGEST).map(|c| if c.is_control() { '\u{FFFD}' } else { c });
    let more = text.chars().nth(LONGEST).map(|_| '…');
    shown.chain(more).collect()
}
