//! What the commands share: errors, output, progress bars and thread pools.

use std::{
    fmt::Display,
    io::{self, Write},
};

use anyhow::Context;
use clap::builder::RangedU64ValueParser;
use indicatif::{ProgressBar, ProgressStyle};

/// A wrong use of the command line that clap cannot see. It gives exit status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct UsageError(String);

pub(super) fn usage(cause: impl Display) -> anyhow::Error {
    UsageError(cause.to_string()).into()
}

/// Prints a line of results. Unlike `println!`, it does not panic on a closed pipe.
pub(super) fn print(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout().lock(), "{line}")
}

/// Prints a line of progress or an error. If stderr is closed there is nobody left to tell.
pub(super) fn warn(line: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{line}");
}

/// A bar on stderr, drawn only if that is a terminal.
pub(super) fn progress_bar(label: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:30} {percent}% {eta} left {wide_msg}");
    ProgressBar::new(length)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_prefix(label)
}

/// Reads a number of threads or jobs.
pub(super) fn thread_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1024)
}

/// A rayon pool of `threads` threads, or of one for each core.
pub(super) fn thread_pool(threads: Option<usize>) -> anyhow::Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    builder.stack_size(8 << 20).build().context("cannot start the threads")
}

pub(super) fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Makes a closed stdout a failure, for a command that it kept from finishing `work` in a file.
pub(super) fn cut_short(error: anyhow::Error, work: &str) -> anyhow::Error {
    if is_broken_pipe(&error) {
        anyhow::anyhow!("stdout was closed, so {work} was not finished")
    } else {
        error
    }
}
