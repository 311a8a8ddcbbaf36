//! `whilter tb`: the endgame tables.

mod build;
mod probe;
mod stats;
mod verify;

use std::{path::PathBuf, process::ExitCode};

use whilter_tables::Tablebases;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Build tables, or go on with a build that was stopped
    Build(build::Args),
    /// Give the value, the distance and the best move of positions
    Probe(probe::Args),
    /// Test every checksum, and that every value follows from its successors
    Verify(verify::Args),
    /// Count the wins, draws and losses of each ending, and show its longest win
    Stats(stats::Args),
}

pub(super) fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Build(args) => build::run(args),
        Command::Probe(args) => probe::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Stats(args) => stats::run(args),
    }
}

#[derive(clap::Args)]
struct Folder {
    /// The folder of the tables [default: WHILTER_TABLEBASES, or else the user's data folder]
    #[arg(long)]
    dir: Option<PathBuf>,
}

impl Folder {
    /// The first folder that an engine would read, unless the user names another.
    fn to_read(&self) -> Option<PathBuf> {
        let usual =
            || Tablebases::default_dirs().into_iter().next().or_else(Tablebases::shipped_dir);
        self.dir.clone().or_else(usual)
    }
}
