//! Why a game is refused.

use super::{MAX_GAME_CHARS, MAX_NESTING, MAX_TAG_CHARS, MAX_TAGS};
use crate::notation::{FenError, MoveError, excerpt};

/// A game that could not be read. The games after it still can be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("game {game}, line {line}: {fault}")]
pub struct Error {
    pub(super) game: u64,
    pub(super) line: u64,
    pub(super) fault: Fault,
}

impl Error {
    /// The game's number in its file, from 1.
    pub fn game(&self) -> u64 {
        self.game
    }

    /// The line of the fault, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The fault in words, without its place.
    pub fn cause(&self) -> String {
        self.fault.to_string()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("cannot read on: {0}")]
    Unreadable(String),
    #[error("this is {} (GameType {}), not English checkers (GameType 21)", variant_name(.0), excerpt(.0))]
    Variant(String),
    #[error("'{0}' has lettered squares, and English checkers numbers them 1-32")]
    LetteredSquares(String),
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("bad FEN: {0}")]
    Fen(#[from] FenError),
    #[error("the tag {} has no ] on its line, within the limit of {MAX_TAG_CHARS} characters", excerpt(.0))]
    UnclosedTag(String),
    #[error("the {0} here is never closed")]
    Unclosed(char),
    #[error("the {0} here closes nothing")]
    Unopened(char),
    #[error("variations are nested beyond the limit of {MAX_NESTING}")]
    TooDeep,
    #[error("the game is longer than the limit of {MAX_GAME_CHARS} characters")]
    TooLong,
    #[error("the game has more than the limit of {MAX_TAGS} tags")]
    TooManyTags,
}

fn variant_name(game_type: &str) -> &'static str {
    match game_type {
        "0" => "chess",
        "20" => "International draughts",
        "22" => "Italian draughts",
        "23" => "pool checkers",
        "24" => "Spanish draughts",
        "25" => "Russian draughts",
        "26" => "Brazilian draughts",
        "27" => "Canadian draughts",
        "28" => "Portuguese draughts",
        "29" => "Czech draughts",
        "30" => "Turkish draughts",
        "31" => "Thai draughts",
        "40" => "Frisian draughts",
        "41" => "Spantsiretti draughts",
        _ => "another game",
    }
}
