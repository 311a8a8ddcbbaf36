//! The command line: one module for each command, which parses flags and prints results.

mod analyse;
mod annotate;
mod answers;
mod batch;
mod bench;
mod book;
mod common;
mod diagram;
mod engine_args;
mod explore;
mod filter;
mod matches;
mod output;
mod pdn;
mod perft;
mod positions;
mod prove;
mod puzzles;
mod serve;
mod tb;
mod train;

use std::{env, io, path::PathBuf, process::ExitCode};

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind};

use whilter_engine::{
    Engine,
    protocol::{self, Dialect},
};
use whilter_game::input::Input;
use whilter_sys::{
    cpu::Simd,
    job::terminal as job,
    storage::{OutputError, Outputs},
};

/// The arguments, of any command, that name positions or games to read.
const INPUT_ARGUMENTS: [&str; 5] = ["position", "files", "games", "reaching", "roots"];

/// An English checkers engine.
///
/// With no command, it plays and analyses over a UCI-like protocol on stdin:
///
///   printf 'position startpos moves 11-15\ngo movetime 1000\n' | whilter
#[derive(Parser)]
#[command(name = "whilter", version, max_term_width = 100, verbatim_doc_comment)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play and analyse on a board in the browser
    Serve(serve::Args),
    /// Find the best moves of positions or games
    #[command(visible_alias = "analyze")]
    Analyse(analyse::Args),
    /// Prove that a position is won, drawn or lost, or check a book of problems
    Prove(prove::Args),
    /// Mark the mistakes in games, as PDN or as a page to step through
    Annotate(annotate::Args),
    /// Make puzzles from games, as PDN or as a sheet to print
    Puzzles(puzzles::Args),
    /// Check games, find some among them, and write them as clean PDN
    Pdn(pdn::Args),
    /// List the moves that games played from a position, with their results
    Explore(explore::Args),
    /// Draw a position as SVG
    Diagram(diagram::Args),
    /// Measure the search on fixed positions
    Bench(bench::Args),
    /// Make a network from the engine's own games
    Train(train::Args),
    /// Count the move sequences of a given length
    Perft(perft::Args),
    /// Look up, build and check the opening book
    #[command(subcommand)]
    Book(book::Command),
    /// Build, probe and check the endgame tables
    #[command(subcommand)]
    Tb(tb::Command),
    /// Play engines against each other and measure the difference
    Match(Box<matches::MatchArgs>),
    /// Be an engine for a client of the Hub protocol, such as pydraughts
    Hub,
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
    let flags = Cli::command().try_get_matches().unwrap_or_else(|it| name_bad_text(it).exit());
    match execute(&flags) {
        Ok(status) => status,
        // The reader has what it wanted, as with `whilter ... | head -1`.
        Err(error) if common::is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            common::warn(format_args!("error: {error:#}"));
            let is_misuse = error.downcast_ref().is_some_and(OutputError::is_misuse);
            ExitCode::from(if is_misuse || error.is::<common::UsageError>() { 2 } else { 1 })
        }
    }
}

/// clap does not say which argument is not UTF-8.
fn name_bad_text(error: clap::Error) -> clap::Error {
    let arguments: Vec<_> = env::args_os().collect();
    let bad = arguments.windows(2).filter(|pair| pair[1].to_str().is_none());
    let named: Vec<_> =
        bad.map(|pair| format!("'{} {}'", pair[0].display(), pair[1].display())).collect();
    if error.kind() != ErrorKind::InvalidUtf8 {
        return error;
    }
    Cli::command().error(error.kind(), format!("not UTF-8 text: {}", named.join(" or ")))
}

/// The files that the command reads positions or games from.
fn inputs(flags: &ArgMatches) -> Vec<PathBuf> {
    if let Some((_, flags)) = flags.subcommand() {
        return inputs(flags);
    }
    let given = INPUT_ARGUMENTS.iter().filter_map(|id| flags.try_get_raw(id).ok().flatten());
    Input::new(given.flatten()).paths()
}

fn execute(flags: &ArgMatches) -> anyhow::Result<ExitCode> {
    Outputs::new(false, inputs(flags)).check_printing()?;
    job::explain_bus_errors();
    Simd::requested().map_err(common::usage)?;
    match Cli::from_arg_matches(flags).unwrap_or_else(|error| error.exit()).command {
        None => speak(Dialect::Uci),
        Some(Command::Hub) => speak(Dialect::Hub),
        Some(Command::Serve(args)) => serve::run(args),
        Some(Command::Analyse(args)) => analyse::run(args),
        Some(Command::Prove(args)) => prove::run(args),
        Some(Command::Annotate(args)) => annotate::run(args),
        Some(Command::Puzzles(args)) => puzzles::run(args),
        Some(Command::Pdn(args)) => pdn::run(args),
        Some(Command::Explore(args)) => explore::run(args),
        Some(Command::Diagram(args)) => diagram::run(args),
        Some(Command::Bench(args)) => bench::run(args),
        Some(Command::Train(args)) => train::run(args),
        Some(Command::Perft(args)) => perft::run(args),
        Some(Command::Book(args)) => book::run(args),
        Some(Command::Tb(args)) => tb::run(args),
        Some(Command::Match(args)) => matches::run(*args),
        Some(Command::Completions { shell }) => {
            // clap_complete panics if its writer fails, so it gets one that cannot.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "whilter", &mut script);
            io::Write::write_all(&mut io::stdout(), &script)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn speak(dialect: Dialect) -> anyhow::Result<ExitCode> {
    protocol::serve(Engine::new()?, dialect, io::BufReader::new(io::stdin()), io::stdout())?;
    Ok(ExitCode::SUCCESS)
}
