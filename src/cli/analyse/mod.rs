//! `whilter analyse`.

mod csv;
mod keep;
mod table;

use std::{fmt::Display, io, iter, ops::Not, path::PathBuf, process::ExitCode, time::Instant};

use clap::builder::RangedU64ValueParser;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::{
    answers::{render, to_json},
    batch::{BatchArgs, Command, Piece},
    common::{time_or_ms, warn},
    positions::{self, PositionArgs},
};
use whilter_engine::{Control, Engine, Event, Limits, Purpose, Report};
use whilter_game::{
    input::{Entry, Failure, Place, Problem, Query, Request, Unit},
    notation::parse_move,
    rules::{Move, Position},
};
use whilter_study::{
    analysis::{
        Analysis,
        suite::{self, Attempt, Flaw},
    },
    batch::Totals,
};
use whilter_sys::job::Job;
use whilter_tables::Tablebases;

/// About half a second. Nodes and not time, so that the same command gives the same answer.
const DEFAULT_NODES: u64 = 3_000_000;
const MOST_LINES: usize = 500;
/// A search shows its best line once it has run this many nodes.
const WATCHED_NODES: u64 = 1_000_000;

#[derive(clap::Args, Serialize)]
pub(super) struct Args {
    #[command(flatten)]
    #[serde(skip)]
    position: PositionArgs,
    /// Lines to give for each position
    #[arg(long, value_name = "K", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_LINES as u64))]
    multipv: Option<usize>,
    /// Also say how hard each move is to answer; every move is given, unless --multipv is
    #[arg(long, conflicts_with_all = ["suite", "keep"])]
    traps: bool,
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
    /// Print a CSV row for each line found
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    #[serde(flatten)]
    batch: BatchArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = args.position.input();
    args.batch
        .output
        .check_ending(&[("json", "--json", args.batch.json), ("csv", "--csv", args.csv)]);
    let moves = args.searchmoves.iter().flat_map(|moves| moves.split_whitespace());
    let limits = args.batch.limits().unwrap_or(Limits::nodes(DEFAULT_NODES));
    // Whoever turns the book on asks what the engine would play.
    let is_play = args.batch.searchers.engine.options()?.own_book && limits.is_timed();
    let purpose = if is_play { Purpose::Play } else { Purpose::Analysis };
    let analyse = Analyse {
        limits: Limits {
            purpose,
            lines: args.multipv.or(args.traps.then_some(usize::MAX)),
            ..limits
        },
        search_moves: moves.map(String::from).collect(),
        is_suite: args.suite,
        has_traps: args.traps,
        layout: match (args.batch.json, args.csv) {
            (true, _) => Layout::Json,
            (_, true) => Layout::Csv(csv::Columns::new(args.suite, args.traps)),
            _ => Layout::Table,
        },
        start: Instant::now(),
    };
    if let Some(path) = &args.keep {
        return keep::run(&args.batch, &input, &analyse, path);
    }
    let reader = analyse.clone();
    let unit = if args.batch.json { Unit::Line } else { Unit::Position };
    let entries = args.batch.filter.entries(&input, unit)?;
    args.batch.run(&args, &input, None, analyse, entries.flat_map(move |it| reader.tasks(it)))
}

#[derive(Clone)]
enum Layout {
    Table,
    Json,
    Csv(csv::Columns),
}

#[derive(Clone)]
struct Analyse {
    limits: Limits,
    search_moves: Vec<String>,
    is_suite: bool,
    has_traps: bool,
    layout: Layout,
    start: Instant,
}

#[derive(Debug)]
enum Task {
    Search(Query, Limits),
    Problem(Problem, Limits),
    /// A whole game in a suite.
    Skip,
}

/// What is said of a position.
#[derive(Serialize)]
struct Answer {
    #[serde(flatten, serialize_with = "without_line")]
    place: Place,
    #[serde(skip_serializing_if = "String::is_empty")]
    note: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<Move>,
    #[serde(flatten)]
    analysis: Analysis,
    #[serde(skip_serializing_if = "Not::not")]
    interrupted: bool,
    #[serde(flatten)]
    attempt: Option<Attempt>,
    /// A last line, for people only.
    #[serde(skip)]
    remark: Option<String>,
}

/// So that the same question gets the same bytes.
fn without_line<S: Serializer>(place: &Place, serializer: S) -> Result<S::Ok, S::Error> {
    Place { line: None, ..place.clone() }.serialize(serializer)
}

impl Answer {
    fn new(Query { place, game, note, played, .. }: Query, report: Report, job: &Job) -> Self {
        let (analysis, interrupted) = (Analysis::new(&game, report), job.cancel.is_cancelled());
        Self { place, note, played, analysis, interrupted, attempt: None, remark: None }
    }
}

impl Analyse {
    /// The positions of an entry. In a suite, an entry is one problem.
    fn tasks(
        &self,
        read: Result<Entry, Failure>,
    ) -> Box<dyn Iterator<Item = Result<Task, Failure>> + Send> {
        if self.is_suite {
            let task = read.and_then(|entry| suite::problem(&entry)).and_then(|problem| {
                let Some(problem) = problem else { return Ok(Task::Skip) };
                self.limits_of(&problem.query).map(|limits| Task::Problem(problem, limits))
            });
            return Box::new(iter::once(task));
        }
        let this = self.clone();
        let task = move |query: Query| this.limits_of(&query).map(|it| Task::Search(query, it));
        Box::new(positions::each_query(read).map(move |query| task(query?)))
    }

    /// The limits of the flags, with whatever the position's own request puts in their place.
    fn limits_of(&self, query: &Query) -> Result<Limits, Failure> {
        let refuse = |key: &str, cause: &dyn Display| {
            Failure::new(query.place.clone(), format!("{key}: {cause}"))
        };
        let none = Request::default();
        let Request { depth, nodes, movetime, multipv, searchmoves, .. } =
            query.request.as_deref().unwrap_or(&none);
        let move_time = movetime
            .as_deref()
            .map(time_or_ms)
            .transpose()
            .map_err(|error| refuse("movetime", &error))?;
        if multipv.is_some_and(|lines| !(1..=MOST_LINES).contains(&lines)) {
            return Err(refuse(
                "multipv",
                &format_args!("expected a number from 1 to {MOST_LINES}"),
            ));
        }
        let (key, moves) = searchmoves
            .as_ref()
            .map_or(("--searchmoves", &self.search_moves), |it| ("searchmoves", it));
        let moves = moves.iter().map(|text| parse_move(query.game.position(), text));
        let search_moves = moves.collect::<Result<_, _>>().map_err(|error| refuse(key, &error))?;
        // A flag's limit must not cut short a request that names another.
        let own = Limits {
            depth: *depth,
            nodes: *nodes,
            move_time,
            purpose: self.limits.purpose,
            ..Limits::default()
        };
        let limits = if own.is_bounded() { own } else { self.limits.clone() };
        Ok(Limits { search_moves, lines: multipv.or(self.limits.lines), ..limits })
    }

    fn piece(&self, answer: &Answer) -> io::Result<Piece> {
        let text = match &self.layout {
            Layout::Table => table::answer(answer),
            Layout::Json => to_json(answer) + "\n",
            Layout::Csv(columns) => columns.rows(answer)?,
        };
        let counts = answer.attempt.iter().flat_map(|attempt| {
            let solved = attempt.solved_after.map(|_| "solved");
            [Some("positions"), solved, attempt.flaw.map(Flaw::name)]
        });
        Ok(Piece { text, counts: counts.flatten().map(String::from).collect(), ..Piece::default() })
    }
}

/// How to get the tables that would prove an estimate, if the engine lacks them and would use them.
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
            let line = table::start_of(&report.lines[0].pv);
            job.progress.status(&format!("depth {}, {score}: {line}", report.depth));
        }
    })
}

impl Command for Analyse {
    type Task = Task;
    const TASKS: &str = "positions";

    fn work(&self, engine: &mut Engine, task: Task, job: &Job) -> io::Result<Piece> {
        // No answer may depend on which positions its engine happened to get before.
        engine.new_game();
        match task {
            Task::Skip => Ok(Piece { counts: vec!["skipped".into()], ..Piece::default() }),
            Task::Search(query, limits) => {
                let report = search(engine, &query, &limits, job);
                let hint = table_hint(engine, query.game.position());
                let remark = hint.filter(|_| report.proven.is_none());
                let game = self.has_traps.then(|| query.game.clone());
                let mut answer = Answer { remark, ..Answer::new(query, report, job) };
                if let Some(game) = game {
                    answer.analysis.add_traps(engine, &game, &limits);
                    answer.interrupted = job.cancel.is_cancelled();
                }
                self.piece(&answer)
            }
            Task::Problem(problem, limits) => {
                let (report, attempt) = Attempt::run(engine, &problem, &limits);
                let answer =
                    Answer { attempt: Some(attempt), ..Answer::new(problem.query, report, job) };
                if answer.interrupted { Ok(Piece::default()) } else { self.piece(&answer) }
            }
        }
    }

    fn fail(&self, failure: &Failure) -> io::Result<Piece> {
        let Layout::Csv(columns) = &self.layout else { return Ok(Piece::default()) };
        Ok(Piece { text: columns.failure(failure)?, ..Piece::default() })
    }

    fn head(&self) -> String {
        if let Layout::Csv(columns) = &self.layout { columns.header() } else { String::new() }
    }

    fn tail(&self, totals: &Totals) -> io::Result<String> {
        let total = |name| totals.get(name).copied().unwrap_or(0);
        let seconds = self.start.elapsed().as_secs_f64();
        let object = json!({
            "solved": total("solved"), "positions": total("positions"), "refuted": total("refuted"),
            "second_keys": total("second_key"), "skipped": total("skipped"), "seconds": seconds,
        });
        let score =
            render(matches!(self.layout, Layout::Json), object, table::suite_score(total, seconds));
        match self.layout {
            _ if !self.is_suite => {}
            Layout::Csv(_) => warn(score),
            _ => return Ok(score + "\n"),
        }
        Ok(String::new())
    }
}
