//! `whilter tb build`.

use std::{
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::ensure;
use bytesize::ByteSize;
use indicatif::{DecimalBytes, HumanDuration};
use serde_json::json;

use super::Folder;
use crate::cli::{
    answers::report,
    common::{thread_count, thread_pool, usage, warn},
    job,
};
use whilter_arena::Seconds;
use whilter_sys::job::{Job, Shard};
use whilter_tables::{
    Detail, MAX_PIECES, Tablebases,
    generate::{Build, Completion, Scope},
};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Build every ending of up to this many pieces; beyond eight, those of up to five a side
    #[arg(long, value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_PIECES)))]
    pieces: u32,
    /// Leave out the endings with more pieces than this on one side
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    per_side: Option<u32>,
    /// Leave out the endings with more men than this on the board
    #[arg(long, value_name = "M")]
    men: Option<u32>,
    #[command(flatten)]
    folder: Folder,
    /// Leave out the distances, which take most of the disk; more than eight pieces always do
    #[arg(long)]
    wdl_only: bool,
    /// Be the I-th of N builds that share the folder
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Threads to build on [default: one for each core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    /// The memory to use, such as 8GB; with more, large tables are built sooner
    /// [default: up to 3.5GB for values, or 7GB beyond 8 pieces, if it is free]
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,
    /// Begin no new table after this time, such as 90m or 8h; a bare number is seconds
    #[arg(long = "for", value_name = "TIME")]
    time: Option<Seconds>,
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
    let scope = Scope {
        pieces: args.pieces,
        per_side: args.per_side.unwrap_or(MAX_PIECES),
        men: args.men.unwrap_or(MAX_PIECES),
        memory: args.memory.map(|size| size.as_u64()),
        detail: if args.wdl_only { Detail::Values } else { Detail::Distances },
    };
    let start = Instant::now();
    let pool = thread_pool(args.threads)?;
    let build = pool.install(|| Build::plan(&dir, scope));
    for error in &build.damaged {
        warn(format_args!("warning: {error}; it will be built again"));
    }
    let needs = pool.install(|| build.needs());
    let tables = format!("The tables of up to {} pieces in {}", args.pieces, dir.display());
    let scratch = match needs.scratch {
        0 => String::new(),
        bytes => format!(", with up to {} of temporary files", DecimalBytes(bytes)),
    };
    let estimate = format!(
        "{tables} need about {} more of disk and {} of memory{scratch}, and some {}",
        DecimalBytes(needs.disk),
        DecimalBytes(needs.memory),
        HumanDuration(needs.time.max(Duration::from_secs(1)))
    );
    let mut complete = build.is_done();
    if !complete && !args.dry_run {
        warn(&estimate);
        let job = Job { shard: args.shard, ..job::start()? };
        let deadline = args.time.map(|time| start + time.duration());
        complete = pool.install(|| build.run(&job, deadline))? == Completion::Complete;
    }
    let seconds = start.elapsed().as_secs_f64();
    let object = json!({
            "dir": dir.to_string_lossy(),
            "pieces": args.pieces,
            "complete": complete,
            "disk_estimate": needs.disk,
            "scratch_estimate": needs.scratch,
            "memory_estimate": needs.memory,
            "seconds_estimate": needs.time.as_secs_f64(),
            "seconds": seconds,
    });
    let text = match (complete, args.dry_run) {
        (true, _) => format!("{tables} are complete ({seconds:.1} s)"),
        (_, true) => estimate,
        _ => format!("{tables} are not complete yet; the same build goes on from here"),
    };
    report(args.json, object, text)?;
    Ok(ExitCode::SUCCESS)
}
