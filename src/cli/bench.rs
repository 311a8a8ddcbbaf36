//! `whilter bench`. With one thread, its node count is a signature of the search and the network.

use std::{process::ExitCode, time::Duration};

use serde_json::json;

use super::{
    answers::report,
    engine_args::{EngineArgs, start_engine},
    job::Meter,
};
use whilter_engine::{Limits, Options, TablebasePath};
use whilter_game::rules::Game;
use whilter_sys::{cpu::Simd, job::Progress};

const POSITIONS: &str = include_str!("bench.txt");

#[derive(clap::Args)]
pub(super) struct Args {
    /// The depth of each search
    #[arg(long, default_value_t = 24)]
    depth: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let no_tables = Options {
        tablebase_path: TablebasePath::BuiltIn,
        tablebase_pieces: 0,
        ..Options::default()
    };
    let mut engine = start_engine(&args.engine.options_over(no_tables)?)?;
    engine.warm_up();
    let meter = Meter::default();
    meter.begin("bench", Some(POSITIONS.lines().count() as u64));
    let mut nodes = 0;
    let mut time = Duration::ZERO;
    for fen in POSITIONS.lines() {
        engine.new_game();
        let found = engine.search(&Game::new(fen.parse()?), &Limits::depth(args.depth));
        nodes += found.nodes;
        time += found.time;
        meter.advance(1);
    }
    meter.end();

    let seconds = time.as_secs_f64();
    let simd = Simd::chosen().to_string();
    let nps = (nodes as f64 / seconds) as u64;
    let object = json!({ "nodes": nodes, "nps": nps, "seconds": seconds, "simd": simd });
    report(args.json, object, format_args!("{nodes} nodes {nps} nps {seconds:.2} s {simd}"))?;
    Ok(ExitCode::SUCCESS)
}
