//! A search's result as every front end gives it: JSON, CSV, Python and JavaScript.

use std::time::Duration;

use serde::{Serialize, Serializer};
use whilter_engine::{Engine, Limits, Line, Report, Source, Traps};
use whilter_game::{
    notation::pdn::GameResult,
    rules::{Game, Move, Outcome, Position},
    score::Assessment,
};

/// The analysis of one position. As JSON it holds no time, so that the same question gets the same
/// bytes.
///
/// ```
/// use whilter_engine::{Engine, Limits};
/// use whilter_game::rules::Game;
/// use whilter_study::analysis::Analysis;
///
/// let game = Game::new("B:WK29:BK22,K30".parse()?);
/// let analysis = Analysis::new(&game, Engine::new()?.search(&game, &Limits::depth(4)));
/// assert_eq!(serde_json::to_value(analysis)?["lines"][0]["proven"], "win");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Analysis {
    /// The position.
    pub fen: Position,
    /// The best move, if there is any.
    pub best: Option<Move>,
    /// For the side to move.
    #[serde(flatten)]
    pub value: Assessment,
    /// The iteration that gave the lines.
    pub depth: u32,
    /// The positions that were visited.
    pub nodes: u64,
    /// Best first.
    pub lines: Vec<AnalysedLine>,
    /// Where the answer came from.
    #[serde(serialize_with = "source_name")]
    #[cfg_attr(feature = "typescript", ts(type = r#""search" | "tablebase" | "book""#))]
    pub source: Source,
    /// Every legal move.
    pub legal: Vec<Move>,
    /// How the game has ended, if it has.
    #[serde(serialize_with = "outcome_name")]
    #[cfg_attr(feature = "typescript", ts(type = r#""black" | "white" | "draw" | null"#))]
    pub outcome: Option<Outcome>,
    /// How long it took.
    #[serde(skip)]
    pub time: Duration,
}

/// One move of an [`Analysis`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct AnalysedLine {
    /// The move.
    #[serde(rename = "move")]
    pub mv: Move,
    /// For the side that makes it.
    #[serde(flatten)]
    pub value: Assessment,
    /// The expected play, from the move on.
    pub pv: Vec<Move>,
    /// How hard it is to answer, if [that was asked](Analysis::add_traps).
    #[serde(flatten)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub traps: Option<Traps>,
}

impl Analysis {
    /// What `report` says of the game's current position.
    pub fn new(game: &Game, report: Report) -> Self {
        let line = |line: Line| AnalysedLine {
            mv: line.pv[0],
            value: line.value(),
            pv: line.pv,
            traps: None,
        };
        Self {
            fen: *game.position(),
            best: report.best_move(),
            value: report.value(),
            depth: report.depth,
            nodes: report.nodes,
            lines: report.lines.into_iter().map(line).collect(),
            source: report.source,
            legal: game.position().legal_moves().to_vec(),
            outcome: game.outcome(),
            time: report.time,
        }
    }

    /// Finds the traps of each line, by a search of its own within `limits`.
    pub fn add_traps(&mut self, engine: &mut Engine, game: &Game, limits: &Limits) {
        debug_assert_eq!(*game.position(), self.fen);
        for line in &mut self.lines {
            let traps = engine.traps(game, line.mv, limits);
            line.traps = (!engine.is_cancelled()).then_some(traps);
        }
    }
}

pub(super) fn source_name<S: Serializer>(
    source: &Source,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    source.name().serialize(serializer)
}

fn outcome_name<S: Serializer>(
    outcome: &Option<Outcome>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    outcome.map(|outcome| GameResult::from(outcome).name()).serialize(serializer)
}
