//! What is kept of a game. Its JSON is both a line of `--json` and a line of the journal.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::setup::GameNumber;
use whilter_game::{
    notation::parse_move,
    rules::{Color, Game},
};

/// A finished game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    pub(crate) game: GameNumber,
    pub(crate) black: String,
    pub(crate) white: String,
    pub(crate) result: Winner,
    pub(crate) ending: Termination,
    /// The ending in words.
    pub(crate) reason: String,
    /// The ballot's name.
    pub(crate) opening: String,
    /// The FEN that `ballot` and then `moves` are played from.
    pub(crate) start: String,
    pub(crate) ballot: Vec<String>,
    pub(crate) moves: Vec<PlayedMove>,
    /// Black's and then White's.
    pub(crate) used: [Usage; 2],
    /// What it was played on. Journals of version 1 lack it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) machine: Option<String>,
}

/// The game that `moves` make from the FEN `start`, if they are legal.
pub(crate) fn replay(
    start: &str,
    moves: impl IntoIterator<Item = impl AsRef<str>>,
) -> Option<Game> {
    let mut game = Game::new(start.parse().ok()?);
    for text in moves {
        game.push(parse_move(game.position(), text.as_ref()).ok()?);
    }
    Some(game)
}

/// The result of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Winner {
    Black,
    White,
    Draw,
}

impl Winner {
    /// 2 if `color` won, 1 for a draw and 0 if it lost.
    pub(crate) fn half_points(self, color: Color) -> usize {
        match self {
            Self::Draw => 1,
            _ if self == color.into() => 2,
            _ => 0,
        }
    }
}

impl From<Color> for Winner {
    fn from(color: Color) -> Self {
        match color {
            Color::Black => Self::Black,
            Color::White => Self::White,
        }
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Termination {
    NoMove,
    Repetition,
    NoProgress,
    Scores,
    Tables,
    IllegalMove,
    Time,
    Crash,
    Silence,
}

impl Termination {
    pub(crate) fn is_forfeit(self) -> bool {
        matches!(self, Self::IllegalMove | Self::Time | Self::Crash | Self::Silence)
    }
}

/// A move that an engine chose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlayedMove {
    #[serde(rename = "move")]
    pub(crate) text: String,
    #[serde(flatten)]
    pub(crate) claims: SearchInfo,
    /// By the referee's watch.
    pub(crate) seconds: f64,
}

/// What an engine said about its search. None of it can be checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SearchInfo {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) score: Option<ReportedScore>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) nodes: Option<u64>,
}

/// Whose lead an engine's scores give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Viewpoint {
    Mover,
    Black,
    White,
}

impl Viewpoint {
    /// A score from this viewpoint, as `mover` sees it.
    pub(super) fn for_mover(self, score: ReportedScore, mover: Color) -> ReportedScore {
        let is_opponents =
            matches!((self, mover), (Self::Black, Color::White) | (Self::White, Color::Black));
        match score {
            ReportedScore::Cp(lead) if is_opponents => ReportedScore::Cp(lead.saturating_neg()),
            ReportedScore::Mate(moves) if is_opponents => {
                ReportedScore::Mate(moves.saturating_neg())
            }
            score => score,
        }
    }
}

/// Another program's score for the side to move, which need not fit Whilter's own ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ReportedScore {
    Cp(i32),
    Mate(i32),
}

impl ReportedScore {
    /// Hundredths of a man, with a forced win above every estimate.
    pub(crate) fn centimen(self) -> i64 {
        match self {
            Self::Cp(centimen) => centimen.into(),
            Self::Mate(1..) => i64::MAX,
            Self::Mate(_) => -i64::MAX,
        }
    }
}

impl fmt::Display for ReportedScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Cp(centimen) => write!(f, "{:+.2}", f64::from(centimen) / 100.0),
            Self::Mate(moves @ 1..) => write!(f, "+M{moves}"),
            Self::Mate(moves) => write!(f, "-M{}", moves.unsigned_abs()),
        }
    }
}

/// How much thinking one side did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub(crate) moves: u64,
    pub(crate) seconds: f64,
    /// The moves of a library that would have lost a program the game on time.
    #[serde(default)]
    pub(crate) overruns: u64,
}
