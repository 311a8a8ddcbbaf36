//! `whilter tb build`.

use std::{
    path::{self, Path},
    process::ExitCode,
    time::Instant,
};

use anyhow::{Context, ensure};
use indicatif::DecimalBytes;
use serde_json::json;

use super::{Folder, Progress};
use crate::{
    cli::common::{print, thread_count, thread_pool, usage, warn},
    job::Shard,
    memory,
    tablebase::{Detail, MAX_PIECES, Tablebases, generate::Build},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Build every ending of up to this many pieces
    #[arg(long, value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_PIECES)))]
    pieces: u32,
    #[command(flatten)]
    folder: Folder,
    /// Leave out the distances, which take most of the disk
    #[arg(long)]
    wdl_only: bool,
    /// Be the I-th of N builds that share the folder
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Threads to build on [default: one for each core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    /// Say what the build needs, and stop
    #[arg(long)]
    dry_run: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let dir = args.folder.dir.or_else(Tablebases::default_dir);
    let dir = dir.ok_or_else(|| usage("this user has no data folder; name one with --dir"))?;
    ensure!(dir.is_dir() || !dir.exists(), "{} is not a folder", dir.display());
    let detail = if args.wdl_only { Detail::Values } else { Detail::Distances };
    let (pool, start) = (thread_pool(args.threads)?, Instant::now());
    let build = pool.install(|| Build::plan(&dir, args.pieces, detail));
    for error in &build.damaged {
        warn(format_args!("warning: {error}; it will be built again"));
    }
    let (work, disk, memory) = (build.work(), build.disk(), build.memory());
    let tables = format!("The tables of up to {} pieces in {}", args.pieces, dir.display());
    let needs = format!(
        "{tables} need about {} more of disk and {} of memory",
        DecimalBytes(disk),
        DecimalBytes(memory)
    );
    if work > 0 && !args.dry_run {
        warn(&needs);
        ensure_room(&dir, disk, memory)?;
        let mut progress = Progress::new("building", work);
        pool.install(|| build.run(args.shard, |work| progress.advance(work)))?;
    }
    let (seconds, complete) = (start.elapsed().as_secs_f64(), work == 0 || !args.dry_run);
    if args.json {
        print(json!({
            "dir": dir.to_string_lossy(),
            "pieces": args.pieces,
            "complete": complete,
            "disk_estimate": disk,
            "memory_estimate": memory,
            "seconds": seconds,
        }))?;
    } else if complete {
        print(format_args!("{tables} are complete ({seconds:.1} s)"))?;
    } else {
        print(needs)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn ensure_room(dir: &Path, disk: u64, memory: u64) -> anyhow::Result<()> {
    let dir = path::absolute(dir).with_context(|| dir.display().to_string())?;
    // The folder may not exist yet. If the system does not say what is free, the build just tries.
    let free_disk =
        dir.ancestors().find(|dir| dir.exists()).and_then(|dir| fs4::available_space(dir).ok());
    for (what, needed, free) in
        [("disk", disk, free_disk), ("memory", memory, memory::free_bytes())]
    {
        let free = free.unwrap_or(u64::MAX);
        let (shown_needed, shown_free) = (DecimalBytes(needed), DecimalBytes(free));
        ensure!(
            needed <= free,
            "not enough {what}: the build needs {shown_needed}, and {shown_free} is free"
        );
    }
    Ok(())
}
