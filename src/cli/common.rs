//! What the commands share: errors, output, times and thread pools.

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

use anyhow::Context;
use clap::builder::RangedU64ValueParser;

use whilter_sys::job::SEARCH_STACK_BYTES;
pub(super) use whilter_sys::job::terminal::warn;

/// A wrong use of the command line that clap cannot see. It gives exit status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct UsageError(String);

pub(super) fn usage(cause: impl Display) -> anyhow::Error {
    UsageError(cause.to_string()).into()
}

/// The exit status of a command that went on after whatever failed.
pub(super) fn status(has_failed: bool) -> ExitCode {
    ExitCode::from(u8::from(has_failed))
}

/// Prints a line of results. Unlike `println!`, it does not panic on a closed pipe.
pub(super) fn print(line: impl Display) -> io::Result<()> {
    let printed = writeln!(io::stdout().lock(), "{line}");
    printed.map_err(|error| io::Error::new(error.kind(), format!("stdout: {error}")))
}

/// Reads a number of threads or jobs.
pub(super) fn thread_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1024)
}

/// Reads a time such as `90s` or `8h`. A bare number is in milliseconds.
pub(super) fn time_or_ms(text: &str) -> Result<Duration, &'static str> {
    let bare = text.parse().ok().map(Duration::from_millis);
    // In lower case, since `10M` would be ten months.
    let time = bare.or_else(|| humantime::parse_duration(&text.to_lowercase()).ok());
    time.ok_or("expected milliseconds, or a time with its unit, such as 90s, 10m or 8h")
}

/// A rayon pool of `threads` threads, or of one for each core.
pub(super) fn thread_pool(threads: Option<usize>) -> anyhow::Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    builder.stack_size(SEARCH_STACK_BYTES).build().context("cannot start the threads")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_may_have_a_unit() {
        let read = |text| time_or_ms(text).ok().map(|time| time.as_millis());
        let good = ["0", "250", "250ms", "1.5s", "10M", "1h 30min"].map(read);
        assert_eq!(good, [0, 250, 250, 1500, 600_000, 5_400_000].map(Some));
        assert_eq!(["", "-1", "1.5", "8 horses"].map(read), [None; 4]);
    }
}
