//! `whilter match openings`.

use std::{collections::HashSet, num::NonZeroU32, ops::RangeInclusive, process::ExitCode};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::json;

use super::ballots;
use crate::{
    arena::unbalanced::Recipe,
    cli::{
        common::{print, progress_bar, thread_count, thread_pool},
        engine_args::{EngineArgs, start_engine},
    },
};

/// The candidates that each job tries between one printing and the next.
const BATCH: u64 = 64;
/// The search is given up after this many candidates in a row have failed.
const PATIENCE: u64 = 5000;

#[derive(clap::Args)]
pub(super) struct Args {
    /// How many openings to make
    #[arg(long, value_name = "N", default_value = "1000")]
    count: NonZeroU32,
    /// The ballots that a few random moves are added to
    #[arg(long, value_name = "DECK|FILE", default_value = "eleven-man")]
    from: String,
    /// How far ahead either side must be, in hundredths of a man
    #[arg(long, value_name = "LOW,HIGH", default_value = "14,30", value_parser = lead)]
    lead: RangeInclusive<u32>,
    /// Nodes to search each candidate for
    #[arg(long, value_name = "N", default_value_t = 200_000)]
    nodes: u64,
    /// Another number gives other openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Searches to run at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    jobs: Option<usize>,
    /// Print a JSON object for each opening
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let (ballots, any_refused) = ballots::load(&args.from, None)?;
    let recipe = Recipe { ballots, lead: args.lead, nodes: args.nodes, seed: args.seed };
    let pool = thread_pool(args.jobs)?;
    let options =
        args.engine.options_over(crate::engine::Options { hash: 8, ..Default::default() })?;
    let engines = (0..pool.current_num_threads()).map(|_| start_engine(&options));
    let mut engines = engines.collect::<Result<Vec<_>>>()?;

    let bar = progress_bar("openings", args.count.get().into());
    let (mut found, mut tried, mut failures) = (HashSet::new(), 0, 0);
    loop {
        let batches = engines.par_iter_mut().enumerate().flat_map_iter(|(job, engine)| {
            let (recipe, first) = (&recipe, tried + job as u64 * BATCH);
            (first..first + BATCH).map(move |number| recipe.try_candidate(engine, number))
        });
        for candidate in pool.install(|| batches.collect::<Vec<_>>()) {
            (tried, failures) = (tried + 1, failures + 1);
            ensure!(
                failures < PATIENCE,
                "found only {} openings; widen --lead or --from",
                found.len()
            );
            let Some((position, score)) = candidate.filter(|&(position, _)| found.insert(position))
            else {
                continue;
            };
            let object =
                json!({ "fen": position.to_string(), "score": { "cp": score.centimen() } });
            bar.suspend(|| {
                if args.json { print(object) } else { print(format_args!("{position} {score}")) }
            })?;
            bar.inc(1);
            failures = 0;
            if found.len() == args.count.get() as usize {
                bar.finish_and_clear();
                return Ok(ExitCode::from(u8::from(any_refused)));
            }
        }
    }
}

fn lead(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let bound = |text: &str| text.trim().parse::<u16>().ok().map(u32::from);
    let range = text.split_once(',').and_then(|(low, high)| Some(bound(low)?..=bound(high)?));
    range.filter(|range| !range.is_empty()).ok_or("expected two whole numbers, the smaller first")
}
