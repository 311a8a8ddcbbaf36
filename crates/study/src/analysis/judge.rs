//! Judges one move by the winning chances that it gives away.

use serde::{Deserialize, Serialize, Serializer};

use super::{Assessment, answer::source_name};
use whilter_engine::Source;
use whilter_game::{
    rules::{Move, Position},
    score::Score,
};
use whilter_tables::Wdl;

/// A move that gives away this many thousandths of the point is a fault.
pub(super) const FAULT: u32 = 100;

/// The thousandths of the point that a move with this score gives away.
pub(super) fn loss(score: Score, best: Score) -> u32 {
    best.expectation().saturating_sub(score.expectation())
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
    /// Of a move that was not forced, with this score beside the best one's.
    pub(super) fn of(score: Score, best: Score) -> Self {
        match loss(score, best) {
            _ if score == best => Self::Best,
            ..FAULT => Self::Good,
            FAULT..200 => Self::Inaccuracy,
            200..300 => Self::Mistake,
            300.. => Self::Blunder,
        }
    }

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
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum DrawByRule {
    /// The third occurrence of a position.
    Repetition,
    /// The 40-move rule.
    QuietPlay,
}

/// A move that was played, beside the best one. All scores are for the side that moved.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Judgement {
    /// Where the move was played.
    #[serde(rename = "fen")]
    pub position: Position,
    /// The move.
    #[serde(rename = "move")]
    pub played: Move,
    /// Its score.
    pub score: Score,
    /// Its result, if that is proven.
    pub proven: Option<Wdl>,
    /// The best move.
    pub best: Move,
    /// The score of the best move.
    pub best_score: Score,
    /// The result of the best move, if that is proven.
    pub best_proven: Option<Wdl>,
    /// The best move and the play after it.
    #[serde(rename = "pv")]
    pub best_line: Vec<Move>,
    #[serde(serialize_with = "share_of_point")]
    pub(super) loss: u32,
    pub(super) verdict: Verdict,
    pub(super) only_move: bool,
    /// The win or the draw that it gives away, if it is a fault that does.
    pub misses: Option<Wdl>,
    /// How many plies deep the other moves were searched; `None` if they needed no search.
    pub depth: Option<u32>,
    /// The rule that alone makes it a fault, if one does.
    #[serde(rename = "allows_draw", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional, rename = "allows_draw"))]
    pub draw_by_rule: Option<DrawByRule>,
    /// Where the best move came from.
    #[serde(serialize_with = "source_name")]
    #[cfg_attr(feature = "typescript", ts(type = r#""search" | "tablebase" | "book""#))]
    pub source: Source,
    /// Whether it missed a capture, as the Standard Laws allow for.
    #[serde(skip)]
    pub(super) is_lapse: bool,
}

fn share_of_point<S: Serializer>(thousandths: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(f64::from(*thousandths) / 1000.0)
}

impl Judgement {
    /// The move's score, and what is proven of it.
    pub fn assessment(&self) -> Assessment {
        Assessment { score: self.score, proven: self.proven }
    }

    /// Whether no other move keeps the draw or the win. A choice of captures is too plain to count.
    pub fn is_only_move(&self) -> bool {
        self.only_move
    }

    /// The expectation given away, in thousandths. Turning a draw into a loss costs 500.
    pub fn loss(&self) -> u32 {
        self.loss
    }

    /// What the [`loss`](Self::loss) comes to.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }
}
