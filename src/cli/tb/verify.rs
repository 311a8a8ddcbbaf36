//! `whilter tb verify`.

use std::process::ExitCode;

use serde_json::json;

use super::Folder;
use crate::cli::{
    answers::report,
    common::{status, thread_count, thread_pool, warn},
    job,
};
use whilter_tables::generate::Verification;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    folder: Folder,
    /// Threads to check on [default: one for each core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let verification = Verification::plan(args.folder.to_read().as_deref())?;
    let (pieces, embedded) = (verification.pieces(), verification.is_of_embedded());
    let job = job::start()?;
    let mut errors = Vec::new();
    let sound = thread_pool(args.threads)?.install(|| {
        verification.run(&job, |error| {
            job.aside(|| warn(format_args!("error: {error}")));
            errors.push(error.to_string());
        })
    })?;
    let text = if !errors.is_empty() {
        format!("{sound} files are sound, but not all: delete those named, and build again")
    } else if embedded {
        format!("There are no table files; the built-in tables of up to {pieces} pieces are sound")
    } else {
        format!("All {sound} files of up to {pieces} pieces are sound")
    };
    let object =
        json!({ "pieces": pieces, "embedded": embedded, "sound": sound, "errors": errors });
    report(args.json, object, text)?;
    Ok(status(!errors.is_empty()))
}
