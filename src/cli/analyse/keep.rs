//! `whilter analyse --keep`: analysis that grows a book file.

use std::{path::Path, process::ExitCode};

use super::{Analyse, Answer, Args, table::SHOWN_PLIES};
use crate::cli::{
    batch::Command,
    book::growth::{self, Growth},
    engine_args::{cores, start_engine, start_pool},
    files::Tally,
    job,
    output::Outputs,
    positions,
};
use anyhow::Context;
use whilter_engine::{Limits, Options, Report, Source, book::Book};
use whilter_game::{input::Unit, notation::join_moves, rules::Position};
use whilter_study::{
    analysis::Analysis,
    bookgen::{self, Builder, Draft, kept::BYTES_PER_POSITION},
};
use whilter_sys::job::Shard;

/// All the memory, in MiB, unless `--hash` says otherwise.
const DEFAULT_HASH: usize = 1024;
/// A transposition table of more MiB is wasted on the searches of a book.
const LARGEST_TABLE: usize = 32;
const DEFAULT_LINES: usize = 3;

pub(super) fn run(args: &Args, analyse: &Analyse, path: &Path) -> anyhow::Result<ExitCode> {
    let input = args.position.input();
    let batch = &args.batch;
    let files = args.filter.paths(&input).into_iter().chain(batch.engine.files());
    let mut outputs = Outputs::new(batch.output.overwrite, files);
    let _lock = outputs.grow(path)?;
    let output = outputs.create(batch.output.path())?;
    let entries = args.filter.entries(&input, Unit::Position)?;
    let queries: Vec<_> = entries.flat_map(positions::each_query).collect();
    let roots: Vec<_> = queries.iter().flatten().map(|query| *query.game.position()).collect();

    let defaults = Options { hash: DEFAULT_HASH, multi_pv: DEFAULT_LINES, ..Options::default() };
    let options = batch.engine.options_over(defaults)?;
    let lines = args.multipv.unwrap_or(options.multi_pv);
    let mut engine = start_engine(&Options { hash: 1, ..options.clone() })?;
    let mut book = Book::default();
    let (mut nodes, mut time) = Default::default();
    let mut ending = Ok(());
    if let Some(first) = roots.first() {
        let jobs = batch.jobs.unwrap_or(cores() / options.threads).max(1);
        let table = (options.hash / 2 / jobs).clamp(1, LARGEST_TABLE);
        let tree_bytes = options.hash.saturating_sub(jobs * table).saturating_mul(1 << 20);
        let options = Options { hash: table, multi_pv: 1, own_book: false, ..options };
        let mut draft =
            if path.exists() { Draft::from(&Book::load(path)?) } else { Draft::default() };
        growth::admit(&mut draft, bookgen::signature(start_engine(&options)?)?, path);

        let job = job::start(Shard::default())?;
        let mut builder = Builder::new(draft, start_pool(&options, Some(jobs), jobs, &job)?);
        let limits = batch.limits().unwrap_or_default();
        builder.most_nodes = limits.nodes.unwrap_or(u64::MAX);
        let mut growth = Growth::begin(path, &job, limits.move_time);
        builder.analyse(&roots, tree_bytes / BYTES_PER_POSITION, |book| {
            job.progress.status(&best_lines(book, first, lines));
            growth.gained(book)
        })?;
        nodes = builder.nodes;
        time = growth.start.elapsed();
        book = builder.draft.to_book();
        ending = growth.end(&book)?;
    }

    let mut tally = Tally::default();
    let remark = format!("{} keeps {} positions", path.display(), book.entries().len());
    output.fill(|out| {
        out.write_all(analyse.head().as_bytes())?;
        for query in queries {
            tally.failed += u64::from(query.is_err());
            tally.done += u64::from(query.is_ok());
            let text = match query {
                Ok(query) => {
                    let limits = Limits { lines: Some(lines), ..Limits::default() };
                    let report = engine.look_up(&book, &query.game, &limits).with_context(|| {
                        let position = query.game.position();
                        format!("the run ended before {position} was searched; the same command goes on")
                    })?;
                    let report = Report { nodes, time, source: Source::Book, ..report };
                    analyse.text(&Answer {
                        analysis: Analysis::new(&query.game, report),
                        query,
                        problem: None,
                        is_interrupted: ending.is_err(),
                        remark: Some(remark.clone()),
                    })?
                }
                Err(failure) => analyse.fail(&failure)?.text,
            };
            out.write_all(text.as_bytes())?;
        }
        tally.require_results(batch.output.output.as_deref())
    })?;
    ending?;
    Ok(tally.status())
}

/// The best line, and the scores of the next best moves.
fn best_lines(book: &Book, position: &Position, lines: usize) -> String {
    let moves = book.moves(position);
    let texts = moves.iter().take(lines).enumerate().map(|(rank, found)| {
        let line = book.line(position, found.mv);
        let shown = line.len().min(if rank == 0 { SHOWN_PLIES } else { 1 });
        format!("{}: {}", found.score.in_words(position.turn()), join_moves(&line[..shown], " "))
    });
    texts.collect::<Vec<_>>().join("; ")
}
