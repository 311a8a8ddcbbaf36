//! What a search has found.

use std::time::Duration;

use whilter_game::{
    rules::Move,
    score::{Assessment, Score, Wdl},
};

/// A move with its score and the expected play after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The score for the side to move, under the draw rules.
    pub score: Score,
    /// The move's result, if the score is more than an estimate.
    pub proven: Option<Wdl>,
    /// The principal variation, which starts with the move itself and so is never empty.
    pub pv: Vec<Move>,
}

impl Line {
    /// A line that is proven only if its score says so.
    pub fn new(score: Score, pv: Vec<Move>) -> Self {
        Self::valued(Assessment::of_score(score), pv)
    }

    pub(crate) fn valued(Assessment { score, proven }: Assessment, pv: Vec<Move>) -> Self {
        debug_assert!(!pv.is_empty());
        Self { score, proven, pv }
    }

    /// Its score, and whether that is proven.
    pub fn value(&self) -> Assessment {
        Assessment { score: self.score, proven: self.proven }
    }
}

/// Where an answer came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    /// A search.
    #[default]
    Search,
    /// The endgame tables.
    Tablebase,
    /// The opening book.
    Book,
}

impl Source {
    /// Its name in JSON and CSV.
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Tablebase => "tablebase",
            Self::Book => "book",
        }
    }
}

/// The state of a search after an iteration, or at its end.
///
/// ```
/// use whilter_engine::{Engine, Limits};
/// use whilter_game::{rules::Game, score::Wdl};
///
/// let report = Engine::new()?.search(&Game::new("B:WK32:BK1".parse()?), &Limits::depth(4));
/// assert_eq!(report.proven, Some(Wdl::Draw));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The best lines, best first: as many as `MultiPV` asks for, and none if there is no move.
    pub lines: Vec<Line>,
    /// The result of the best of the moves that were searched, if it is proven. One line may be a
    /// proven draw while another move might still win.
    pub proven: Option<Wdl>,
    /// The iteration that gave the lines.
    pub depth: u32,
    /// The deepest ply reached.
    pub selective_depth: u32,
    /// The positions visited by all threads.
    pub nodes: u64,
    /// The time since the search began.
    pub time: Duration,
    /// The thousandths of the transposition table that this search has filled. Only progress events
    /// measure it, since that takes longer than a very short search.
    pub hash_full: u32,
    /// The positions answered by the endgame tables.
    pub table_hits: u64,
    /// Where the answer came from.
    pub source: Source,
}

impl Report {
    /// The answer where the side to move has no move.
    pub(crate) fn lost() -> Self {
        Self { proven: Some(Wdl::Loss), ..Self::default() }
    }

    /// The move to play, or `None` if the side to move has lost.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.pv.first().copied()
    }

    /// The expected reply.
    pub fn ponder_move(&self) -> Option<Move> {
        self.lines.first()?.pv.get(1).copied()
    }

    /// The score of the best line, or `mate 0` if there is no move.
    pub fn score(&self) -> Score {
        self.lines.first().map_or(Score::loss_in(0), |line| line.score)
    }

    /// That score, and whether it is proven.
    pub fn value(&self) -> Assessment {
        Assessment { score: self.score(), proven: self.proven }
    }

    /// The nodes a second.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}
