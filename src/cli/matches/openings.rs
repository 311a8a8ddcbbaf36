//! `whilter match openings`.

use std::{num::NonZeroU32, ops::RangeInclusive, process::ExitCode};

use anyhow::{Result, ensure};
use serde_json::json;

use super::{ballots, flags::Expected};
use crate::cli::{
    common::{print, thread_count},
    engine_args::{EngineArgs, start_pool},
    job,
    matches::unbalanced::Recipe,
};
use whilter_engine::Options;
use whilter_sys::job::Shard;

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
    let count = args.count.get().into();
    let options = args.engine.options_over(Options { hash: 8, ..Options::default() })?;
    let job = job::start(Shard::default())?;
    let mut pool = start_pool(&options, args.jobs, usize::MAX, &job)?;
    job.progress.begin("openings", Some(count));
    let mut found = 0;
    for (position, score) in recipe.openings(&mut pool).take(count as usize) {
        let object = json!({ "fen": position.to_string(), "score": { "cp": score.centimen() } });
        job.aside(|| {
            if args.json { print(object) } else { print(format_args!("{position} {score}")) }
        })?;
        job.progress.advance(1);
        found += 1;
    }
    job.progress.end();
    job.cancel.check()?;
    ensure!(found == count, "found only {found} openings; widen --lead or --from");
    Ok(ExitCode::from(u8::from(any_refused)))
}

fn lead(text: &str) -> Result<RangeInclusive<u32>, Expected> {
    let bound = |text: &str| text.trim().parse::<u16>().ok().map(u32::from);
    let range = text.split_once(',').and_then(|(low, high)| Some(bound(low)?..=bound(high)?));
    range.filter(|range| !range.is_empty()).ok_or(Expected("two whole numbers, the smaller first"))
}
