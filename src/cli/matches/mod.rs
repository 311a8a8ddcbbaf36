//! `whilter match` and its subcommands.

mod ballots;
mod check;
mod engines;
mod flags;
mod merge;
mod openings;
mod output;
mod play;
mod unbalanced;

use std::{path::PathBuf, process::ExitCode};

use whilter_arena::player::{host, tether};

const EXAMPLE: &str = "\
Example:
  whilter match --engine cmd=./new name=New --engine cmd=./old name=Old \\
      --openings eleven-man-playable --seed 1 --tc 1+0.02 --sprt 0,10 --jobs 4 --pdn games.pdn";

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, after_help = EXAMPLE)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: flags::Flags,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Put an engine through the cases of its protocol, and name each failure
    Check(check::Args),
    /// Add up the shards of a match, or report on a finished one
    Merge(merge::Args),
    /// Print openings in which one side is near the edge of losing
    Openings(openings::Args),
    #[command(hide = true, name = host::SUBCOMMAND)]
    Host { library: PathBuf },
    #[command(hide = true, name = tether::SUBCOMMAND)]
    Tether,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.command {
        None => return play::run(&args.play),
        Some(Command::Check(args)) => return check::run(&args),
        Some(Command::Merge(args)) => return merge::run(&args),
        Some(Command::Openings(args)) => return openings::run(args),
        Some(Command::Host { library }) => host::serve(&library)?,
        Some(Command::Tether) => tether::hold(),
    }
    Ok(ExitCode::SUCCESS)
}
