//! A batch's outputs, while they are filled in the order of the input.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use super::{BatchError, Command, Piece, Totals};
use whilter_game::input::Failure;
use whilter_sys::{job::Job, storage::Output};

/// What became of one part of the input.
pub enum Answered {
    /// Its whole answer.
    Finished(Piece),
    /// What was found before the job was cancelled.
    CutShort(Piece),
    /// It could not be read or used.
    Failed(Failure),
}

/// The outputs of a command. No file is touched before [`finish`](Self::finish).
pub struct Results<'a, C> {
    command: &'a C,
    main: Output,
    page: Option<Output>,
    is_json: bool,
    job: &'a Job,
    warn: fn(&str),
    page_parts: Vec<String>,
    totals: Totals,
    finished: u64,
    failed: u64,
}

impl<'a, C: Command> Results<'a, C> {
    /// `is_json` and `warn` are as in a [`Batch`](super::Batch).
    pub fn new(
        command: &'a C,
        main: Output,
        page: Option<Output>,
        is_json: bool,
        job: &'a Job,
        warn: fn(&str),
    ) -> Self {
        let (page_parts, totals) = Default::default();
        Self { command, main, page, is_json, job, warn, page_parts, totals, finished: 0, failed: 0 }
    }

    /// The outputs that are files.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        [&self.main].into_iter().chain(&self.page).flat_map(Output::path).map(Into::into).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.finished == 0
    }

    /// Writes what comes before the first answer.
    pub fn begin(&mut self) -> io::Result<()> {
        self.put(&self.command.head())
    }

    /// Writes the next answer.
    pub fn add(&mut self, answered: Answered) -> io::Result<()> {
        let is_file = self.main.path().is_some();
        let piece = match answered {
            Answered::Finished(piece) => {
                self.finished += 1;
                self.command.edit(piece)?
            }
            Answered::Failed(failure) => {
                self.failed += u64::from(!failure.skipped);
                if !failure.skipped && (is_file || !self.is_json) {
                    self.job.aside(|| (self.warn)(&format!("error: {failure}")));
                }
                if self.is_json {
                    self.put(&(serde_json::to_string(&failure)? + "\n"))?;
                }
                self.command.fail(&failure)?
            }
            // A file holds only finished work.
            Answered::CutShort(piece) if is_file => {
                let heading = (!piece.text.is_empty()).then_some("cut short, and so not written:");
                let lines = heading.into_iter().chain(piece.text.lines());
                self.job.aside(|| lines.for_each(self.warn));
                return Ok(());
            }
            Answered::CutShort(piece) => Piece { page: String::new(), ..piece },
        };
        self.put(&piece.text)?;
        self.page_parts.extend((!piece.page.is_empty()).then_some(piece.page));
        piece.counts.into_iter().for_each(|name| *self.totals.entry(name).or_default() += 1);
        self.job.progress.advance(1);
        Ok(())
    }

    /// A stream gets each answer at once, since a program may be waiting for it.
    fn put(&mut self, text: &str) -> io::Result<()> {
        let out = &mut self.main;
        match out.path() {
            Some(_) => out.write_all(text.as_bytes()),
            None => self.job.aside(|| out.write_all(text.as_bytes()).and_then(|()| out.flush())),
        }
    }

    /// Ends the outputs, and gives the number of failures. A file with no result is not written.
    pub fn finish(mut self) -> Result<u64, BatchError> {
        self.put(&self.job.aside(|| self.command.tail(&self.totals))?)?;
        if let Some(file) = self.files().into_iter().next().filter(|_| self.is_empty()) {
            return Err(BatchError::NoResults(file));
        }
        // Each is tried even if the other fails.
        let page = self.page.map(|page| page.fill(|out| self.command.page(&self.page_parts, out)));
        self.main.finish()?;
        page.transpose()?;
        Ok(self.failed)
    }
}
