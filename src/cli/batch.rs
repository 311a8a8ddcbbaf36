//! The flags of the commands that search many positions.

use std::{path::Path, time::Duration};

use indicatif::{ProgressBar, ProgressStyle};

use super::{common::thread_count, engine_args::EngineArgs};
use crate::engine::{Engine, Limits};

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(super) struct BatchArgs {
    /// Search each position to this depth, in plies
    #[arg(long, value_name = "D")]
    depth: Option<u32>,
    /// Search this many nodes in each position
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Search each position for this many milliseconds
    #[arg(long, value_name = "MS")]
    movetime: Option<u64>,
    /// Positions or games to work on at once [default: as many as there are cores for]
    #[arg(short, long, value_name = "N", value_parser = thread_count())]
    jobs: Option<usize>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl BatchArgs {
    /// The limits that were asked for, if any were.
    pub(super) fn limits(&self) -> Option<Limits> {
        let move_time = self.movetime.map(Duration::from_millis);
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
            && self.movetime.is_none_or(|milliseconds| milliseconds > 0)
    }

    /// An engine for each job, of which there need be no more than `most`.
    pub(super) fn engines(&self, most: usize) -> anyhow::Result<Vec<Engine>> {
        self.engine.engines(self.jobs, most)
    }
}

/// A running count of `things` on a terminal, while the results go to a file.
pub(super) fn counter(things: &'static str, output: Option<&Path>) -> ProgressBar {
    let to_file = output.is_some_and(|path| path != Path::new("-"));
    let style = ProgressStyle::with_template("{human_pos} {prefix} in {elapsed}");
    match style.ok().filter(|_| to_file) {
        Some(style) => ProgressBar::no_length().with_style(style).with_prefix(things),
        None => ProgressBar::hidden(),
    }
}
