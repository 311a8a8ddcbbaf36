//! `whilter book audit`.

use std::process::ExitCode;

use super::{Searchers, Source};
use crate::{
    bookgen::audit::{self, Mistake},
    cli::{common::print, job},
    job::Shard,
    notation::join_moves,
};

#[derive(clap::Args)]
pub(super) struct Args {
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
    let moves = audit::sample(&*args.source.open()?, args.moves, args.seed);
    let job = job::start(Shard::default())?;
    let mut engines = args.searchers.start(&job)?;
    job.progress.begin("audit", Some(moves.len() as u64));
    let verdicts = audit::check(&moves, args.nodes, &mut engines, || job.progress.advance(1));
    job.progress.end();
    let mistakes = Vec::from_iter(verdicts.iter().flatten());
    for Mistake { position, line, before, after } in &mistakes {
        print(format_args!(
            "{position} moves {} # from {before} to {after}",
            join_moves(line, " ")
        ))?;
    }
    let losing = mistakes.iter().filter(|mistake| mistake.loses()).count();
    print(format_args!("# {losing} of {} book moves lose a tenable position", verdicts.len()))?;
    if mistakes.len() > losing {
        print(format_args!("# moves that endanger one: {}", mistakes.len() - losing))?;
    }
    job.cancel.check()?;
    Ok(ExitCode::from(u8::from(losing > 0)))
}
