//! Why input is refused, and what is doubtful in input that is read.

use std::{fmt::Display, io};

use serde::{Serialize, Serializer};

use super::{MAX_LINE_BYTES, Place};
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
    /// This number stands in a file, where it could be a row's or a ballot's.
    #[error("'{0}' could be any number: write 'ballot {0}', or call its column 'ballot'")]
    BareNumber(String),
    /// This ballot does not exist.
    #[error("'{0}' is not a ballot's number from 1 to 174")]
    NoBallot(String),
    /// A tag stands in a source that began as something else.
    #[error(
        "this is a tag of PDN, but the input began as a list: if it is all PDN, say --format pdn"
    )]
    TagInList,
    /// A request stands where a position was expected, and its other keys would be lost.
    #[error("this is JSON, which is read only from a file or a pipe that is all JSON")]
    JsonInList,
    /// A line of JSON is no request, for this reason.
    #[error("bad request: {0}")]
    Json(String),
    /// A quoted cell runs over another position.
    #[error("a quotation mark is not closed on its line, and takes in the next position")]
    OpenQuote,
    /// Text that is read with a warning where one can be given.
    #[error(transparent)]
    Doubt(Doubt),
    /// These numbers could be ballots or squares.
    #[error("'{0}' could be ballots or moves: write moves as 11-15, and ballots as 'ballot 11'")]
    BallotsOrMoves(String),
    /// Moves that look like part of a game stand under a FEN or a tag.
    #[error(
        "these moves could follow the lines above, or the usual start: \
         put them on the FEN's line after the word 'moves', or begin with 'startpos moves'"
    )]
    MovesAfterFen,
    /// A row has nothing in the column of this name.
    #[error("the column '{0}' is empty")]
    EmptyCell(String),
    /// A line is too long.
    #[error("longer than the limit of {MAX_LINE_BYTES} bytes")]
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
    /// Whether it is only the answer to a title, a comment or a header, and no fault.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skipped: bool,
}

impl Failure {
    /// The failure of what stands at `place`.
    pub fn new(place: Place, error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self { place, error: error.into(), skipped: false }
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
    /// A game has two tags of the first name, and the later one now has the second.
    #[error("the tag {0} is given twice, so the second is kept as {1}")]
    RepeatedTag(String, String),
    /// This text stands among loose words in a game, or between games.
    #[error("'{0}' is taken as prose, so its moves are not played")]
    MovesInProse(String),
    /// This title or comment might have been meant as a position.
    #[error("'{0}' is passed over as a title or a comment")]
    Skipped(String),
    /// This text holds moves or another FEN.
    #[error("'{0}' is taken as a note, and is no part of the position")]
    Note(String),
    /// These moves follow a position, as a problem's solution does.
    #[error("'{0}' is taken as a note: to play it, put the word 'moves' before it")]
    Moves(String),
    /// This FEN has no quotes in a row with commas, so its last numbers could be cells.
    #[error("the FEN is taken to be {0}: put quotes around it, to part it from the next cell")]
    UnquotedFen(String),
    /// Each of two lines could also be a game of its own.
    #[error("the next line is taken to go on from this one: end each game with * to part them")]
    JoinedLines,
    /// This many warnings were left out.
    #[error("and {0} more lines like those")]
    More(usize),
}
