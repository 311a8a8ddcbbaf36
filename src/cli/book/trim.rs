//! `whilter book trim`.

use std::{path::PathBuf, process::ExitCode};

use super::{Source, file::summary};
use crate::cli::{common::warn, output::Outputs};
use whilter_study::bookgen::Draft;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: Source,
    /// The most positions to keep, at ten bytes each [default: all that the roots lead to]
    #[arg(long, value_name = "N")]
    positions: Option<usize>,
    /// The book to write, which stands alone
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace a file that is in the way
    #[arg(long)]
    overwrite: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let output = Outputs::new(args.overwrite, &args.source.book).create(&args.output)?;
    let positions = args.positions.unwrap_or(usize::MAX);
    let book = Draft::from(&*args.source.open()?).trim(positions);
    output.fill(|out| out.write_all(&book.to_bytes()))?;
    if book.entries().len() > positions {
        warn(format_args!("warning: the best play from the roots needs more than {positions}"));
    }
    warn(summary(&args.output, &book));
    Ok(ExitCode::SUCCESS)
}
