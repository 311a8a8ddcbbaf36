//! What is proven of a position.

use std::{fmt, time::Duration};

use serde::{Serialize, Serializer};
use serde_json::json;
use whilter_game::{
    rules::{Color, Move, Position},
    score::Score,
};
use whilter_tables::{Conversions, Probe, Tablebases, Unknown, Wdl};

/// What is proven of a position, for the side to move. Like the tables, it ignores the play before
/// the position, and the 40-move rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// The position.
    pub position: Position,
    /// The side to move can force this result, or a better one.
    pub at_least: Wdl,
    /// Its opponent can keep it from any better result than this.
    pub at_most: Wdl,
    /// A move that is sure of `at_least`. Of a loss, only the tables name one: the longest defence.
    pub best: Option<Move>,
    /// What the guiding engine thinks, where the value is unknown.
    pub estimate: Option<Estimate>,
    /// The length of a win or a loss, if the tables have it.
    pub plies: Option<u32>,
    /// The positions visited by all threads, the guiding engine's included.
    pub nodes: u64,
    /// The time that it took.
    pub time: Duration,
}

/// A search's move and its score, for the side to move. Neither is proven.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Estimate {
    /// The move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// It lies within the bounds that are proven.
    pub score: Score,
}

impl Proof {
    /// Adds a search's opinion, as far as the bounds leave room for one.
    pub(super) fn estimated(self, Estimate { mv, score }: Estimate) -> Self {
        let estimate = match (self.at_least, self.at_most) {
            _ if self.value().is_some() => return self,
            (Wdl::Draw, _) if score <= Score::DRAW => {
                Estimate { mv: self.best.unwrap_or(mv), score: Score::DRAW }
            }
            (_, Wdl::Draw) => Estimate { mv, score: score.min(Score::DRAW) },
            _ => Estimate { mv, score },
        };
        Self { estimate: Some(estimate), ..self }
    }

    pub(super) fn between(position: Position, at_least: Wdl, at_most: Wdl) -> Self {
        debug_assert!(at_least <= at_most);
        let time = Duration::ZERO;
        Self {
            position,
            at_least,
            at_most,
            best: None,
            estimate: None,
            plies: None,
            nodes: 0,
            time,
        }
    }

    /// What the tables say. Following their best moves ends a won game.
    pub fn from_tables<'a>(
        tables: &'a Tablebases,
        position: &Position,
        conversions: &mut Conversions,
    ) -> Result<Self, Unknown<'a>> {
        let (Probe { value, plies, .. }, best) = tables.verdict(position, conversions)?;
        // Without distances, nothing tells which move holds out longest.
        let best = best.filter(|_| value != Wdl::Loss || plies.is_some());
        Ok(Self { best, plies, ..Self::between(*position, value, value) })
    }

    /// The result with best play, if the bounds meet.
    pub fn value(&self) -> Option<Wdl> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }

    pub(super) fn value_name(&self) -> String {
        self.value().map_or("unknown".to_owned(), |value| value.to_string())
    }

    /// The value or the bounds, as in `White wins` or `Black draws at least`.
    pub fn in_words(&self) -> String {
        let turn = self.position.turn();
        match (self.value(), self.at_least, self.at_most) {
            (Some(value), ..) => result_in_words(value, turn),
            (None, Wdl::Draw, _) => format!("{turn} draws at least"),
            (None, _, Wdl::Draw) => format!("{} draws at least", !turn),
            _ => "nothing is proven".to_owned(),
        }
    }
}

pub(super) fn result_in_words(value: Wdl, turn: Color) -> String {
    match value {
        Wdl::Win => format!("{turn} wins"),
        Wdl::Draw => "a draw".to_owned(),
        Wdl::Loss => format!("{} wins", !turn),
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let standing = if self.value().is_some() { "proven" } else { "unknown" };
        write!(f, "{standing}: {}", self.in_words())?;
        if let Some(best) = self.best.filter(|_| self.at_least > Wdl::Loss) {
            write!(f, ", with {best}")?;
        }
        if let Some(Estimate { mv, score }) = self.estimate {
            write!(f, "; estimate: {}, with {mv}", score.in_words(self.position.turn()))?;
        }
        match self.nodes {
            0 if self.value().is_some() => write!(f, " (by the tables)"),
            nodes => write!(f, " ({nodes} nodes, {:.1} s)", self.time.as_secs_f64()),
        }
    }
}

impl Serialize for Proof {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = json!({
            "fen": self.position,
            "value": self.value_name(),
            "at_least": self.at_least,
            "at_most": self.at_most,
            "best": self.best,
            "estimate": self.estimate,
            "plies": self.plies,
            "nodes": self.nodes,
            "seconds": self.time.as_secs_f64(),
        });
        object.serialize(serializer)
    }
}
