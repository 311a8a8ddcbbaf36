//! `whilter analyse --keep`: analysis that grows a book file.

use std::{path::Path, process::ExitCode};

use anyhow::Context;

use super::{Analyse, Answer, table};
use crate::cli::{
    batch::BatchArgs,
    book::BookFile,
    common::{status, warn},
    engine_args::{cores, start_engine},
    job,
    output::Outputs,
    positions,
};
use whilter_engine::{Limits, Options, Report, Source, book::Book};
use whilter_game::{
    input::{Input, Unit},
    rules::Position,
};
use whilter_study::{
    batch::{Answered, Results},
    bookgen::{BYTES_PER_POSITION, Goal},
};

/// All the memory, in MiB, unless `--hash` says otherwise.
const DEFAULT_HASH: usize = 1024;
/// A transposition table of more MiB is wasted on the searches of a book.
const LARGEST_TABLE: usize = 32;
const DEFAULT_LINES: usize = 3;

pub(super) fn run(
    args: &BatchArgs,
    input: &Input,
    analyse: &Analyse,
    path: &Path,
) -> anyhow::Result<ExitCode> {
    let defaults = Options { hash: DEFAULT_HASH, multi_pv: DEFAULT_LINES, ..Options::default() };
    let options = args.searchers.engine.options_over(defaults)?;
    let lines = analyse.limits.lines.unwrap_or(options.multi_pv);
    let mut outputs = Outputs::new(args.output.overwrite, args.inputs(input));
    let mut file = BookFile::open(path, &mut outputs)?;
    let output = outputs.create(args.output.path())?;
    let entries = args.filter.entries(input, Unit::Position)?;
    let queries = Vec::from_iter(entries.flat_map(positions::each_query));
    let roots = Vec::from_iter(queries.iter().flatten().map(|query| *query.game.position()));

    let jobs = args.searchers.jobs.unwrap_or(cores() / options.threads).max(1);
    let hash = (options.hash / 2 / jobs).clamp(1, LARGEST_TABLE);
    let tree_bytes = options.hash.saturating_sub(jobs * hash).saturating_mul(1 << 20);
    let limits = args.limits().unwrap_or_default();
    let goal = Goal {
        time: limits.move_time,
        most_nodes: limits.nodes.unwrap_or(u64::MAX),
        ..Goal::analysis(&roots, tree_bytes / BYTES_PER_POSITION)
    };
    let job = job::start()?;
    let mut engine = start_engine(&Options { hash: 1, ..options.clone() })?;
    let (mut book, mut nodes) = Default::default();
    if let Some(first) = roots.first() {
        let mut builder = file.builder(
            file.load()?.unwrap_or_default(),
            Options { hash, ..options },
            Some(jobs),
            &job,
        )?;
        let show = |book: &Book| job.progress.status(&best_lines(book, first, lines));
        (book, _) = file.grow(&mut builder, &goal, &job, show)?;
        nodes = builder.nodes;
    }

    let time = goal.start.elapsed();
    let remark = Some(format!("{} keeps {} positions", path.display(), Book::entries(&book).len()));
    let mut results = Results::new(analyse, output, None, args.json, &job, |line| warn(line));
    results.begin()?;
    for query in queries {
        results.add(match query {
            Err(failure) => Answered::Failed(failure),
            Ok(query) => {
                let limits = Limits { lines: Some(lines), ..Limits::default() };
                let report = engine.look_up(&book, &query.game, &limits).with_context(|| {
                    let position = query.game.position();
                    format!(
                        "the run ended before {position} was searched; the same command goes on"
                    )
                })?;
                let report = Report { nodes, time, source: Source::Book, ..report };
                let answer = Answer { remark: remark.clone(), ..Answer::new(query, report, &job) };
                Answered::Finished(analyse.piece(&answer)?)
            }
        })?;
    }
    let failed = results.finish()?;
    job.cancel.check()?;
    Ok(status(failed > 0))
}

/// The best line, and the scores of the next best moves.
fn best_lines(book: &Book, position: &Position, lines: usize) -> String {
    let moves = book.moves(position);
    let texts = moves.iter().take(lines).enumerate().map(|(rank, found)| {
        let line = if rank == 0 { book.line(position, found.mv) } else { vec![found.mv] };
        format!("{}: {}", found.score.in_words(position.turn()), table::start_of(&line))
    });
    texts.collect::<Vec<_>>().join("; ")
}
