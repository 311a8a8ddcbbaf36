//! A book file while it grows: its saves, and the clock that stops it.

use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use crate::cli::common::warn;
use whilter_engine::book::{Book, Signature};
use whilter_study::bookgen::Draft;
use whilter_sys::{
    job::{Cancelled, Job},
    storage::FileError,
};

/// With the builder's longest stint, this keeps what a kill can cost under a minute.
const SAVE_INTERVAL: Duration = Duration::from_secs(20);

pub(in crate::cli) struct Growth<'a> {
    path: &'a Path,
    job: &'a Job,
    time: Option<Duration>,
    pub(in crate::cli) start: Instant,
    saved: Option<Instant>,
}

impl<'a> Growth<'a> {
    /// The job is cancelled once `time` is up.
    pub(in crate::cli) fn begin(path: &'a Path, job: &'a Job, time: Option<Duration>) -> Self {
        let start = Instant::now();
        if let Some(time) = time {
            let cancel = job.cancel.clone();
            thread::spawn(move || {
                thread::sleep(time);
                cancel.cancel();
            });
        }
        job.progress.begin("positions", None);
        Self { path, job, time, start, saved: None }
    }

    /// The first call saves at once, so that a file that cannot be written costs no searching.
    pub(in crate::cli) fn gained(&mut self, book: &Book) -> Result<(), FileError> {
        self.job.progress.set_done(book.entries().len() as u64);
        if self.saved.is_none_or(|saved| saved.elapsed() >= SAVE_INTERVAL) {
            book.save(self.path)?;
            self.saved = Some(Instant::now());
        }
        Ok(())
    }

    /// Saves the book, and tells whether a signal ended the run before its time.
    pub(in crate::cli) fn end(self, book: &Book) -> Result<Result<(), Cancelled>, FileError> {
        // In this order, since the clock may cancel the job between the two.
        let cancelled = self.job.cancel.check();
        let is_early = self.time.is_none_or(|time| self.start.elapsed() < time);
        self.job.progress.end();
        book.save(self.path)?;
        Ok(if is_early { cancelled } else { Ok(()) })
    }
}

/// Lets the engine with this signature add its scores to a draft, with a warning if another
/// network gave the rest.
pub(in crate::cli) fn admit(draft: &mut Draft, signature: Signature, path: &Path) {
    if !draft.admit_scores_of(signature) {
        warn_of_mixture(path);
    }
}

pub(super) fn warn_of_mixture(path: &Path) {
    warn(format_args!(
        "warning: another network scored {}; 'book build --refresh' makes the scores alike",
        path.display()
    ));
}
