//! `whilter analyse`.

mod csv;
mod json;
mod keep;
mod table;

use std::{io, iter, path::PathBuf, process::ExitCode, time::Instant};

use super::{
    batch::{Batch, BatchArgs, Command, Piece, Totals},
    common::warn,
    files::json_line,
    filter::FilterArgs,
    positions::{self, PositionArgs},
};
use whilter_engine::{Control, Engine, Event, Limits, Purpose, Report};
use whilter_game::{
    input::{Entry, Failure, Problem, Query, Unit},
    notation::{join_moves, parse_move},
    rules::{Move, Position},
};
use whilter_study::analysis::{
    Analysis,
    suite::{self, Attempt, Flaw},
};
use whilter_sys::job::Job;
use whilter_tables::Tablebases;

/// About half a second. Nodes and not time, so that the same command gives the same answer.
const DEFAULT_NODES: u64 = 3_000_000;
/// A search shows its best line once it has run this many nodes.
const WATCHED_NODES: u64 = 1_000_000;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Lines to give for each position
    #[arg(long, value_name = "K")]
    multipv: Option<usize>,
    /// Choose among these moves only
    #[arg(long, value_name = "MOVE", num_args = 1.., value_delimiter = ',', conflicts_with = "suite")]
    searchmoves: Vec<String>,
    /// Keep the analysis in this book file, and go on with what it has; --hash is then all the
    /// memory [default: 1024]
    #[arg(long, value_name = "BOOK", conflicts_with_all = ["suite", "searchmoves", "depth"])]
    keep: Option<PathBuf>,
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
    batch: BatchArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = args.position.input();
    args.batch.output.check_ending(&[("json", "--json", args.json), ("csv", "--csv", args.csv)]);
    let mut options = args.batch.engine.options()?;
    options.multi_pv = args.multipv.unwrap_or(options.multi_pv);
    let moves = args.searchmoves.iter().flat_map(|moves| moves.split_whitespace());
    let limits = args.batch.limits().unwrap_or(Limits::nodes(DEFAULT_NODES));
    // Whoever turns the book on asks what the engine would play.
    let purpose =
        if options.own_book && limits.is_timed() { Purpose::Play } else { Purpose::Analysis };
    let analyse = Analyse {
        limits: Limits { purpose, ..limits },
        lines: options.multi_pv,
        search_moves: moves.map(String::from).collect(),
        is_suite: args.suite,
        format: match (args.json, args.csv) {
            (true, _) => Format::Json,
            (_, true) => Format::Csv,
            _ => Format::Table,
        },
        start: Instant::now(),
    };
    if let Some(path) = &args.keep {
        return keep::run(&args, &analyse, path);
    }
    let reader = analyse.clone();
    let tasks = args.filter.entries(&input, Unit::Position)?.flat_map(move |it| reader.tasks(it));
    Batch { args: &args.batch, options, input: &input, filter: &args.filter, page: None }
        .run(analyse, tasks)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Table,
    Json,
    Csv,
}

#[derive(Clone)]
struct Analyse {
    limits: Limits,
    lines: usize,
    search_moves: Vec<String>,
    is_suite: bool,
    format: Format,
    start: Instant,
}

enum Task {
    /// With the moves to choose among, or none for all.
    Search(Query, Vec<Move>),
    Problem(Problem),
    /// A whole game in a suite.
    Skip,
}

struct Answer {
    query: Query,
    analysis: Analysis,
    problem: Option<Attempt>,
    is_interrupted: bool,
    /// A last line, for people only.
    remark: Option<String>,
}

impl Analyse {
    /// The positions of an entry. In a suite, an entry is one problem.
    fn tasks(
        &self,
        read: Result<Entry, Failure>,
    ) -> Box<dyn Iterator<Item = Result<Task, Failure>> + Send> {
        match read {
            Ok(entry) if self.is_suite => Box::new(iter::once(
                suite::problem(&entry).map(|it| it.map_or(Task::Skip, Task::Problem)),
            )),
            _ => {
                let this = self.clone();
                Box::new(positions::each_query(read).map(move |query| this.task(query?)))
            }
        }
    }

    fn task(&self, query: Query) -> Result<Task, Failure> {
        let moves = self.search_moves.iter().map(|text| parse_move(query.game.position(), text));
        match moves.collect() {
            Ok(moves) => Ok(Task::Search(query, moves)),
            Err(error) => Err(Failure::new(query.place, format!("--searchmoves: {error}"))),
        }
    }

    fn answer(&self, engine: &mut Engine, task: Task, job: &Job) -> Option<Answer> {
        // No answer may depend on which positions its engine happened to get before.
        engine.new_game();
        let (query, report, problem) = match task {
            Task::Skip => return None,
            Task::Search(query, moves) => {
                let limits = Limits { search_moves: moves, ..self.limits.clone() };
                let report = search(engine, &query, &limits, job);
                (query, report, None)
            }
            Task::Problem(problem) => {
                let (report, attempt) = Attempt::run(engine, &problem, &self.limits);
                (problem.query, report, Some(attempt))
            }
        };
        let analysis = Analysis::new(&query.game, report);
        let is_interrupted = job.cancel.is_cancelled();
        let remark =
            table_hint(engine, query.game.position()).filter(|_| analysis.value.proven.is_none());
        Some(Answer { query, analysis, problem, is_interrupted, remark })
    }

    fn text(&self, answer: &Answer) -> io::Result<String> {
        match self.format {
            Format::Table => Ok(table::answer(answer)),
            Format::Json => json_line(&json::AnswerJson::new(answer)),
            Format::Csv => Ok(csv::answer(answer)),
        }
    }
}

/// How to get the tables that hold a position, if the engine lacks them and would use them.
fn table_hint(engine: &Engine, position: &Position) -> Option<String> {
    let command = Tablebases::build_for(position)?;
    let is_allowed = position.piece_count() as usize <= engine.options().tablebase_pieces;
    (is_allowed && engine.tablebases().probe(position).is_none())
        .then(|| format!("This is an estimate; `{command}` would settle it."))
}

/// A search that, if it may be long, shows its best line as it goes.
fn search(engine: &mut Engine, query: &Query, limits: &Limits, job: &Job) -> Report {
    let is_short = limits.nodes.is_some_and(|nodes| nodes <= WATCHED_NODES)
        || limits.depth.is_some_and(|depth| depth <= 12);
    if is_short {
        return engine.search(&query.game, limits);
    }
    engine.search_with(&query.game, limits, &Control::new(), |event| {
        if let Event::Progress(report) = event
            && report.nodes > WATCHED_NODES
        {
            let score = report.score().in_words(query.game.position().turn());
            let pv = &report.lines[0].pv;
            let line = join_moves(&pv[..pv.len().min(table::SHOWN_PLIES)], " ");
            job.progress.status(&format!("depth {}, {score}: {line}", report.depth));
        }
    })
}

impl Command for Analyse {
    type Task = Task;
    const TASKS: &str = "positions";

    fn recipe(&self) -> Vec<String> {
        let words = [
            ("analyse".to_owned(), true),
            ("--json".to_owned(), self.format == Format::Json),
            ("--csv".to_owned(), self.format == Format::Csv),
            ("--suite".to_owned(), self.is_suite),
            (format!("--multipv {}", self.lines), self.lines > 1),
            (
                format!("--searchmoves {}", self.search_moves.join(" ")),
                !self.search_moves.is_empty(),
            ),
        ];
        words.into_iter().filter(|word| word.1).map(|word| word.0).collect()
    }

    fn describe(task: &Task) -> String {
        let (query, expected) = match task {
            Task::Search(query, _) => (query, String::new()),
            Task::Problem(problem) => (&problem.query, problem.claim.to_string()),
            Task::Skip => return String::new(),
        };
        let Query { place, game, note, played, .. } = query;
        let moves: Vec<Move> = game.moves().iter().chain(played).copied().collect();
        format!("{place} {} {} {note} {expected}", game.start(), join_moves(&moves, " "))
    }

    fn work(&self, engine: &mut Engine, task: Task, job: &Job) -> io::Result<Piece> {
        let Some(answer) = self.answer(engine, task, job) else {
            return Ok(Piece { counts: vec!["skipped".into()], ..Piece::default() });
        };
        let attempt = answer.problem.as_ref();
        if answer.is_interrupted && attempt.is_some() {
            return Ok(Piece::default());
        }
        let counts = attempt.into_iter().flat_map(|attempt| {
            let solved = attempt.solved_after.map(|_| "solved");
            [Some("positions"), solved, attempt.flaw.map(Flaw::name)]
        });
        Ok(Piece {
            text: self.text(&answer)?,
            page: String::new(),
            counts: counts.flatten().map(String::from).collect(),
        })
    }

    fn fail(&self, failure: &Failure) -> io::Result<Piece> {
        if self.format != Format::Json {
            warn(format_args!("error: {failure}"));
        }
        let text = match self.format {
            Format::Table => String::new(),
            Format::Json => json_line(failure)?,
            Format::Csv => csv::failure(failure, self.is_suite),
        };
        Ok(Piece { text, ..Piece::default() })
    }

    fn head(&self) -> String {
        if self.format == Format::Csv { csv::header(self.is_suite) } else { String::new() }
    }

    fn tail(&self, totals: &Totals) -> io::Result<String> {
        let total = |name| totals.get(name).copied().unwrap_or(0);
        let score = SuiteScore {
            solved: total("solved"),
            positions: total("positions"),
            refuted: total("refuted"),
            second_keys: total("second_key"),
            skipped: total("skipped"),
            seconds: self.start.elapsed().as_secs_f64(),
        };
        match self.format {
            _ if !self.is_suite => {}
            Format::Table => return Ok(table::suite_score(&score) + "\n"),
            Format::Json => return json_line(&score),
            Format::Csv => warn(table::suite_score(&score)),
        }
        Ok(String::new())
    }
}

#[derive(serde::Serialize)]
struct SuiteScore {
    solved: u64,
    positions: u64,
    refuted: u64,
    second_keys: u64,
    skipped: u64,
    seconds: f64,
}
