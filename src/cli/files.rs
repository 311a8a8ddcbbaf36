//! The tally of input that failed, and JSON lines.

use std::{
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use serde::Serialize;

use super::common::{status, warn};
use whilter_game::input::Failure;

/// Writes one JSON object on a line of its own.
pub(super) fn write_json(out: &mut dyn Write, object: &impl Serialize) -> io::Result<()> {
    out.write_all(json_line(object)?.as_bytes())
}

pub(super) fn json_line(object: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(object)? + "\n")
}

/// How much of the input was done, and how much failed.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) done: u64,
    pub(super) failed: u64,
    /// The first failure, if it went into the results only.
    unseen: Option<String>,
}

impl Tally {
    /// Counts a failure, and reports it: in its place among JSON results, or else on stderr.
    pub(super) fn fail(
        &mut self,
        failure: &Failure,
        json: Option<&mut dyn Write>,
    ) -> io::Result<()> {
        self.failed += 1;
        match json {
            Some(out) => {
                self.unseen.get_or_insert_with(|| failure.to_string());
                write_json(out, failure)
            }
            None => {
                warn(format_args!("error: {failure}"));
                Ok(())
            }
        }
    }

    /// Stops an output file from being replaced by one with no results in it.
    pub(super) fn require_results(&self, output: Option<&Path>) -> anyhow::Result<()> {
        match output {
            Some(path) if self.done == 0 => {
                self.unseen.iter().for_each(|cause| warn(format_args!("error: {cause}")));
                anyhow::bail!("no input could be used, so {} was not written", path.display())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn status(&self) -> ExitCode {
        status(self.failed > 0)
    }
}
