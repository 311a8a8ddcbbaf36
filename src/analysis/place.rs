//! Where in the input something was found, or went wrong.

use std::{fmt, io::Read};

use serde::Serialize;

use crate::notation::{
    LineError,
    pdn::{Reader, Record},
};

/// As much of a place as is known and worth telling.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) game: Option<u64>,
    /// The moves played in the game so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ply: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u64>,
}

impl Place {
    pub(crate) fn line(line: u64) -> Self {
        Self { line: Some(line), ..Self::default() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers = [("game", self.game), ("ply", self.ply), ("line", self.line)];
        let numbers = numbers.map(|(name, number)| number.map(|number| format!("{name} {number}")));
        let parts: Vec<_> = [self.file.clone()].into_iter().chain(numbers).flatten().collect();
        f.write_str(&parts.join(", "))
    }
}

/// A piece of input that failed.
#[derive(Debug, Serialize, thiserror::Error)]
#[error("{place}: {error}")]
pub(crate) struct Failure {
    #[serde(flatten)]
    pub(crate) place: Place,
    pub(crate) error: String,
}

impl From<LineError> for Failure {
    fn from(error: LineError) -> Self {
        Self { place: Place::line(error.line), error: error.cause }
    }
}

/// The games of a collection, each with its number.
pub(crate) fn placed_games(
    reader: Reader<impl Read>,
) -> impl Iterator<Item = Result<(Place, Record), Failure>> {
    reader.zip(1..).map(|(read, game)| {
        let place = Place { game: Some(game), ..Place::default() };
        match read {
            Ok(record) => Ok((place, record)),
            Err(error) => {
                let place = Place { line: Some(error.line()), ..place };
                Err(Failure { place, error: error.cause() })
            }
        }
    })
}
