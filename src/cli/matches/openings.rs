//! `whilter match openings`, and the openings that a user names.

use std::{num::NonZeroU32, ops::RangeInclusive, process::ExitCode};

use anyhow::{Result, ensure};
use serde_json::json;

use super::numbers;
use crate::cli::{
    answers::{Tally, report},
    engine_args::{Searchers, start_pool},
    job,
    positions::{self, FormatArg},
};
use whilter_arena::Openings;
use whilter_engine::Options;
use whilter_game::input::Unit;
use whilter_study::unbalanced::UnbalancedOpenings;

#[derive(clap::Args)]
pub(super) struct OpeningsArgs {
    /// How many openings to make
    #[arg(long, value_name = "N", default_value = "1000")]
    count: NonZeroU32,
    /// The ballots that a few random moves are added to
    #[arg(long, value_name = "DECK|FILE", default_value = "eleven-man")]
    from: String,
    #[command(flatten)]
    format: FormatArg,
    /// How far ahead either side must be, in hundredths of a man
    #[arg(long, value_name = "LOW,HIGH", default_value = "14,30", value_parser = lead)]
    lead: RangeInclusive<u32>,
    /// Nodes to search each candidate for
    #[arg(long, value_name = "N", default_value_t = 200_000)]
    nodes: u64,
    /// Another number gives other openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print a JSON object for each opening
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    searchers: Searchers,
}

pub(super) fn run(args: OpeningsArgs) -> Result<ExitCode> {
    let (Openings { ballots, .. }, status) = load(&args.from, args.format, None, None)?;
    let recipe =
        UnbalancedOpenings { ballots, lead: args.lead, nodes: args.nodes, seed: args.seed };
    let count = args.count.get().into();
    let options = args.searchers.engine.options_over(Options { hash: 8, ..Options::default() })?;
    let job = job::start()?;
    let mut pool = start_pool(&options, args.searchers.jobs, usize::MAX, &job)?;
    job.progress.begin("openings", Some(count));
    let mut found = 0;
    for (position, score) in recipe.openings(&mut pool).take(count as usize) {
        let object = json!({ "fen": position.to_string(), "score": { "cp": score.centimen() } });
        job.aside(|| report(args.json, object, format_args!("{position} {score}")))?;
        job.progress.advance(1);
        found += 1;
    }
    job.progress.end();
    job.cancel.check()?;
    ensure!(found == count, "found only {found} openings; widen --lead or --from");
    Ok(status)
}

/// The ballots of a deck or of any input, and a failure if some had to be left out.
pub(super) fn load(
    source: &str,
    format: FormatArg,
    plies: Option<usize>,
    seed: Option<u64>,
) -> Result<(Openings, ExitCode)> {
    let entries = positions::entries(&format.input([source]), Unit::Position);
    let mut tally = Tally::default();
    let openings = Openings::new(source, entries, plies, seed, |failure| tally.fail(failure))?;
    Ok((openings, tally.status()))
}

fn lead(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let range = numbers::<u16, 2>(text).map(|[low, high]| low.into()..=high.into());
    range.filter(|it| !it.is_empty()).ok_or("expected two whole numbers, the smaller first")
}
