//! The flags of every command that searches.

use std::{num::NonZero, path::PathBuf, thread};

use super::common::{thread_count, usage, warn};
use whilter_engine::{Engine, OptionError, Options};
use whilter_sys::job::{Job, Pool};

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineArgs {
    /// Threads for each search [default: 1]
    #[arg(long, value_name = "N")]
    pub(super) threads: Option<usize>,
    /// The size of each transposition table [default: 64]
    #[arg(long, value_name = "MIB")]
    pub(super) hash: Option<usize>,
    /// Set an engine option, such as Solve=true; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE")]
    pub(super) options: Vec<String>,
}

impl EngineArgs {
    pub(super) fn options(&self) -> anyhow::Result<Options> {
        self.options_over(Options::default())
    }

    /// The options, where a command has defaults of its own.
    pub(super) fn options_over(&self, defaults: Options) -> anyhow::Result<Options> {
        let mut options = Options {
            threads: self.threads.unwrap_or(defaults.threads),
            hash: self.hash.unwrap_or(defaults.hash),
            // A command is asked for analysis, not for a move to play.
            own_book: false,
            ..defaults
        };
        for option in &self.options {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            options.set(name, value).map_err(usage)?;
        }
        options.check().map_err(usage)?;
        Ok(options)
    }

    /// The book and the network that the options name, which no output may replace.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.options().iter().flat_map(Options::files).cloned().collect()
    }
}

/// The flags of a command that makes several searches at once.
#[derive(clap::Args)]
pub(super) struct Searchers {
    /// Positions or games to work on at once [default: as many as there are cores for]
    #[arg(short, long, value_name = "N", value_parser = thread_count(), help_heading = "Engine")]
    pub(super) jobs: Option<usize>,
    #[command(flatten)]
    pub(super) engine: EngineArgs,
}

pub(super) fn start_engine(options: &Options) -> anyhow::Result<Engine> {
    let mut engine = Engine::with_options(options).map_err(|error| match error {
        OptionError::Unavailable { .. } => error.into(),
        _ => usage(error),
    })?;
    engine.log_warnings(|cause| warn(format_args!("warning: {cause}")));
    Ok(engine)
}

/// An engine for each of `jobs`, or for as many as there are cores for, but at most `most`.
pub(super) fn start_pool(
    options: &Options,
    jobs: Option<usize>,
    most: usize,
    job: &Job,
) -> anyhow::Result<Pool<Engine>> {
    let engine = start_engine(options)?;
    let size = jobs.unwrap_or(cores() / options.threads).min(most);
    Ok(engine.into_pool(size, &job.cancel)?)
}

pub(super) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}
