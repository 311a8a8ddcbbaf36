//! What the engine can tell a client, before a dialect puts it into words.

use crate::engine::Report;
use whilter_game::rules::{Color, Move, Outcome};

pub(super) const NAME: &str = "Whilter";
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(super) const AUTHOR: &str = "the Whilter developers";

pub(super) enum Reply<'a> {
    /// The engine's name and its options.
    Identity,
    /// Hub's answer to `init`.
    Initialised,
    Ready,
    Error(String),
    Progress {
        report: &'a Report,
        with_chances: bool,
    },
    /// The end of a search, which has no move if it was refused.
    Move {
        best: Option<Move>,
        ponder: Option<Move>,
    },
    Turn(Color),
    GameOver(bool),
    Result(Option<Outcome>),
    /// Something for a person to read, the same in every dialect.
    Text(String),
}

impl Reply<'_> {
    pub(super) fn error(cause: impl ToString) -> Self {
        Self::Error(cause.to_string())
    }
}
