//! What a match or a merge tells its caller on the way, and what can end it.

use std::{io, path::PathBuf};

use super::{player::EngineFailure, record::GameRecord};
use whilter_sys::storage::{FileError, OutputError};
use whilter_tables::TableError;

/// Something to show the user.
pub enum MatchEvent<'a> {
    /// A game has ended.
    Game(&'a GameRecord),
    /// Something is amiss, and the work goes on.
    Warning(MatchWarning),
}

/// Hears each event. Its error ends the work.
pub(crate) type Listener<'a> = &'a mut dyn FnMut(MatchEvent<'_>) -> io::Result<()>;

#[derive(Debug, thiserror::Error)]
pub enum MatchWarning {
    #[error("{engine} has no option {option}")]
    UnknownOption { engine: String, option: String },
    #[error(
        "no scores of {0} are recorded; say whose lead they give with scores=mover or scores=black"
    )]
    UnknownScores(String),
    #[error("game {game}: {reason}")]
    Forfeit { game: u64, reason: String },
    #[error("settings were not restored: {0}")]
    NotRestored(EngineFailure),
    #[error(
        "after {0} pairs the openings repeat, and without a clock so may the games, which then \
         count once"
    )]
    OpeningsRepeat(u64),
    #[error("the games only repeat, so the test cannot be decided; give it more openings")]
    OpeningsExhausted,
    #[error("{0} games were given twice, and count once")]
    GivenTwice(u64),
    #[error("{missing} of the first {last} games are missing")]
    Missing { missing: u64, last: u64 },
    #[error(transparent)]
    Tables(TableError),
}

/// Why a match, a merge or a check could not be carried out.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum MatchError {
    /// The request contradicts itself.
    #[error("{0}")]
    Misuse(String),
    #[error("{0} is not {decks}, and holds no opening that can be played", decks = whilter_game::ballots::Deck::NAMES)]
    NoOpenings(String),
    #[error(transparent)]
    Engine(#[from] EngineFailure),
    #[error("the program of {0} was replaced during the match")]
    Replaced(String),
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{0} exists; add --resume to go on with it, or --overwrite")]
    Exists(PathBuf),
    #[error("{0} cannot be resumed without its journal")]
    NoJournal(PathBuf),
    #[error("{0} differs from its journal; move it away, and --resume writes it again")]
    Edited(PathBuf),
    #[error("the moves of game {0} are not legal")]
    Forged(u64),
    #[error("{file} has another {what} than {other}")]
    OtherMatch { file: PathBuf, other: PathBuf, what: String },
    #[error(
        "{other} and {file} are different runs, each with its own game {game}; only the shards of \
         one run can be merged"
    )]
    OtherRun { file: PathBuf, other: PathBuf, game: u64 },
    #[error("cannot start a thread")]
    Thread(#[source] io::Error),
    #[error("cannot write the results")]
    Results(#[from] io::Error),
}
