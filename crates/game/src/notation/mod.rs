//! Text for positions, moves and games: read forgivingly, written in one form.

mod diagram;
mod fen;
pub mod hub;
mod moves;
pub mod pdn;
mod text;

pub use diagram::Diagram;
pub use fen::FenError;
pub(crate) use fen::{find_fen, is_date};
pub use moves::{MoveError, parse_move};
pub use moves::{WrittenMove, holds_move, join_moves};
pub use text::TextError;
pub(crate) use text::{Text, digits, span};

/// A piece of the user's text that is safe to quote in an error: on one line, and no longer than
/// the longest FEN.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 110;
    let shown = text.chars().take(LONGEST).map(|c| if c.is_control() { '\u{FFFD}' } else { c });
    let more = text.chars().nth(LONGEST).map(|_| '…');
    shown.chain(more).collect()
}
