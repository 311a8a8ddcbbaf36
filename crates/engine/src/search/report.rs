//! What a search has found.

use std::time::Duration;

use whilter_game::{rules::Move, score::Score};

/// A move with its score and the expected play after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The score for the side to move.
    pub score: Score,
    /// The principal variation, which starts with the move itself and so is never empty.
    pub pv: Vec<Move>,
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

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The best lines, best first: as many as `MultiPV` asks for, and none if there is no move.
    pub lines: Vec<Line>,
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

    /// The nodes a second.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}
