//! `whilter match` and its subcommands.

mod ballots;
mod flags;
mod merge;
mod openings;
mod play;

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    process::ExitCode,
};

use super::{
    common::{print, usage},
    files::{is_same_file, write_output},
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

/// Whether a file holds something other than markup, such as games.
fn holds_no_page(path: &Path) -> bool {
    let mut first = [0];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut first)).is_ok()
        && first != *b"<"
}

impl Output {
    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.pdn, &self.journal, &self.html].into_iter().flatten()
    }

    /// Refuses, before any game is played, files that cannot be written or would replace others.
    fn check(&self, inputs: &[PathBuf]) -> anyhow::Result<()> {
        let outputs: Vec<_> = self.files().collect();
        let journals = inputs.iter().chain(self.pdn.iter().filter(|_| self.journal.is_none()));
        let journals: Vec<_> = journals.map(|pdn| journal_beside(pdn)).collect();
        for (index, &output) in outputs.iter().enumerate() {
            let name = output.display();
            let mut others = inputs.iter().chain(&journals).chain(outputs[..index].iter().copied());
            if output == Path::new("-") {
                return Err(usage("stdout is for the results; name a file"));
            } else if others.any(|other| is_same_file(other, output)) {
                return Err(usage(format!("{name} is in use twice: name another output")));
            }
            let folder = output.parent().filter(|folder| *folder != Path::new(""));
            let has_a_place = folder.is_none_or(Path::is_dir) && !output.is_dir();
            anyhow::ensure!(has_a_place, "cannot write a file at {name}");
        }
        if let Some(html) = self.html.as_ref().filter(|html| !self.overwrite && holds_no_page(html))
        {
            anyhow::bail!("{} exists and is not a web page; add --overwrite", html.display());
        }
        Ok(())
    }

    fn conclude(&self, standings: &Standings) -> anyhow::Result<()> {
        // Each is tried even if the other fails.
        let reported = self.html.iter().try_for_each(|path| {
            write_output(Some(path), &[], |out| {
                Ok(out.write_all(html::report(standings).as_bytes())?)
            })
        });
        if self.json { print(json::summary(standings)) } else { print(text::summary(standings)) }?;
        reported
    }
}
