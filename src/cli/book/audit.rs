//! `whilter book audit`.

use std::process::ExitCode;

use super::{Searchers, Source};
use crate::{
    bookgen::audit::{self, Mistake},
    cli::common::{print, progress_bar},
    job::Job,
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
    let mut engines = args.searchers.start(&Job::default())?;
    let bar = progress_bar("audit", moves.len() as u64);
    let mistakes = audit::check(&moves, args.nodes, &mut engines, || bar.inc(1));
    bar.finish_and_clear();
    for Mistake { position, line, before, after } in &mistakes {
        print(format_args!(
            "{position} moves {} # from {before} to {after}",
            join_moves(line, " ")
        ))?;
    }
    print(format_args!(
        "# {} of {} book moves lose a tenable position",
        mistakes.len(),
        moves.len()
    ))?;
    Ok(ExitCode::from(u8::from(!mistakes.is_empty())))
}
