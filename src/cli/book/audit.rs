//! `whilter book audit`.

use std::{
    io, iter,
    path::Path,
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use serde_json::json;

use super::{BookFile, Source, file::summary};
use crate::cli::{
    batch::{self, Command, Piece},
    common::{print, status, usage, warn},
    engine_args::{Searchers, start_pool},
    job,
    output::{OutputArgs, Outputs},
    positions,
};
use whilter_arena::Seconds;
use whilter_engine::{
    Engine, Options,
    book::{Book, Link, Variety, good_enough},
};
use whilter_game::{
    input::Input,
    notation::join_moves,
    rules::{Move, Position},
};
use whilter_study::{
    batch::{Batch, Totals},
    bookgen::{
        Completion, Draft, FULL_NODES, Goal,
        audit::{Audit, Mistake, Trial, Weight},
    },
};
use whilter_sys::job::{Job, Shard};

#[derive(clap::Args)]
#[command(mut_arg("position", |arg| arg.help("Check only the play from here: a FEN, moves, an \
    opening's name or a ballot's number [default: the whole book]")))]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    position: positions::PositionArgs,
    #[command(flatten)]
    source: Source,
    /// How many of the book's moves to draw
    #[arg(long, value_name = "N", default_value_t = 300)]
    moves: usize,
    /// Draw them only by how often games reach them, and not by their risk too
    #[arg(long)]
    as_played: bool,
    /// The nodes of each search
    #[arg(long, value_name = "N", default_value_t = 30_000_000,
          value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Fixes the sample
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Check this share of the sample only; to mend, give each share a book of its own
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write what the searches find into --book; run it again to resume. A new file deepens the
    /// built-in book
    #[arg(long, requires = "book", conflicts_with_all = ["output", "overwrite", "resume"])]
    mend: bool,
    /// Stop mending after this time, such as 90s or 8h; a bare number is seconds
    #[arg(long = "for", value_name = "TIME", requires = "mend")]
    time: Option<Seconds>,
    #[command(flatten)]
    output: OutputArgs,
    /// Go on with an interrupted report
    #[arg(long, requires = "output")]
    resume: bool,
    #[command(flatten)]
    searchers: Searchers,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let options = args.searchers.engine.options()?;
    let start = args.position.given().map(|it| positions::one(&it)).transpose().map_err(usage)?;
    let start = start.map(|game| *game.position());
    let audit = Audit {
        moves: args.moves,
        weight: if args.as_played { Weight::Games } else { Weight::Risk },
        seed: args.seed,
        shard: args.shard.unwrap_or_default(),
        nodes: args.nodes,
    };
    match args.source.book.as_deref().filter(|_| args.mend) {
        Some(path) => mend(&args, path, audit, start, options),
        None => report(&args, audit, start, &options),
    }
}

fn sample(
    audit: &Audit,
    book: &Book,
    start: Option<Position>,
) -> anyhow::Result<Vec<(Position, Move)>> {
    let moves = audit.sample(book, &start.map_or_else(|| book.roots.clone(), |start| vec![start]));
    let may_be_empty = audit.moves == 0 || audit.shard != Shard::default();
    anyhow::ensure!(may_be_empty || !moves.is_empty(), "the book has no move to check there");
    Ok(moves)
}

/// Writes the mistakes as a file for `book build --roots`, and leaves the book as it is.
fn report(
    args: &Args,
    audit: Audit,
    start: Option<Position>,
    options: &Options,
) -> anyhow::Result<ExitCode> {
    let book = args.source.open()?;
    let moves = sample(&audit, &book, start)?;
    let job = job::start()?;
    let engines = start_pool(options, args.searchers.jobs, usize::MAX, &job)?;
    let given = Vec::from_iter(args.position.given().iter().flat_map(Input::paths));
    let batch = Batch {
        output: args.output.path(),
        page: None,
        is_json: false,
        overwrite: args.output.overwrite,
        resume: args.resume,
        flags: json!({
            "input": start, "moves": audit.moves, "as_played": args.as_played, "nodes": audit.nodes,
            "seed": audit.seed, "shard": audit.shard.to_string(),
            "option": args.searchers.engine.options,
        }),
        inputs: [given, Vec::from_iter(args.source.book.clone()), args.searchers.engine.files()]
            .concat(),
        warms_up: true,
        job: &job,
        warn: |line| warn(line),
    };
    job.progress.begin(Report::TASKS, Some(moves.len() as u64));
    let any_loses = Arc::new(AtomicBool::new(false));
    let command = Report { audit, book, any_loses: any_loses.clone() };
    batch::finish(&batch, command, moves.into_iter().map(Ok), engines)?;
    Ok(status(any_loses.load(Relaxed)))
}

struct Report {
    audit: Audit,
    book: Arc<Book>,
    any_loses: Arc<AtomicBool>,
}

/// The totals of a report.
const CHECKED: &str = "checked";
const LOSE: &str = "lose";
const ENDANGER: &str = "endanger";

impl Command for Report {
    type Task = (Position, Move);
    const TASKS: &str = "moves";

    fn work(&self, engine: &mut Engine, drawn: Self::Task, job: &Job) -> io::Result<Piece> {
        let mistake = self.audit.check(engine, &self.book, drawn);
        if job.cancel.is_cancelled() {
            return Ok(Piece::default());
        }
        let verdict = mistake.as_ref().map(|it| if it.loses() { LOSE } else { ENDANGER });
        Ok(Piece {
            text: mistake.as_ref().map(describe).unwrap_or_default(),
            counts: iter::once(CHECKED).chain(verdict).map(String::from).collect(),
            ..Piece::default()
        })
    }

    fn tail(&self, totals: &Totals) -> io::Result<String> {
        let [checked, lose, endanger] =
            [CHECKED, LOSE, ENDANGER].map(|name| totals.get(name).copied().unwrap_or(0));
        self.any_loses.store(lose > 0, Relaxed);
        let mut text = format!("# {lose} of {checked} book moves lose a tenable position\n");
        text.extend((endanger > 0).then(|| format!("# moves that endanger one: {endanger}\n")));
        Ok(text)
    }
}

fn describe(Mistake { position, before, played, rivals }: &Mistake) -> String {
    let row = |(Trial { line, score }, remark): (&Trial, &str)| {
        format!("{position} moves {} # {remark}from {before} to {score}\n", join_moves(line, " "))
    };
    iter::once((played, "")).chain(rivals.iter().map(|it| (it, "a rival, "))).map(row).collect()
}

/// Has the book take in the searches, and lists the drawn moves that it no longer holds sound.
fn mend(
    args: &Args,
    path: &Path,
    audit: Audit,
    start: Option<Position>,
    options: Options,
) -> anyhow::Result<ExitCode> {
    let time = args.time.map(Seconds::duration);
    let goal = Goal { audit: Some(audit), time, ..Goal::new(0, FULL_NODES) };
    let given = Vec::from_iter(args.position.given().iter().flat_map(Input::paths));
    let mut file = BookFile::open(path, &mut Outputs::new(false, given))?;
    let draft = file.load()?.unwrap_or_else(Draft::deepening);
    let drawn = sample(&audit, &draft.to_book(), start)?;
    // The moves that take the place of refuted ones get the searches that the others have had.
    let nodes = draft.full_nodes().unwrap_or(FULL_NODES).max(1);
    let goal = Goal { nodes, focus: Vec::from_iter(start), ..goal };
    let job = job::start()?;
    let mut builder = file.builder(draft, options, args.searchers.jobs, &job)?;
    let unchecked = |book: &Book, moves: &[(Position, Move)]| {
        let entries = moves.iter().map(|(at, mv)| book.entry(&Link::after(at, *mv).position));
        entries.filter(|entry| entry.is_none_or(|it| !it.has_had(audit.nodes))).count()
    };
    let show = |book: &Book| {
        job.progress.status(&format!("{} drawn moves to check", unchecked(book, &drawn)));
    };
    let (book, completion) = file.grow(&mut builder, &goal, &job, show)?;

    let mut refuted = 0;
    for (position, mv) in &drawn {
        let moves = book.moves(position);
        let is_sound = good_enough(&moves, Variety::Sound).any(|found| found.mv == *mv);
        if let Some(found) = moves.iter().find(|found| found.mv == *mv && !is_sound) {
            let line = join_moves(&book.line(position, *mv), " ");
            let (before, score) = (moves[0].score, found.score);
            print(format_args!("{position} moves {line} # from {before} to {score}"))?;
            refuted += 1;
        }
    }
    print(format_args!("# {refuted} of {} book moves are no longer sound", drawn.len()))?;
    print(format_args!("# {}", summary(path, &book)))?;
    if completion == Completion::Stopped || unchecked(&book, &sample(&audit, &book, start)?) > 0 {
        warn("searches are still due: the same command goes on");
    }
    job.cancel.check()?;
    Ok(ExitCode::SUCCESS)
}
