//! `whilter match check`.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use serde_json::json;

use super::{engines, output::explain};
use crate::cli::{
    common::{print, status, usage},
    job,
};
use whilter_arena::{EngineLog, Entrant, Seconds, Supervision, check};
use whilter_sys::storage::Outputs;

#[derive(clap::Args)]
pub(super) struct CheckArgs {
    #[arg(required = true, value_name = "ENGINE", help = format!("{}. A program alone needs no cmd=", engines::HELP))]
    engine: Vec<String>,
    /// How much longer than it is given the engine may take for a move
    #[arg(long, value_name = "SECONDS", default_value = "1")]
    time_margin: Seconds,
    /// The longest wait for anything that no clock covers
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = Seconds::positive)]
    timeout: Seconds,
    /// Write every line to and from the engine
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Replace the log if it exists
    #[arg(long)]
    overwrite: bool,
    /// Print a JSON object for each case
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &CheckArgs) -> Result<ExitCode> {
    let text = args.engine.join(" ");
    let starts_with_key = text.split_whitespace().next().is_some_and(|word| word.contains('='));
    let engine: Entrant =
        if starts_with_key { text } else { format!("cmd={text}") }.parse().map_err(usage)?;
    let mut outputs = Outputs::new(args.overwrite, engine.files());
    let log = EngineLog::open(args.log.as_deref(), &mut outputs, false).map_err(explain)?;
    let cancel = job::start()?.cancel;
    let supervision = Supervision { timeout: args.timeout.duration(), cancel, log };

    let (mut cases, mut failed) = (0, 0);
    check(engine, &supervision, args.time_margin.duration(), |case, fault| {
        (cases, failed) = (cases + 1, failed + u32::from(fault.is_some()));
        match fault.map(ToString::to_string) {
            error if args.json => print(json!({ "case": case, "error": error })),
            Some(fault) => print(format_args!("FAILED  {case}: it {fault}")),
            None => print(format_args!("ok      {case}")),
        }
    })?;
    supervision.cancel.check()?;
    supervision.log.finish()?;
    if !args.json {
        print(format_args!("{} of {cases} cases passed", cases - failed))?;
    }
    Ok(status(failed > 0))
}
