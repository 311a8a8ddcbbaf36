//! `whilter match` and its subcommands.

mod ballots;
mod flags;
mod merge;
mod openings;
mod play;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use super::common::print;
use crate::{
    arena::{
        player::{host, tether},
        report::{html, json, text},
        standings::Standings,
    },
    storage::write_atomically,
};

const EXAMPLE: &str = "\
Example:
  whilter match --engine \"cmd=./new name=New\" --engine \"cmd=./old name=Old\" \\
      --openings eleven-man --seed 1 --tc 1+0.02 --sprt 0,10 --jobs 4 --pdn games.pdn";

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
    /// Add up the shards of a match, or report on a finished one
    Merge(merge::Args),
    /// Print openings in which one side is near the edge of losing
    Openings(openings::Args),
    #[command(hide = true, name = host::SUBCOMMAND)]
    Host { library: PathBuf },
    #[command(hide = true, name = tether::SUBCOMMAND)]
    Tether,
}

/// Where results go.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct Output {
    /// Write the games as PDN, with a score, depth and time for each move
    #[arg(long, value_name = "FILE")]
    pdn: Option<PathBuf>,
    /// Write the journal, which --resume and merge read [default: the PDN's name plus .jsonl]
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Write a one-file report with the Elo and SPRT curves and the decisive openings
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print a JSON object for each game, and then the summary
    #[arg(long)]
    json: bool,
    /// Replace the PDN and the journal if they exist
    #[arg(long)]
    overwrite: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.command {
        None => return play::run(args.play),
        Some(Command::Openings(args)) => return openings::run(args),
        Some(Command::Merge(args)) => merge::run(&args)?,
        Some(Command::Host { library }) => host::serve(&library)?,
        Some(Command::Tether) => tether::hold(),
    }
    Ok(ExitCode::SUCCESS)
}

impl Output {
    /// Refuses a report that could not be written, or would replace the games, before they are played.
    fn check(&self) -> anyhow::Result<()> {
        let Some(html) = &self.html else { return Ok(()) };
        let folder = html.parent().filter(|folder| *folder != Path::new(""));
        let has_a_place = folder.is_none_or(Path::is_dir) && !html.is_dir();
        anyhow::ensure!(has_a_place, "cannot write a file at {}", html.display());
        let is_taken = [&self.pdn, &self.journal].contains(&&self.html);
        anyhow::ensure!(!is_taken, "--html needs a file of its own");
        Ok(())
    }

    fn conclude(&self, standings: &Standings) -> anyhow::Result<()> {
        let report = self.html.as_deref().map(|path| {
            write_atomically(path, |out| out.write_all(html::report(standings).as_bytes()))
        });
        if self.json { print(json::summary(standings)) } else { print(text::summary(standings)) }?;
        Ok(report.unwrap_or(Ok(()))?)
    }
}
