//! `whilter book audit`.

use std::{ffi::OsString, process::ExitCode};

use super::{Searchers, Source};
use crate::cli::{
    common::{print, status, usage},
    engine_args::start_pool,
    job, positions,
};
use whilter_engine::Engine;
use whilter_game::notation::join_moves;
use whilter_study::bookgen::audit::{self, Mistake, Trial};
use whilter_sys::job::Shard;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Check only the play from here: a FEN, moves, an opening's name or a ballot's number
    /// [default: the whole book]
    #[arg(value_name = "POSITION")]
    position: Vec<OsString>,
    #[command(flatten)]
    format: positions::FormatArg,
    #[command(flatten)]
    source: Source,
    /// How many of the book's moves to check
    #[arg(long, value_name = "N", default_value_t = 300)]
    moves: usize,
    /// The nodes of each search
    #[arg(long, value_name = "N", default_value_t = 30_000_000)]
    nodes: u64,
    /// Fixes the sample
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    searchers: Searchers,
}

/// Prints the mistakes as a file for `book build --roots`.
pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let book = args.source.open()?;
    let roots = if args.position.is_empty() {
        book.roots.clone()
    } else {
        vec![*positions::one(&args.format.input(&args.position)).map_err(usage)?.position()]
    };
    let moves = audit::sample(&book, &roots, args.moves, args.seed);
    anyhow::ensure!(args.moves == 0 || !moves.is_empty(), "the book has no move to check there");
    let job = job::start(Shard::default())?;
    let mut engines =
        start_pool(&args.searchers.engine.options()?, args.searchers.jobs, usize::MAX, &job)?;
    engines.each(Engine::warm_up);
    job.progress.begin("audit", Some(moves.len() as u64));
    let verdicts =
        audit::check(&book, &moves, args.nodes, &mut engines, || job.progress.advance(1));
    job.progress.end();
    let mistakes = Vec::from_iter(verdicts.iter().flatten());
    for Mistake { position, before, played, rivals } in &mistakes {
        let show = |Trial { line, score }: &Trial, remark| {
            let line = join_moves(line, " ");
            print(format_args!("{position} moves {line} # {remark}from {before} to {score}"))
        };
        show(played, "")?;
        rivals.iter().try_for_each(|rival| show(rival, "a rival, "))?;
    }
    let losing = mistakes.iter().filter(|mistake| mistake.loses()).count();
    print(format_args!("# {losing} of {} book moves lose a tenable position", verdicts.len()))?;
    if mistakes.len() > losing {
        print(format_args!("# moves that endanger one: {}", mistakes.len() - losing))?;
    }
    job.cancel.check()?;
    Ok(status(losing > 0))
}
