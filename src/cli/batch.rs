//! The flags of the commands that search many positions.

use std::time::Duration;

use super::{
    common::{thread_count, time_or_ms},
    engine_args::EngineArgs,
};
use crate::engine::Limits;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(super) struct BatchArgs {
    /// Search each position to this depth, in plies
    #[arg(long, value_name = "D")]
    depth: Option<u32>,
    /// Search this many nodes in each position
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Search each position for this long: milliseconds, or a time such as 90s or 8h
    #[arg(long, value_name = "TIME", value_parser = time_or_ms)]
    movetime: Option<Duration>,
    /// Positions or games to work on at once [default: as many as there are cores for]
    #[arg(short, long, value_name = "N", value_parser = thread_count())]
    pub(super) jobs: Option<usize>,
    #[command(flatten)]
    pub(super) engine: EngineArgs,
}

impl BatchArgs {
    /// The limits that were asked for, if any were.
    pub(super) fn limits(&self) -> Option<Limits> {
        let move_time = self.movetime;
        let limits =
            Limits { depth: self.depth, nodes: self.nodes, move_time, ..Limits::default() };
        limits.is_bounded().then_some(limits)
    }

    /// Whether a job should take all of its hash table's memory before its first search.
    ///
    /// Pages that come one by one are small, and each interrupts every other job. But a search
    /// too short to reach many of them must not wait for a large table.
    pub(super) fn warms_up(&self) -> bool {
        self.depth.is_none_or(|depth| depth > 4)
            && self.nodes.is_none_or(|nodes| nodes > 1000)
            && self.movetime.is_none_or(|time| !time.is_zero())
    }
}
