//! Judges one move by the winning chances that it gives away.

use serde::{Deserialize, Serialize};

use super::Assessment;
use whilter_engine::Source;
use whilter_game::{
    rules::{Move, Position},
    score::Score,
};
use whilter_tables::Wdl;

/// A move that gives away this many thousandths of the point is a fault.
pub(super) const FAULT: u32 = 100;
/// A move is the only one if every other gives away this many.
const ONLY_MOVE_MARGIN: u32 = 400;

/// The share of the point that a side can expect, in thousandths: a draw counts half.
pub fn expectation(score: Score) -> u32 {
    score.expectation()
}

/// What is said of a move, from harmless to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// There was no other move.
    Forced,
    /// No move scores better.
    Best,
    /// It gives away less than a tenth of the point.
    Good,
    /// It gives away a tenth or more.
    Inaccuracy,
    /// It gives away two tenths or more.
    Mistake,
    /// It gives away three tenths or more.
    Blunder,
}

impl Verdict {
    /// The mark and the name of a fault.
    pub(crate) fn fault(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Forced | Self::Best | Self::Good => None,
            Self::Inaccuracy => Some(("?!", "An inaccuracy")),
            Self::Mistake => Some(("?", "A mistake")),
            Self::Blunder => Some(("??", "A blunder")),
        }
    }
}

/// The rule by which a move lets the opponent draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DrawByRule {
    Repetition,
    QuietPlay,
}

/// A move that was played, beside the best one. All scores are for the side that moved.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// Where the move was played.
    pub position: Position,
    /// The move.
    pub played: Move,
    /// Its score.
    pub score: Score,
    pub proven: Option<Wdl>,
    /// The best move and the play after it.
    pub best_line: Vec<Move>,
    /// The score of the best move.
    pub best_score: Score,
    pub best_proven: Option<Wdl>,
    /// The best of the other moves, if there was a choice.
    pub(super) other: Option<Assessment>,
    /// Whether it missed a capture, as the Standard Laws allow for.
    pub(crate) is_lapse: bool,
    pub draw_by_rule: Option<DrawByRule>,
    pub source: Source,
}

impl Judgement {
    /// The move's score, and what is proven of it.
    pub fn assessment(&self) -> Assessment {
        Assessment { score: self.score, proven: self.proven }
    }

    pub(crate) fn best_assessment(&self) -> Assessment {
        Assessment { score: self.best_score, proven: self.best_proven }
    }

    /// Whether no other move keeps the draw or the win. A choice of captures is too plain to count.
    pub fn is_only_move(&self) -> bool {
        let Some(other) = self.other.filter(|_| !self.position.has_capture()) else { return false };
        // A search that finds a move to lose is right, but one that finds no win may be too short.
        let is_sure = other.proven.is_some() || expectation(other.score) < 500 - ONLY_MOVE_MARGIN;
        is_sure && expectation(self.score) >= expectation(other.score) + ONLY_MOVE_MARGIN
    }

    /// The expectation given away, in thousandths. Turning a draw into a loss costs 500.
    pub fn loss(&self) -> u32 {
        expectation(self.best_score).saturating_sub(expectation(self.score))
    }

    /// What the [`loss`](Self::loss) comes to.
    pub fn verdict(&self) -> Verdict {
        match self.loss() {
            _ if self.other.is_none() => Verdict::Forced,
            _ if self.score == self.best_score => Verdict::Best,
            ..FAULT => Verdict::Good,
            FAULT..200 => Verdict::Inaccuracy,
            200..300 => Verdict::Mistake,
            300.. => Verdict::Blunder,
        }
    }
}
