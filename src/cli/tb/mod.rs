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

/// Tables are mapped into memory, so the system ends the program if one is cut short while it is
/// open. This has it say why.
pub(super) fn explain_bus_errors() {
    #[cfg(unix)]
    {
        extern "C" fn explain(_signal: libc::c_int) {
            let text = "error: an endgame table file was cut short, or its disk failed, while it \
                was open; `whilter tb verify` names the file\n";
            // SAFETY: both calls are allowed in a signal handler, and the text outlives them.
            unsafe {
                libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len());
                libc::_exit(1);
            }
        }
        // SAFETY: the handler has the type that `signal` expects.
        unsafe { libc::signal(libc::SIGBUS, explain as *const () as libc::sighandler_t) };
    }
}
