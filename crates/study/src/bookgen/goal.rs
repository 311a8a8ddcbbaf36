//! What a build is to reach, and what it may spend on that.

use std::{
    iter,
    time::{Duration, Instant},
};

use super::audit::Audit;
use whilter_game::rules::Position;
use whilter_sys::job::Shard;

/// The usual size of a full search.
pub const FULL_NODES: u64 = 2_000_000;
/// About the most memory that a build takes for each position, as its tables double.
pub const BYTES_PER_POSITION: usize = 256;
/// The share of its time in which a book grows. The rest is for the searches that are then due.
const GROWING_SHARE: f64 = 0.9;

/// What a build is to reach.
#[derive(Clone)]
pub struct Goal {
    /// The size at which the book stops growing.
    pub positions: usize,
    /// The nodes of a full search.
    pub nodes: u64,
    /// The roots to grow from, or none for all.
    pub focus: Vec<Position>,
    /// The share of those that falls to this build.
    pub shard: Shard,
    /// Whether the focus is analysed for as long as that is allowed, with no self-play.
    pub is_analysis: bool,
    /// Whether it grows where games most often leave the book, and not along the best play.
    pub is_broad: bool,
    /// The moves whose long searches the book takes in.
    pub audit: Option<Audit>,
    /// When its time began.
    pub start: Instant,
    /// How long it may take, with its last save.
    pub time: Option<Duration>,
    /// No task begins after so many.
    pub most_nodes: u64,
}

impl Goal {
    /// A book of this size from all roots, with full searches of `nodes`. Its time begins now.
    pub fn new(positions: usize, nodes: u64) -> Self {
        Self {
            positions,
            nodes,
            focus: Vec::new(),
            shard: Shard::default(),
            is_analysis: false,
            is_broad: false,
            audit: None,
            start: Instant::now(),
            time: None,
            most_nodes: u64::MAX,
        }
    }

    /// The analysis of `focus` until it is settled, in a tree of at most so many positions.
    pub fn analysis(focus: &[Position], positions: usize) -> Self {
        Self { focus: focus.to_vec(), is_analysis: true, ..Self::new(positions, FULL_NODES) }
    }

    /// The goals on the way. In analysis, short searches give a first answer at once. The tree then
    /// grows, and after that its leaves get ever longer searches. A stage that is done costs no
    /// search, so a second build goes on where the first stopped.
    pub(super) fn stages(&self) -> Vec<Self> {
        if !self.is_analysis {
            return vec![self.clone()];
        }
        let sketches = [self.nodes / 100, self.nodes / 10].map(|nodes| (nodes, 0));
        let longer = iter::successors(Some(self.nodes), |nodes| nodes.checked_mul(5));
        let stages = sketches.into_iter().chain(longer.map(|nodes| (nodes, self.positions)));
        stages.map(|(nodes, positions)| Self { nodes, positions, ..self.clone() }).collect()
    }

    /// The nodes that a leaf must have had for the book to play toward it.
    pub(super) fn trusted_nodes(&self) -> u64 {
        if self.is_analysis { FULL_NODES } else { self.nodes }
    }

    /// Whether only the searches that are due are still made.
    pub(super) fn is_late(&self) -> bool {
        let is_over = |time: Duration| self.start.elapsed().div_duration_f64(time) >= GROWING_SHARE;
        !self.is_analysis && self.time.is_some_and(is_over)
    }

    /// The time left for searches, if the work after the last one takes `closing`.
    pub(super) fn time_left(&self, closing: Duration) -> Option<Duration> {
        // A very short time must still bring something.
        self.time.map(|time| (time - closing.min(time / 2)).saturating_sub(self.start.elapsed()))
    }
}
