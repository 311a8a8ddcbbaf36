//! Why a game is refused.

use super::{MAX_GAME_CHARS, MAX_NESTING, MAX_TAG_CHARS, MAX_TAGS};
use crate::notation::{FenError, MoveError, TextError, excerpt};

/// A game that could not be read. The games after it still can be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("game {game}, line {line}: {fault}")]
pub struct Error {
    /// The game's number in its file, from 1.
    pub game: u64,
    /// The line of the fault, from 1.
    pub line: u64,
    /// The fault, without its place.
    pub fault: Fault,
}

/// What is wrong with a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The file ends here, as far as it can be read.
    #[error(transparent)]
    Text(#[from] TextError),
    /// The `GameType` tag has this number.
    #[error("this is {} (GameType {}), not English checkers (GameType 21)", variant_name(.0), excerpt(.0))]
    Variant(String),
    /// This move has lettered squares, and no tag says that the game is English.
    #[error("'{0}' has lettered squares: if this is English checkers, add [GameType \"21\"]")]
    LetteredSquares(String),
    /// A move cannot be played.
    #[error(transparent)]
    Move(#[from] MoveError),
    /// This move stands among loose words, and the game does not read without it.
    #[error("{0} could be a move or part of a remark: put braces around the remark")]
    MoveAmongWords(String),
    /// A set-up cannot be read.
    #[error("bad FEN: {0}")]
    Fen(#[from] FenError),
    /// The tag of this name does not end.
    #[error("the tag {} has no ] on its line, within the limit of {MAX_TAG_CHARS} characters", excerpt(.0))]
    UnclosedTag(String),
    /// This bracket has no partner after it.
    #[error("the {0} here is never closed")]
    Unclosed(char),
    /// This bracket has no partner before it.
    #[error("the {0} here closes nothing")]
    Unopened(char),
    /// A list of moves goes on after its end.
    #[error("the line holds more than one game")]
    SeveralGames,
    /// Variations are nested too deeply.
    #[error("variations are nested beyond the limit of {MAX_NESTING}")]
    TooDeep,
    /// The moves and notes are too many.
    #[error("the game is longer than the limit of {MAX_GAME_CHARS} characters")]
    TooLong,
    /// The tags are too many.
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
