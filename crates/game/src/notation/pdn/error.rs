//! Why a game is refused, and what is doubtful in one that is read.

use super::{MAX_GAME_CHARS, MAX_NESTING, MAX_TAG_CHARS, MAX_TAGS};
use crate::notation::{FenError, MoveError, TextError, excerpt};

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

    /// The fault, without its place.
    pub fn fault(&self) -> &Fault {
        &self.fault
    }

    /// The fault in words.
    pub fn cause(&self) -> String {
        self.fault.to_string()
    }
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

/// Text that could mean two things, and the line that it is on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {doubt}")]
#[non_exhaustive]
pub struct Warning {
    /// The line, from 1.
    pub line: u64,
    /// The text, and how it was read.
    pub doubt: Doubt,
}

/// How text that could mean two things was read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Doubt {
    /// A game has two tags of the first name, and the later one now has the second.
    #[error("the tag {0} is given twice, so the second is kept as {1}")]
    RepeatedTag(String, String),
    /// This move stands among loose words, and was played.
    #[error("{0} stands among loose words, and was played: put braces around it if it is a remark")]
    MoveAmongWords(String),
    /// This line begins with a word, so its moves were not played.
    #[error("'{0}' is taken as prose, so its moves are not played")]
    MovesInProse(String),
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
