//! `whilter analyse --keep`: analysis that grows a book file.

use std::{path::Path, process::ExitCode};

use super::{Analyse, Answer, Args, table::SHOWN_PLIES};
use crate::cli::{
    batch::Command,
    book::growth::{self, Growth},
    engine_args::{cores, start_engine, start_pool},
    files::Tally,
    job,
    output::{Content, Outputs},
    positions,
};
use whilter_engine::{Line, Options, Report, Source, book::Book};
use whilter_game::{
    input::{Query, Unit},
    notation::join_moves,
    rules::Position,
};
use whilter_study::{
    analysis::proof::Assessment,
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
    let output = outputs.replace(batch.output.output.as_deref(), Content::Report)?;
    let entries = args.filter.entries(&input, Unit::Position)?;
    let queries: Vec<_> = entries.flat_map(positions::each_query).collect();
    let roots: Vec<_> = queries.iter().flatten().map(|query| *query.game.position()).collect();

    let defaults = Options { hash: DEFAULT_HASH, multi_pv: DEFAULT_LINES, ..Options::default() };
    let options = batch.engine.options_over(defaults)?;
    let mut kept = Kept { book: Book::default(), lines: args.multipv.unwrap_or(options.multi_pv) };
    let mut effort = Report { source: Source::Book, ..Report::default() };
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
            job.progress.status(&best_lines(book, first, kept.lines));
            growth.gained(book)
        })?;
        effort.nodes = builder.nodes;
        effort.time = growth.start.elapsed();
        kept.book = builder.draft.to_book();
        ending = growth.end(&kept.book)?;
    }

    let mut tally = Tally::default();
    let remark = format!("{} keeps {} positions", path.display(), kept.book.entries().len());
    output.write(|out| {
        out.write_all(analyse.head().as_bytes())?;
        for query in queries {
            tally.failed += u64::from(query.is_err());
            tally.done += u64::from(query.is_ok());
            let text = match query {
                Ok(query) => analyse.text(&Answer {
                    is_interrupted: ending.is_err(),
                    remark: Some(remark.clone()),
                    ..kept.answer(query, &effort)?
                })?,
                Err(failure) => analyse.fail(&failure)?.text,
            };
            out.write_all(text.as_bytes())?;
        }
        tally.require_results(batch.output.output.as_deref())
    })?;
    ending?;
    Ok(tally.status())
}

/// The finished book, and how many of its lines to give.
struct Kept {
    book: Book,
    lines: usize,
}

impl Kept {
    /// `effort` has the nodes and the time of this run.
    fn answer(&self, query: Query, effort: &Report) -> anyhow::Result<Answer> {
        let position = query.game.position();
        let moves = self.book.moves(position);
        anyhow::ensure!(
            !moves.is_empty() || !position.has_move(),
            "the run ended before {position} was searched; the same command goes on"
        );
        let shown = moves.iter().take(self.lines);
        let line_values =
            shown.clone().map(|it| Assessment::of_book_move(&self.book, position, it)).collect();
        let lines: Vec<Line> =
            shown.map(|it| Line { score: it.score, pv: self.book.line(position, it.mv) }).collect();
        let depth = lines.first().map_or(0, |best| best.pv.len() as u32);
        let report = Report { lines, depth, ..effort.clone() };
        let is_settled = moves.iter().all(|it| self.book.is_settled(position, it.mv));
        let value = Assessment::of_book(report.score(), is_settled);
        Ok(Answer {
            query,
            report,
            value,
            line_values,
            problem: None,
            is_interrupted: false,
            remark: None,
        })
    }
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
