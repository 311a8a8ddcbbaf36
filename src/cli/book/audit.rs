//! `whilter book audit`.

use std::process::ExitCode;

use super::Source;
use crate::cli::{
    common::{print, status, usage},
    engine_args::{Searchers, start_pool},
    job, positions,
};
use whilter_engine::Engine;
use whilter_game::notation::join_moves;
use whilter_study::bookgen::audit::{self, Mistake, Trial};

#[derive(clap::Args)]
#[command(mut_arg("position", |arg| arg.help("Check only the play from here: a FEN, moves, an \
    opening's name or a ballot's number [default: the whole book]")))]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    position: positions::PositionArgs,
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
    let start = args.position.given().map(|it| positions::one(&it)).transpose().map_err(usage)?;
    let roots = start.map_or_else(|| book.roots.clone(), |game| vec![*game.position()]);
    let moves = audit::sample(&book, &roots, args.moves, args.seed);
    anyhow::ensure!(args.moves == 0 || !moves.is_empty(), "the book has no move to check there");
    let job = job::start()?;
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
