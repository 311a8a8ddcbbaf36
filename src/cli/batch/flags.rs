//! The flags of the commands that search many positions.

use std::time::Duration;

use super::journal::checksum;
use crate::cli::{
    common::{thread_count, time_or_ms},
    engine_args::EngineArgs,
    output::OutputArgs,
};
use whilter_engine::Limits;

#[derive(clap::Args)]
pub(in crate::cli) struct BatchArgs {
    #[command(flatten)]
    pub(in crate::cli) output: OutputArgs,
    /// Go on with an interrupted run of the same command
    #[arg(long)]
    pub(in crate::cli) resume: bool,
    /// Search each position to this depth, in plies
    #[arg(long, value_name = "D", help_heading = "Search")]
    depth: Option<u32>,
    /// Search this many nodes in each position
    #[arg(long, value_name = "N", help_heading = "Search")]
    nodes: Option<u64>,
    /// Search each position for this long: milliseconds, or a time such as 90s or 8h
    #[arg(long, value_name = "TIME", value_parser = time_or_ms, help_heading = "Search")]
    movetime: Option<Duration>,
    /// Positions or games to work on at once [default: as many as there are cores for]
    #[arg(short, long, value_name = "N", value_parser = thread_count(), help_heading = "Search")]
    pub(in crate::cli) jobs: Option<usize>,
    #[command(flatten)]
    pub(in crate::cli) engine: EngineArgs,
}

impl BatchArgs {
    /// The limits that were asked for, if any were.
    pub(in crate::cli) fn limits(&self) -> Option<Limits> {
        let Self { depth, nodes, movetime, .. } = *self;
        let limits = Limits { depth, nodes, move_time: movetime, ..Limits::default() };
        limits.is_bounded().then_some(limits)
    }

    /// Whether a job should take all of its transposition table's memory before its first search.
    ///
    /// Pages that come one by one are small, and each interrupts every other job. But a search
    /// too short to reach many of them must not wait for a large table.
    pub(super) fn warms_up(&self) -> bool {
        self.depth.is_none_or(|depth| depth > 4)
            && self.nodes.is_none_or(|nodes| nodes > 1000)
            && self.movetime.is_none_or(|time| !time.is_zero())
    }

    /// The flags that a resumed run must share with the first. It may be on another machine.
    pub(super) fn recipe(&self) -> Vec<String> {
        let limits = [
            self.depth.map(|depth| format!("--depth {depth}")),
            self.nodes.map(|nodes| format!("--nodes {nodes}")),
            self.movetime.map(|time| format!("--movetime {}", time.as_millis())),
        ];
        let options = self.engine.options.iter().map(|option| format!("--option {option}"));
        let files = self.engine.files().into_iter().filter_map(|path| {
            let checksum = checksum(path.is_file().then_some(&path)?).ok()?;
            Some(format!("({} has the checksum {checksum:08x})", path.file_name()?.display()))
        });
        limits.into_iter().flatten().chain(options).chain(files).collect()
    }
}
