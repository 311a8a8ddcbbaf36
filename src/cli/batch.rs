//! The flags of the commands that search many positions or games.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use serde::Serialize;

use super::{
    common::{cut_short, status, time_or_ms, usage, warn},
    engine_args::{Searchers, start_pool},
    filter::FilterArgs,
    job,
    output::OutputArgs,
    positions::GameArgs,
};
use whilter_engine::{Engine, Limits};
use whilter_game::{
    input::{Failure, Input, Place},
    notation::pdn::Record,
};
use whilter_study::batch::{Batch, BatchError};
pub(super) use whilter_study::batch::{Command, Piece};
use whilter_sys::job::Pool;

/// What is serialised, here and in a command's own flags, is what a resumed run must share.
#[derive(clap::Args, Serialize)]
pub(super) struct BatchArgs {
    #[command(flatten)]
    #[serde(skip)]
    pub(super) output: OutputArgs,
    /// Print one JSON object for each result
    #[arg(long)]
    pub(super) json: bool,
    /// Go on with an interrupted run of the same command
    #[arg(long)]
    #[serde(skip)]
    resume: bool,
    /// Search each position to this depth, in plies
    #[arg(long, value_name = "D", help_heading = "Search")]
    depth: Option<u32>,
    /// Search this many nodes in each position
    #[arg(long, value_name = "N", help_heading = "Search")]
    nodes: Option<u64>,
    /// Search each position for this long: milliseconds, or a time such as 90s or 8h
    #[arg(long, value_name = "TIME", value_parser = time_or_ms, help_heading = "Search")]
    movetime: Option<Duration>,
    #[command(flatten)]
    #[serde(skip)]
    pub(super) searchers: Searchers,
    #[command(flatten)]
    #[serde(skip)]
    pub(super) filter: FilterArgs,
}

impl BatchArgs {
    /// The limits that were asked for, if any were.
    pub(super) fn limits(&self) -> Option<Limits> {
        let Self { depth, nodes, movetime, .. } = *self;
        let limits = Limits { depth, nodes, move_time: movetime, ..Limits::default() };
        limits.is_bounded().then_some(limits)
    }

    /// Every file that a run on `input` reads.
    pub(super) fn inputs(&self, input: &Input) -> Vec<PathBuf> {
        [self.filter.paths(input), self.searchers.engine.files()].concat()
    }

    /// Runs `command`, whose whole command line is `args`, on the `tasks` that `input` holds.
    pub(super) fn run<C: Command>(
        &self,
        args: &impl Serialize,
        input: &Input,
        page: Option<&Path>,
        command: C,
        tasks: impl Iterator<Item = Result<C::Task, Failure>> + Send + 'static,
    ) -> anyhow::Result<ExitCode> {
        let stdio = Path::new("-");
        if self.resume && self.output.path() == stdio && page.is_none() {
            return Err(usage("--resume needs the -o or --html of the run to go on with"));
        }
        let mut flags = serde_json::to_value(args)?;
        flags["input"] = input.names().collect();
        flags["html"] = page.is_some().into();
        flags["option"] = self.searchers.engine.options.clone().into();
        flags["choice_of_games"] = format!("{:?}", self.filter).into();
        let job = job::start()?;
        let most = input.typed_count().unwrap_or(usize::MAX);
        let engines =
            start_pool(&self.searchers.engine.options()?, self.searchers.jobs, most, &job)?;
        let batch = Batch {
            output: self.output.path(),
            page,
            is_json: self.json,
            overwrite: self.output.overwrite,
            resume: self.resume,
            flags,
            inputs: self.inputs(input),
            // Pages that come one by one are small, and each interrupts every other job. But a
            // search too short to reach many of them must not wait for a large table.
            warms_up: self.depth.is_none_or(|depth| depth > 4)
                && self.nodes.is_none_or(|nodes| nodes > 1000)
                && self.movetime.is_none_or(|time| !time.is_zero()),
            job: &job,
            warn: |line| warn(line),
        };
        // A bar would overwrite what is being typed.
        if !(io::stdin().is_terminal() && batch.inputs.iter().any(|path| path == stdio)) {
            job.progress.begin(C::TASKS, None);
        }
        let failed = finish(&batch, command, tasks, engines)?;
        Ok(status(failed > 0))
    }
}

/// Runs a batch and ends its progress. Gives the number of tasks that failed.
pub(super) fn finish<C: Command>(
    batch: &Batch,
    command: C,
    tasks: impl Iterator<Item = Result<C::Task, Failure>> + Send + 'static,
    engines: Pool<Engine>,
) -> anyhow::Result<u64> {
    let failed = batch.run(command, tasks, engines).map_err(|error| match error {
        BatchError::Output(error) => error.into(),
        BatchError::Io(error) if batch.page.is_some() => cut_short(error.into(), "the page"),
        BatchError::Io(error) => error.into(),
        error => anyhow::Error::from(error),
    });
    batch.job.progress.end();
    failed
}

/// The flags of a batch whose tasks are whole games.
#[derive(clap::Args, Serialize)]
pub(super) struct GameBatchArgs {
    #[command(flatten)]
    #[serde(skip)]
    games: GameArgs,
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub(super) html: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub(super) batch: BatchArgs,
}

impl GameBatchArgs {
    /// Runs `command`, whose whole command line is `args`, on the games that fit.
    pub(super) fn run(
        &self,
        args: &impl Serialize,
        command: impl Command<Task = (Place, Record)>,
    ) -> anyhow::Result<ExitCode> {
        let Self { games, html, batch } = self;
        batch
            .output
            .check_ending(&[("json", "--json", batch.json), ("html", "--html FILE", false)]);
        let input = games.input();
        batch.run(args, &input, html.as_deref(), command, batch.filter.games(&input)?)
    }
}
