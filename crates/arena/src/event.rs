//! What a match or a merge tells its caller on the way, and what can end it.

use std::{io, path::PathBuf};

use super::{archive, journal, player::Unfit, record::GameRecord, setup::Difference};
use whilter_tables::TableError;

pub enum Event<'a> {
    Game(&'a GameRecord),
    Warning(Warning),
}

/// Hears each event. Its error ends the work.
pub(crate) type Listener<'a> = &'a mut dyn FnMut(Event<'_>) -> io::Result<()>;

#[derive(Debug, thiserror::Error)]
pub enum Warning {
    #[error("{engine} has no option {option}")]
    UnknownOption { engine: String, option: String },
    #[error("settings were not restored: {0}")]
    NotRestored(Unfit),
    #[error("the journal has no checksums, so its programs are known only by their names")]
    NoChecksums,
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

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Unfit(#[from] Unfit),
    #[error("the program of {0} was replaced during the match")]
    Replaced(String),
    #[error(transparent)]
    Journal(#[from] journal::Error),
    #[error(transparent)]
    Archive(#[from] archive::Error),
    #[error("{} has another {what} than {}", file.display(), other.display())]
    OtherMatch { file: PathBuf, other: PathBuf, what: Difference },
    #[error(
        "{} and {} are different runs, each with its own game {game}; only the shards of one run \
         can be merged", other.display(), file.display()
    )]
    OtherRun { file: PathBuf, other: PathBuf, game: u64 },
    #[error("cannot start a thread")]
    Thread(#[source] io::Error),
    #[error("cannot print the results")]
    Listener(#[from] io::Error),
}
