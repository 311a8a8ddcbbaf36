//! Why a line, or a part of one, is not obeyed.

use super::lines::MAX_LINE_BYTES;
use crate::perft;
use whilter_game::{
    notation::{FenError, MoveError, hub::HubError},
    rules::Color,
};

/// The cause in an error line. Each `String` is an excerpt of the client's words.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("the line is longer than the limit of {MAX_LINE_BYTES} bytes")]
    TooLong,
    #[error("unknown command '{0}'; 'help' lists them")]
    UnknownCommand(String),
    #[error("{command} does not know '{word}'")]
    UnknownWord { command: String, word: String },
    #[error("expected: {0}")]
    Expected(&'static str),
    #[error("{keyword} needs a whole number, not '{word}'")]
    NoNumber { keyword: String, word: String },
    #[error("{name} must be {expected}, not '{value}'")]
    Parameter { name: &'static str, expected: &'static str, value: String },
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error("ply {ply}: {cause}")]
    Move { ply: usize, cause: MoveError },
    #[error("searchmoves: {0}")]
    SearchMove(MoveError),
    #[error(transparent)]
    Hub(#[from] HubError),
    #[error("there is no position, since the last one was refused")]
    NoPosition,
    #[error("{0} has no move and has lost")]
    NoMove(Color),
    #[error("perft goes to depth {} at most", perft::MAX_DEPTH)]
    PerftTooDeep,
    #[error("perft was stopped")]
    PerftStopped,
}
