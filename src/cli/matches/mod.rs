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

use super::{
    common::{print, usage},
    output::{Content, Outputs},
};
use crate::arena::{
    archive::journal_beside,
    player::{host, tether},
    report::{html, json, text},
    standings::Standings,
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
    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.pdn, &self.journal, &self.html].into_iter().flatten()
    }

    /// Refuses, before any game is played, files that cannot be written or would replace others.
    fn check(&self, inputs: &[PathBuf]) -> anyhow::Result<()> {
        if self.files().any(|output| output == Path::new("-")) {
            return Err(usage("stdout is for the results; name a file"));
        }
        let journals = inputs.iter().chain(self.pdn.iter().filter(|_| self.journal.is_none()));
        let journals = journals.map(|pdn| journal_beside(pdn));
        let mut outputs = Outputs::new(self.overwrite, journals.chain(inputs.iter().cloned()));
        for grown in self.pdn.iter().chain(&self.journal) {
            outputs.rewrite(Some(grown))?;
        }
        self.html.iter().try_for_each(|it| outputs.replace(Some(it), Content::Report).map(drop))
    }

    fn conclude(&self, standings: &Standings) -> anyhow::Result<()> {
        // Each is tried even if the other fails.
        let reported = self.html.iter().try_for_each(|path| {
            let page = Outputs::new(true, None::<PathBuf>).rewrite(Some(path))?;
            page.write(|out| Ok(out.write_all(html::report(standings).as_bytes())?))
        });
        if self.json { print(json::summary(standings)) } else { print(text::summary(standings)) }?;
        reported
    }
}
