//! Why input is refused, and what is doubtful in input that is read.

use std::{fmt::Display, io};

use serde::{Serialize, Serializer};

use super::{MAX_LINE_CHARS, Place};
use crate::notation::{FenError, TextError, pdn};

const FORMS: &str = "a FEN, a list of moves, an opening's name or a ballot's number from 1 to 174";

/// Why a text gives no position or game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder cannot be opened.
    #[error(transparent)]
    Open(#[from] io::Error),
    /// A file cannot be read to its end.
    #[error(transparent)]
    Text(#[from] TextError),
    /// A FEN is wrong.
    #[error(transparent)]
    Fen(#[from] FenError),
    /// A game or a list of moves is wrong.
    #[error(transparent)]
    Game(#[from] pdn::Fault),
    /// This text is none of the forms of a position.
    #[error("'{0}' is not {FORMS}")]
    Unknown(String),
    /// This argument is none of them, and names no file.
    #[error("'{0}' is no file, and not {FORMS}")]
    UnknownArgument(String),
    /// This text at the end of a FEN could be part of it or not.
    #[error("'{0}' could be more pieces or a note: put quotes around the FEN")]
    PieceOrNote(String),
    /// These numbers could be ballots or squares.
    #[error("'{0}' could be ballots or moves: write moves as 11-15, and ballots as 'ballot 11'")]
    BallotsOrMoves(String),
    /// Numbered moves stand on the line after a FEN.
    #[error(
        "these moves could follow the FEN above, or the usual start: \
         put them on its line after the word 'moves', or begin with 'startpos moves'"
    )]
    MovesAfterFen,
    /// A row has nothing in the column of this name.
    #[error("the column '{0}' is empty")]
    EmptyCell(String),
    /// A line is too long.
    #[error("longer than the limit of {MAX_LINE_CHARS} characters")]
    TooLong,
    /// A folder holds no collection.
    #[error("the folder has no .pdn file")]
    EmptyFolder,
    /// A file holds no position or no game.
    #[error("no {0} found")]
    Nothing(&'static str),
}

/// A piece of input that failed. What follows it is still read.
#[derive(Debug, Serialize, thiserror::Error)]
#[error("{}{error}", place.prefix())]
pub struct Failure {
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// An [`Error`] if it could not be read, or else why it could not be used.
    #[serde(serialize_with = "as_text")]
    pub error: Box<dyn std::error::Error + Send + Sync>,
}

impl Failure {
    /// The failure of what stands at `place`.
    pub fn new(place: Place, error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self { place, error: error.into() }
    }
}

fn as_text<S: Serializer>(error: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(error)
}

/// Text that could mean two things, and where it is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{doubt}", place.prefix())]
#[non_exhaustive]
pub struct Warning {
    /// Where it is.
    pub place: Place,
    /// The text, and how it was read.
    pub doubt: Doubt,
}

/// How text that could mean two things was read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Doubt {
    /// It is in a game.
    #[error(transparent)]
    Game(pdn::Doubt),
    /// This title or comment might have been meant as a position.
    #[error("'{0}' is passed over as a title or a comment")]
    Skipped(String),
    /// This text holds moves or another FEN.
    #[error("'{0}' is taken as a note, and is no part of the position")]
    Note(String),
    /// This FEN has no quotes in a row with commas, so its last numbers could be cells.
    #[error("the FEN is taken to be {0}: put quotes around it, to part it from the next cell")]
    UnquotedFen(String),
    /// Each of two lines could also be a game of its own.
    #[error("the next line is taken to go on from this one: end each game with * to part them")]
    JoinedLines,
}
