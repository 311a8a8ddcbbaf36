//! Answers for programs or for people, and the tally of input that failed.

use std::{fmt::Display, io, process::ExitCode};

use serde::Serialize;

use super::common::{print, status, warn};
use whilter_game::input::Failure;
use whilter_sys::job::Job;

pub(super) fn to_json(object: impl Serialize) -> String {
    serde_json::to_string(&object).expect("an answer holds no path, and its keys are text")
}

/// One object with the keys of both.
pub(super) fn joined(first: impl Serialize, second: impl Serialize) -> impl Serialize {
    #[derive(Serialize)]
    struct Both<A, B> {
        #[serde(flatten)]
        first: A,
        #[serde(flatten)]
        second: B,
    }
    Both { first, second }
}

/// One answer, for programs or for people.
pub(super) fn render(as_json: bool, object: impl Serialize, text: impl Display) -> String {
    if as_json { to_json(object) } else { text.to_string() }
}

/// Prints what [`render`] gives.
pub(super) fn report(as_json: bool, object: impl Serialize, text: impl Display) -> io::Result<()> {
    print(render(as_json, object, text))
}

/// Whether any input has failed.
#[derive(Default)]
pub(super) struct Tally {
    has_failed: bool,
}

impl Tally {
    /// Reports a failure on stderr.
    pub(super) fn fail(&mut self, failure: impl Display) {
        self.has_failed = true;
        warn(format_args!("error: {failure}"));
    }

    /// Prints each answer as it comes, until the job is cancelled. Among answers in JSON, a failure
    /// has its place too.
    pub(super) fn print_each(
        mut self,
        answers: impl Iterator<Item = Result<String, Failure>>,
        as_json: bool,
        job: &Job,
    ) -> anyhow::Result<ExitCode> {
        for answer in answers {
            self.has_failed |= answer.is_err();
            match answer {
                Ok(text) => job.aside(|| print(text))?,
                Err(failure) if as_json => job.aside(|| print(to_json(failure)))?,
                Err(failure) => job.aside(|| self.fail(failure)),
            }
            if job.cancel.is_cancelled() {
                break;
            }
        }
        job.progress.end();
        job.cancel.check()?;
        Ok(self.status())
    }

    pub(super) fn status(&self) -> ExitCode {
        status(self.has_failed)
    }
}
