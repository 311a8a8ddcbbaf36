//! `whilter perft`.

use std::{process::ExitCode, time::Instant};

use serde_json::json;

use super::common::{print, thread_count, thread_pool};
use crate::{
    perft::{MAX_DEPTH, parallel_perft},
    rules::Position,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The length of the sequences, in plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_DEPTH)))]
    depth: u32,
    /// The position to count from [default: the start]
    #[arg(long)]
    fen: Option<String>,
    /// Threads to count on
    #[arg(long, default_value_t = 1, value_parser = thread_count())]
    threads: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let position = args.fen.map_or(Ok(Position::START), |fen| fen.parse())?;
    let pool = thread_pool(Some(args.threads))?;
    let start = Instant::now();
    let nodes = pool.install(|| parallel_perft(&position, args.depth));
    let seconds = start.elapsed().as_secs_f64();
    if args.json {
        let fen = position.to_string();
        print(json!({ "fen": fen, "depth": args.depth, "nodes": nodes, "seconds": seconds }))?;
    } else {
        let speed = nodes as f64 / seconds / 1e6;
        print(format_args!("{nodes} nodes in {seconds:.3} s ({speed:.0} million a second)"))?;
    }
    Ok(ExitCode::SUCCESS)
}
