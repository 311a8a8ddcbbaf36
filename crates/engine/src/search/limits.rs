//! What a caller asks of one search.

use std::time::Duration;

use whilter_game::rules::Move;

use crate::{OptionError, OptionName};

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// The moves to make before the clock is refilled, if it ever is.
    pub moves_to_go: Option<u32>,
}

/// Whether a search is for a move or for the truth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// The scores and lines matter, so the book is left out and the tables are read in full.
    #[default]
    Analysis,
    /// Only the move matters. The book may give it, and the tables get little of the clock.
    Play,
}

/// What a search is for, and when it ends: at the first limit reached. With none, it runs until it
/// is stopped.
///
/// The first iteration always finishes, so even a limit of zero gives a move and a score.
///
/// ```
/// use whilter_engine::{Engine, Limits};
///
/// let limits = Limits { lines: Some(3), ..Limits::depth(6) };
/// assert_eq!(Engine::new()?.search(&Default::default(), &limits).lines.len(), 3);
/// # Ok::<(), whilter_engine::OptionError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Play or analysis. A request for several lines, or under `Solve`, is always analysis.
    pub purpose: Purpose,
    /// The best moves to report, if not as many as `MultiPV` says.
    pub lines: Option<usize>,
    /// The last iteration, in plies.
    pub depth: Option<u32>,
    /// The nodes of all threads together.
    pub nodes: Option<u64>,
    /// The time for this move.
    pub move_time: Option<Duration>,
    /// A clock, from which the engine takes what the position needs.
    pub clock: Option<Clock>,
    /// Look for a forced win in at most this many moves.
    pub mate: Option<u32>,
    /// Choose among these moves only. If none of them is legal, all moves are searched.
    pub search_moves: Vec<Move>,
    /// No iteration starts after so many nodes.
    pub soft_nodes: Option<u64>,
}

impl Limits {
    /// An analysis to a depth in plies.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// An analysis of a number of nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// A search that finishes the iteration in which it passes `nodes`, and so wastes none.
    pub fn about(nodes: u64) -> Self {
        Self { soft_nodes: Some(nodes), ..Self::nodes(nodes.saturating_mul(8)) }
    }

    /// Play, with a fixed time for the move.
    pub fn move_time(time: Duration) -> Self {
        Self { purpose: Purpose::Play, move_time: Some(time), ..Self::default() }
    }

    /// Play under a clock.
    pub fn clock(clock: Clock) -> Self {
        Self { purpose: Purpose::Play, clock: Some(clock), ..Self::default() }
    }

    /// Holds a user's number of lines to the range of `MultiPV`. A search itself takes any.
    pub fn check(&self) -> Result<(), OptionError> {
        let admit = |lines| OptionName::MultiPv.admit(i64::try_from(lines).unwrap_or(i64::MAX));
        self.lines.map_or(Ok(()), admit)
    }

    /// Whether any limit is set, so that the search ends by itself.
    pub fn is_bounded(&self) -> bool {
        self.depth.or(self.mate).is_some() || self.nodes.is_some() || self.is_timed()
    }

    /// Whether there is a clock or a time for the move.
    pub fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.clock.is_some()
    }

    pub(crate) fn line_count(&self) -> usize {
        self.lines.unwrap_or(1).max(1)
    }

    pub(super) fn last_depth(&self) -> i32 {
        // Reductions can hide a win for a few plies beyond its length.
        let for_mate = self.mate.map(|moves| moves.saturating_mul(2).saturating_add(8));
        [self.depth, for_mate].into_iter().flatten().fold(super::MAX_DEPTH, u32::min).max(1) as i32
    }
}
