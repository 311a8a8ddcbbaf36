//! The command line: one module for each command, which parses flags and prints results.

mod common;
mod perft;

use std::{io, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};

use crate::cpu::Simd;

/// An English checkers engine.
#[derive(Parser)]
#[command(name = "whilter", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Count the move sequences of a given length
    Perft(perft::Args),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

/// Runs the program with the process's arguments.
///
/// The status is 0 if all was done, 1 if some input failed, and 2 for wrong usage.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    match execute(cli.command) {
        Ok(status) => status,
        // The reader has what it wanted, as with `whilter ... | head -1`.
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            common::warn(format_args!("error: {error:#}"));
            ExitCode::from(if error.is::<common::UsageError>() { 2 } else { 1 })
        }
    }
}

fn execute(command: Option<Command>) -> anyhow::Result<ExitCode> {
    Simd::requested().map_err(common::usage)?;
    match command {
        None => Err(common::usage("name a command; --help lists them")),
        Some(Command::Perft(args)) => perft::run(args),
        Some(Command::Completions { shell }) => {
            // clap_complete panics if its writer fails, so it gets one that cannot.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "whilter", &mut script);
            io::Write::write_all(&mut io::stdout(), &script)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
