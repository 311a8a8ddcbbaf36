//! What is proven, beside what is only estimated.

use std::{fmt, ops};

use serde::{Serialize, Serializer, ser::SerializeStruct};

use super::{Chances, Score};
use crate::rules::Color;

/// The result with best play, for the side to move. Greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Wdl {
    /// The opponent can force a win.
    Loss,
    /// Neither side can.
    Draw,
    /// The side to move can.
    Win,
}

impl ops::Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

impl fmt::Display for Wdl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        })
    }
}

/// A score, and whether it is known to be the truth.
///
/// ```
/// use whilter_game::{rules::Color, score::{Assessment, Score}};
///
/// assert_eq!(Assessment::of_score(Score::DRAW).in_words(Color::Black), "even");
/// assert_eq!(Assessment::DRAWN.in_words(Color::Black), "drawn");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assessment {
    /// For the side to move.
    pub score: Score,
    /// It never contradicts the score.
    pub proven: Option<Wdl>,
}

impl Assessment {
    /// A proven draw.
    pub const DRAWN: Self = Self { score: Score::DRAW, proven: Some(Wdl::Draw) };

    /// A score that is proven only if it says so itself, as a win or a loss does.
    pub fn of_score(score: Score) -> Self {
        let result = if score > Score::DRAW { Wdl::Win } else { Wdl::Loss };
        Self { score, proven: score.is_decisive().then_some(result) }
    }

    /// The same for the side that moved into the position.
    pub fn before_move(self) -> Self {
        Self { score: (-self.score).later_by(1), proven: self.proven.map(|result| -result) }
    }

    /// Those of the score, unless a draw is proven.
    pub fn chances(self) -> Chances {
        if self == Self::DRAWN {
            Chances { win: 0, draw: 1000, loss: 0 }
        } else {
            self.score.chances()
        }
    }

    /// As [`Score::in_words`], but a proven draw is `drawn` and not `even`.
    pub fn in_words(self, side: Color) -> String {
        if self == Self::DRAWN { "drawn".to_owned() } else { self.score.in_words(side) }
    }
}

/// A proven result, of unknown length.
impl From<Wdl> for Assessment {
    fn from(result: Wdl) -> Self {
        match result {
            Wdl::Win => Self::of_score(Score::TABLE_WIN),
            Wdl::Draw => Self::DRAWN,
            Wdl::Loss => Self::of_score(-Score::TABLE_WIN),
        }
    }
}

/// As the keys `score`, `proven` and `wdl`.
impl Serialize for Assessment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Chances { win, draw, loss } = self.chances();
        let mut keys = serializer.serialize_struct("Assessment", 3)?;
        keys.serialize_field("score", &self.score)?;
        keys.serialize_field("proven", &self.proven)?;
        keys.serialize_field("wdl", &[win, draw, loss])?;
        keys.end()
    }
}
