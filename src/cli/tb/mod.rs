//! `whilter tb`: the endgame tables.

mod build;
mod probe;
mod stats;
mod verify;

use std::{
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, ProgressBar};

use super::common::{progress_bar, warn};
use crate::tablebase::Tablebases;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Build tables, or go on with a build that was stopped
    Build(build::Args),
    /// Give the value, the distance and the best move of positions
    Probe(probe::Args),
    /// Test every checksum, and that every value follows from its successors
    Verify(verify::Args),
    /// Count the wins, draws and losses of each ending, and show its longest win
    Stats(stats::Args),
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.command {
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
    /// The folder to read. One that the user names must exist; the default need not.
    fn to_read(&self) -> Option<PathBuf> {
        self.dir.clone().or_else(|| Tablebases::default_dir().filter(|dir| dir.exists()))
    }
}

/// A bar on a terminal, and elsewhere a line now and then, as suits the log of a long job.
struct Progress {
    bar: ProgressBar,
    last_line: Instant,
}

impl Progress {
    fn new(label: &'static str, work: u64) -> Self {
        Self { bar: progress_bar(label, work), last_line: Instant::now() }
    }

    fn advance(&mut self, work: u64) {
        self.bar.inc(work);
        let (done, total) = (self.bar.position() as f64, self.bar.length().unwrap_or(0) as f64);
        let pause = Duration::from_secs(10).max(self.bar.elapsed() / 10);
        if self.bar.is_hidden() && self.last_line.elapsed() > pause {
            self.last_line = Instant::now();
            let left = HumanDuration(self.bar.elapsed().mul_f64((total - done) / done));
            warn(format_args!(
                "{} {:.0}%, about {left} left",
                self.bar.prefix(),
                100.0 * done / total
            ));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
