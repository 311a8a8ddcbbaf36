//! `whilter perft`.

use std::{process::ExitCode, time::Instant};

use serde_json::json;

use super::{
    answers::{Tally, render},
    common::{thread_count, thread_pool},
    positions::{self, PositionArgs},
};
use whilter_engine::perft::{MAX_DEPTH, parallel_perft};
use whilter_game::rules::Position;
use whilter_sys::job::Job;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The length of the sequences, in plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_DEPTH)))]
    depth: u32,
    #[command(flatten)]
    position: PositionArgs,
    /// Threads to count on
    #[arg(long, default_value_t = 1, value_parser = thread_count())]
    threads: usize,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let pool = thread_pool(Some(args.threads))?;
    let answers = positions::queries(&args.position.input())
        .map(|query| query.map(|query| pool.install(|| count(query.game.position(), &args))));
    Tally::default().print_each(answers, args.json, &Job::default())
}

fn count(position: &Position, args: &Args) -> String {
    let start = Instant::now();
    let nodes = parallel_perft(position, args.depth);
    let seconds = start.elapsed().as_secs_f64();
    let object =
        json!({ "fen": position, "depth": args.depth, "nodes": nodes, "seconds": seconds });
    let speed = nodes as f64 / seconds / 1e6;
    let text = format!("{nodes} nodes in {seconds:.3} s ({speed:.0} million a second)");
    render(args.json, object, text)
}
