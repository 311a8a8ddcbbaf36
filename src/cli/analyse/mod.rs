//! `whilter analyse`.

mod csv;
mod output;
mod table;

use std::{
    io::Read,
    iter,
    path::{Path, PathBuf},
    process::ExitCode,
    time::{Duration, Instant},
};

use super::{
    batch::BatchArgs,
    engine_args::start_pool,
    files::{Found, Input, Tally, read_each},
    output::{Content, OutputArgs},
};
use crate::{
    analysis::{
        place::{Failure, Place, placed_games},
        question::{self, Question},
        suite::Expected,
    },
    engine::{Engine, Limits, Report},
    notation::{Text, pdn::Reader, resembles_position},
    rules::Position,
};
use output::Format;

/// About a second. Nodes and not time, so that the same command gives the same answer.
const DEFAULT_NODES: u64 = 3_000_000;

#[derive(clap::Args)]
pub(super) struct Args {
    /// FENs, a list of moves, files of either or of PDN, or - for stdin [default: the start]
    #[arg(value_name = "POSITION|FILE")]
    input: Vec<PathBuf>,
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
}

/// A question and, in a suite, what its answer should be.
type Task = (Question, Option<Expected>);

struct Answer {
    place: Place,
    question: Question,
    report: Report,
    attempt: Option<Attempt>,
}

/// How a problem of a suite went.
struct Attempt {
    expected: Expected,
    solved_after: Option<Duration>,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (inputs, tasks) = tasks(&args)?;
    let limits = args.batch.limits().unwrap_or(Limits::nodes(DEFAULT_NODES));
    args.output.check_ending(&[("json", "--json", args.json), ("csv", "--csv", args.csv)]);
    let read = inputs.iter().map(|input| input.as_ref().to_owned());
    let sink = args.output.open(read.chain(args.batch.engine.files()), Content::Report)?;
    let mut options = args.batch.engine.options()?;
    options.multi_pv = args.multipv.unwrap_or(options.multi_pv);
    let most = if inputs.is_empty() { tasks.size_hint().0 } else { usize::MAX };
    let pool = start_pool(&options, args.batch.jobs, most, &Default::default())?;
    let warms_up = args.batch.warms_up();
    let work = move |engine: &mut Engine, found: Result<_, Failure>| {
        let (place, task) = found?;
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

/// The files to read, which are none if the arguments are a position, and the tasks in them.
fn tasks(args: &Args) -> anyhow::Result<(Vec<Input>, Found<Task>)> {
    let suite = args.suite;
    let words: Vec<_> = args.input.iter().map(|word| word.to_string_lossy()).collect();
    let typed = if words.is_empty() { "startpos".to_owned() } else { words.join(" ") };
    let names_file = |path: &PathBuf| path.exists() || path == Path::new("-");
    if args.input.iter().any(names_file) || !resembles_position(&typed) {
        let inputs = Input::list(&args.input)?;
        let tasks =
            read_each(&inputs, "position", move |input, source| read_tasks(input, source, suite));
        return Ok((inputs, tasks));
    }
    // Several FENs are several positions. Other words are one, which the shell has cut up.
    let are_fens = words.len() > 1 && words.iter().all(|word| word.parse::<Position>().is_ok());
    let positions = if are_fens { words } else { vec![typed.into()] };
    let found = positions.iter().zip(1..).map(|(text, line)| {
        match Question::parse_argument(text).and_then(|question| task(question, suite)) {
            Ok(task) => Ok(Ok((Place::default(), task))),
            Err(error) if args.json => Ok(Err(Failure { place: Place::line(line), error })),
            Err(error) => Err(anyhow::anyhow!(error)),
        }
    });
    Ok((Vec::new(), Box::new(found.collect::<anyhow::Result<Vec<_>>>()?.into_iter())))
}

fn task(question: Question, suite: bool) -> Result<Task, String> {
    let expected = suite.then(|| Expected::parse(&question)).transpose()?;
    Ok((question, expected))
}

fn read_tasks(input: &Input, source: Box<dyn Read + Send>, suite: bool) -> Found<Task> {
    let placed = |place, task| match task {
        Ok(task) => Ok((place, task)),
        Err(error) => Err(Failure { place, error }),
    };
    let mut text = Text::new(source);
    if !input.is_named_pdn() && !question::looks_like_pdn(&mut text) {
        return Box::new(question::from_lines(text).map(move |found| {
            found.and_then(|(place, question)| placed(place, task(question, suite)))
        }));
    }
    Box::new(placed_games(Reader::from_text(text)).flat_map(move |found| -> Found<Task> {
        match found {
            Err(failure) => Box::new(iter::once(Err(failure))),
            Ok((place, record)) if suite => {
                let problem = Expected::of_record(&record);
                let task = problem.map(|(question, expected)| (question, Some(expected)));
                Box::new(iter::once(placed(place, task)))
            }
            Ok((place, record)) => {
                let mut ply = 0;
                Box::new(question::from_record(&record).map(move |question| {
                    let place = Place { ply: Some(ply), ..place.clone() };
                    ply += u64::from(question.played.is_some());
                    Ok((place, (question, None)))
                }))
            }
        }
    }))
}
