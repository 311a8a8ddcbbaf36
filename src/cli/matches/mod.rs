//! `whilter match` and its subcommands.

mod check;
mod engines;
mod openings;
mod output;
mod play;
mod rate;

use std::{path::PathBuf, process::ExitCode, str::FromStr};

use whilter_arena::{host, watchdog};

const EXAMPLE: &str = "\
Example:
  whilter match --engine cmd=./new name=New --engine cmd=./old name=Old \\
      --openings eleven-man-playable --tc 1+0.02 --sprt 0,10 --jobs 4 --pdn games.pdn";

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, after_help = EXAMPLE)]
pub(super) struct MatchArgs {
    #[command(subcommand)]
    command: Option<MatchCommand>,
    #[command(flatten)]
    play: play::PlayArgs,
}

#[derive(clap::Subcommand)]
enum MatchCommand {
    /// Put an engine through the cases of its protocol, and name each failure
    Check(check::CheckArgs),
    /// Add up the shards of a match, or report on a finished one
    Merge {
        /// Each shard's journal, or the PDN file that it lies beside
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        output: output::ResultArgs,
    },
    /// Print openings in which one side is near the edge of losing
    Openings(openings::OpeningsArgs),
    /// Rate the players of any PDN files by one joint fit
    Rate(rate::RateArgs),
    #[command(hide = true, name = host::SUBCOMMAND)]
    Host { library: PathBuf },
    #[command(hide = true, name = watchdog::SUBCOMMAND)]
    Watchdog,
}

pub(super) fn run(args: MatchArgs) -> anyhow::Result<ExitCode> {
    match args.command {
        None => return play::run(args.play),
        Some(MatchCommand::Check(args)) => return check::run(&args),
        Some(MatchCommand::Openings(args)) => return openings::run(args),
        Some(MatchCommand::Rate(args)) => return rate::run(&args),
        Some(MatchCommand::Merge { files, output }) => output.merge(&files)?,
        Some(MatchCommand::Host { library }) => host::serve(&library)?,
        Some(MatchCommand::Watchdog) => watchdog::hold(),
    }
    Ok(ExitCode::SUCCESS)
}

/// Reads `N` numbers with commas between them.
fn numbers<T: FromStr, const N: usize>(text: &str) -> Option<[T; N]> {
    let numbers: Option<Vec<T>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    numbers?.try_into().ok()
}
