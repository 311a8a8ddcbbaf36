//! `whilter analyse`.

mod csv;
mod output;
mod table;

use std::{
    iter,
    process::ExitCode,
    time::{Duration, Instant},
};

use super::{
    batch::BatchArgs,
    engine_args::start_pool,
    files::Tally,
    filter::FilterArgs,
    output::{Content, OutputArgs},
    positions::{self, PositionArgs},
};
use crate::{
    analysis::suite::Expected,
    engine::{Engine, Limits, Report},
    input::{Entry, Failure, Place, Query, Unit},
};
use output::Format;

/// About a second. Nodes and not time, so that the same command gives the same answer.
const DEFAULT_NODES: u64 = 3_000_000;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Lines to give for each position
    #[arg(long, value_name = "K")]
    multipv: Option<usize>,
    /// Check each position against its expected move or value, and count those solved
    #[arg(long)]
    suite: bool,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    /// Print a CSV row for each line found
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

/// A question and, in a suite, what its answer should be.
type Task = (Query, Option<Expected>);

struct Answer {
    place: Place,
    question: Query,
    report: Report,
    attempt: Option<Attempt>,
}

/// How a problem of a suite went.
struct Attempt {
    expected: Expected,
    solved_after: Option<Duration>,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = args.position.input();
    let suite = args.suite;
    let tasks =
        args.filter.entries(&input, Unit::Position)?.flat_map(move |read| tasks(read, suite));
    let limits = args.batch.limits().unwrap_or(Limits::nodes(DEFAULT_NODES));
    args.output.check_ending(&[("json", "--json", args.json), ("csv", "--csv", args.csv)]);
    let read = args.filter.paths(&input).into_iter();
    let sink = args.output.open(read.chain(args.batch.engine.files()), Content::Report)?;
    let mut options = args.batch.engine.options()?;
    options.multi_pv = args.multipv.unwrap_or(options.multi_pv);
    let most = input.typed_count().unwrap_or(usize::MAX);
    let pool = start_pool(&options, args.batch.jobs, most, &Default::default())?;
    let warms_up = args.batch.warms_up();
    let work = move |engine: &mut Engine, found: Result<_, Failure>| {
        let task: Task = found?;
        let place = task.0.place.clone();
        if warms_up {
            engine.warm_up();
        }
        Ok::<_, Failure>(answer(engine, &limits, place, task))
    };
    let format = match (args.json, args.csv) {
        (true, _) => Format::Json,
        (_, true) => Format::Csv,
        _ => Format::Table,
    };

    let output = args.output.output.as_deref();
    sink.write(|out| {
        let (start, mut tally, mut solved) = (Instant::now(), Tally::default(), 0);
        format.write_start(out, args.suite)?;
        for outcome in pool.stream(tasks, work)? {
            match outcome {
                Ok(answer) => {
                    format.write_answer(out, &answer)?;
                    tally.done += 1;
                    solved += u64::from(answer.attempt.is_some_and(|a| a.solved_after.is_some()));
                }
                Err(failure) => {
                    tally.fail(&failure, args.json.then_some(out))?;
                    if args.csv {
                        csv::write_failure(out, &failure, args.suite)?;
                    }
                }
            }
            out.flush()?;
        }
        tally.require_results(output)?;
        if args.suite {
            format.write_suite_score(out, solved, tally.done, start.elapsed())?;
        }
        Ok(tally.status())
    })
}

fn answer(
    engine: &mut Engine,
    limits: &Limits,
    place: Place,
    (question, expected): Task,
) -> Answer {
    // No answer may depend on which positions its engine happened to get before.
    engine.new_game();
    let Some(expected) = expected else {
        return Answer {
            place,
            report: engine.search(&question.game, limits),
            question,
            attempt: None,
        };
    };
    let (report, solved_after) = expected.attempt(engine, &question.game, limits);
    Answer { place, question, report, attempt: Some(Attempt { expected, solved_after }) }
}

/// The positions of an entry. In a suite, an entry is one problem.
fn tasks(
    read: Result<Entry, Failure>,
    suite: bool,
) -> Box<dyn Iterator<Item = Result<Task, Failure>> + Send> {
    match read {
        Ok(entry) if suite && entry.is_game() => {
            let place = entry.place;
            Box::new(iter::once(match Expected::of_record(&entry.record) {
                Ok((query, expected)) => Ok((Query { place, ..query }, Some(expected))),
                Err(error) => Err(Failure::new(place, error)),
            }))
        }
        _ => Box::new(positions::each_query(read).map(move |query| {
            let query = query?;
            let expected = suite.then(|| Expected::parse(&query)).transpose();
            let expected = expected.map_err(|error| Failure::new(query.place.clone(), error))?;
            Ok((query, expected))
        })),
    }
}
