//! `whilter perft`.

use std::{ffi::OsString, io, process::ExitCode, time::Instant};

use serde_json::json;

use super::{
    common::{report, thread_count, thread_pool},
    files::Tally,
    positions::{self, PositionArgs},
};
use whilter_engine::perft::{MAX_DEPTH, parallel_perft};
use whilter_game::rules::Position;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The length of the sequences, in plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_DEPTH)))]
    depth: u32,
    #[command(flatten)]
    position: PositionArgs,
    /// Another way to give the position
    #[arg(long, value_name = "POSITION", conflicts_with = "position")]
    fen: Option<OsString>,
    /// Threads to count on
    #[arg(long, default_value_t = 1, value_parser = thread_count())]
    threads: usize,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = args
        .fen
        .as_ref()
        .map_or_else(|| args.position.input(), |fen| args.position.format.input([fen]));
    let pool = thread_pool(Some(args.threads))?;
    let mut tally = Tally::default();
    for query in positions::queries(&input) {
        match query {
            Ok(query) => pool.install(|| count(query.game.position(), &args))?,
            Err(failure) => tally.fail(&failure, args.json.then_some(&mut io::stdout()))?,
        }
    }
    Ok(tally.status())
}

fn count(position: &Position, args: &Args) -> io::Result<()> {
    let start = Instant::now();
    let nodes = parallel_perft(position, args.depth);
    let seconds = start.elapsed().as_secs_f64();
    let object =
        json!({ "fen": position, "depth": args.depth, "nodes": nodes, "seconds": seconds });
    let speed = nodes as f64 / seconds / 1e6;
    report(
        args.json,
        object,
        format!("{nodes} nodes in {seconds:.3} s ({speed:.0} million a second)"),
    )
}
