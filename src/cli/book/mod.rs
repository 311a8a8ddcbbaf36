//! `whilter book`: the opening book.

mod audit;
mod build;
mod export;
mod file;
mod probe;
mod stats;
mod trim;

use std::{path::PathBuf, process::ExitCode, sync::Arc};

pub(super) use file::BookFile;
use whilter_engine::book::Book;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List the book's moves and scores in positions
    Probe(probe::Args),
    /// Give the size, depth and score of each ballot and root
    Stats(stats::Args),
    /// Write an opening's tree or a repertoire, as PDN or for print
    Export(export::Args),
    /// Make a book or extend one; run it again to resume
    Build(build::Args),
    /// Join books, such as the shards of one build
    Merge(build::MergeArgs),
    /// Check a sample of book moves with long searches, or mend a book by them
    Audit(audit::Args),
    /// Write a smaller book, without the positions that games are least likely to reach
    Trim(trim::Args),
}

pub(super) fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Probe(args) => probe::run(args),
        Command::Stats(args) => stats::run(args),
        Command::Export(args) => export::run(args),
        Command::Build(args) => build::run(args),
        Command::Merge(args) => build::merge(args),
        Command::Audit(args) => audit::run(args),
        Command::Trim(args) => trim::run(args),
    }
}

/// The book that a command reads.
#[derive(clap::Args)]
pub(super) struct Source {
    /// A book file [default: the built-in book]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl Source {
    pub(super) fn open(&self) -> anyhow::Result<Arc<Book>> {
        let Some(path) = &self.book else { return Ok(Book::built_in()) };
        Ok(Arc::new(Book::load(path)?))
    }
}
