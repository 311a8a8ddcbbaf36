//! Where in the input something was found, or went wrong.

use std::fmt;

use serde::Serialize;

/// As much of a place as is known and worth telling.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The `id` of its request in JSON, which may be any value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Box<serde_json::Value>>,
    /// The file, if there are several or something is wrong in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The game's number in its file, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<u64>,
    /// The moves played in the game so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ply: Option<u64>,
    /// The line of its file, or its place among the typed positions, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    /// Whether it was typed as an argument, which people need no place to find.
    #[serde(skip)]
    pub typed: bool,
}

impl Place {
    pub(crate) fn line(line: u64) -> Self {
        Self { line: Some(line), ..Self::default() }
    }

    /// The place and a colon to go before a message, or nothing.
    pub(super) fn prefix(&self) -> String {
        let place = self.to_string();
        if place.is_empty() { place } else { place + ": " }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.filter(|_| !self.typed);
        let numbers = [("game", self.game), ("ply", self.ply), ("line", line)];
        let numbers = numbers.map(|(name, number)| number.map(|number| format!("{name} {number}")));
        let parts: Vec<_> = [self.file.clone()].into_iter().chain(numbers).flatten().collect();
        f.write_str(&parts.join(", "))
    }
}
