//! `whilter tb verify`.

use std::process::ExitCode;

use serde_json::json;

use super::Folder;
use crate::cli::{
    common::{print, thread_count, thread_pool, warn},
    job,
};
use whilter_sys::job::Shard;
use whilter_tables::generate::Verification;

#[derive(clap::Args)]
pub(super) struct Args {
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
    let (pieces, is_of_embedded) = (verification.pieces(), verification.is_of_embedded());
    let job = job::start(Shard::default())?;
    let mut errors = Vec::new();
    let sound = thread_pool(args.threads)?.install(|| {
        verification.run(&job, |error| {
            job.aside(|| warn(format_args!("error: {error}")));
            errors.push(error.to_string());
        })
    })?;
    if args.json {
        print(
            json!({ "pieces": pieces, "embedded": is_of_embedded, "sound": sound, "errors": errors }),
        )?;
    } else if !errors.is_empty() {
        print(format_args!(
            "{sound} files are sound, but not all: delete those named, and build again"
        ))?;
    } else if is_of_embedded {
        print(format_args!(
            "There are no table files; the built-in tables of up to {pieces} pieces are sound"
        ))?;
    } else {
        print(format_args!("All {sound} files of up to {pieces} pieces are sound"))?;
    }
    Ok(ExitCode::from(u8::from(!errors.is_empty())))
}
