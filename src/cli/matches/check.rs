//! `whilter match check`.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use serde_json::json;

use super::{engines, output::Log};
use crate::cli::{
    common::{print, usage},
    job,
    output::Outputs,
};
use whilter_arena::{
    check::check, clock::Seconds, entrant::Entrant, player::process::Supervision, provenance,
};
use whilter_sys::job::Shard;

#[derive(clap::Args)]
pub(super) struct Args {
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
    /// Print a JSON object for each case
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<ExitCode> {
    let text = args.engine.join(" ");
    let starts_with_key = text.split_whitespace().next().is_some_and(|word| word.contains('='));
    let engine: Entrant =
        if starts_with_key { text } else { format!("cmd={text}") }.parse().map_err(usage)?;
    let inputs = provenance::files(&engine).into_iter().map(|(_, path)| path);
    let log = Log::open(args.log.as_deref(), &mut Outputs::new(false, inputs), false)?;
    let cancel = job::start(Shard::default())?.cancel;
    let supervision =
        Supervision { timeout: args.timeout.duration(), cancel, traffic: log.traffic() };

    let mut cases = 0;
    let mut failed = 0;
    check(engine, &supervision, args.time_margin.duration(), |case, fault| -> Result<()> {
        cases += 1;
        failed += u32::from(fault.is_some());
        match fault {
            _ if args.json => {
                print(json!({ "case": case, "error": fault.map(ToString::to_string) }))
            }
            Some(fault) => print(format_args!("FAILED  {case}: it {fault}")),
            None => print(format_args!("ok      {case}")),
        }?;
        Ok(())
    })?;
    supervision.cancel.check()?;
    log.finish()?;
    if !args.json {
        print(format_args!("{} of {cases} cases passed", cases - failed))?;
    }
    Ok(ExitCode::from(u8::from(failed > 0)))
}
