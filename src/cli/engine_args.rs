//! The flags of every command that searches.

use std::{collections::BTreeSet, num::NonZero, sync::Mutex, thread};

use anyhow::Context;

use super::common::{usage, warn};
use crate::engine::{Engine, OptionError};

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineArgs {
    /// Threads for each search [default: 1]
    #[arg(long, value_name = "N")]
    pub(super) threads: Option<usize>,
    /// The size of each hash table [default: 64]
    #[arg(long, value_name = "MIB")]
    hash: Option<usize>,
    /// Set an engine option, such as Solve=true; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE")]
    options: Vec<String>,
}

impl EngineArgs {
    /// An engine with these options.
    pub(super) fn engine(&self) -> anyhow::Result<Engine> {
        self.engine_with(&[])
    }

    /// An engine for each of `jobs`, or for as many as there are cores for, but at most `most`.
    pub(super) fn engines(&self, jobs: Option<usize>, most: usize) -> anyhow::Result<Vec<Engine>> {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let jobs = jobs.unwrap_or(cores / self.threads.unwrap_or(1).max(1));
        (0..jobs.clamp(1, most)).map(|_| self.engine()).collect()
    }

    /// An engine, where a command has defaults of its own.
    pub(super) fn engine_with(&self, defaults: &[(&str, &str)]) -> anyhow::Result<Engine> {
        let mut engine = Engine::new().context("cannot start the engine")?;
        engine.log_warnings(warn_once);
        let mut set = |name: &str, value: &str| {
            engine.set_option(name, value).map_err(|error| match error {
                OptionError::Unavailable { .. } => error.into(),
                _ => usage(error),
            })
        };
        // A command is asked for analysis, not for a move to play.
        set("OwnBook", "false")?;
        for (name, value) in defaults {
            set(name, value)?;
        }
        for (name, value) in [("Threads", self.threads), ("Hash", self.hash)] {
            value.map_or(Ok(()), |value| set(name, &value.to_string()))?;
        }
        for option in &self.options {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            set(name, value)?;
        }
        Ok(engine)
    }
}

/// Each job's engine finds a damaged file for itself, but the user needs to hear of it once.
fn warn_once(cause: &str) {
    static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if TOLD.lock().is_ok_and(|mut told| told.insert(cause.to_owned())) {
        warn(format_args!("warning: {cause}"));
    }
}
