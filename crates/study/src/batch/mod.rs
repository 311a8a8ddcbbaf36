//! Runs a command over many positions or games: each task on a pool of engines, each result to the
//! outputs in the order of the input, and to a journal from which an interrupted run goes on.

mod results;
mod unfinished;

use std::{
    collections::BTreeMap,
    fmt::Debug,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

pub use results::{Answered, Results};
use unfinished::{Step, Unfinished};
use whilter_engine::Engine;
use whilter_game::input::Failure;
use whilter_sys::{
    job::{Cancelled, Job, Pool},
    storage::{Fault, FileError, Output, OutputError, Outputs, has_content, vacant_name},
};

/// What one task adds to the outputs. Journals hold it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Piece {
    /// Its part of the main output.
    pub text: String,
    /// What the command will make its part of the page from.
    pub page: String,
    /// The totals that it counts toward.
    pub counts: Vec<String>,
}

/// How many pieces counted toward each total.
pub type Totals = BTreeMap<String, u64>;

/// What a command does with each part of its input.
pub trait Command: Send + Sync + 'static {
    /// One part. Its `Debug` text tells a resumed run whether it was given the same one.
    type Task: Debug + Send + 'static;
    /// What the tasks are called, in the plural.
    const TASKS: &str;

    /// If the job is cancelled meanwhile, the piece is whatever is worth showing of the work so far.
    fn work(&self, engine: &mut Engine, task: Self::Task, job: &Job) -> io::Result<Piece>;

    /// Has the last word on each finished piece, in the order of the input, before it is written.
    fn edit(&self, piece: Piece) -> io::Result<Piece> {
        Ok(piece)
    }

    /// What else the outputs say of input that failed.
    fn fail(&self, _failure: &Failure) -> io::Result<Piece> {
        Ok(Piece::default())
    }

    /// How the main output begins.
    fn head(&self) -> String {
        String::new()
    }

    /// How it ends.
    fn tail(&self, _totals: &Totals) -> io::Result<String> {
        Ok(String::new())
    }

    /// Writes the page, from the parts that all pieces have for it.
    fn page(&self, _parts: &[String], _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

/// Why a batch did not reach its end.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum BatchError {
    #[error(
        "a run for {} was interrupted; add --resume to go on, or --overwrite to start again",
        .0.display()
    )]
    Interrupted(PathBuf),
    #[error("{0}; resume it with the same flags and files, or start again with --overwrite")]
    OtherPlan(FileError),
    #[error("{0}{1}; to start again, use --overwrite in place of --resume")]
    OtherOrigin(FileError, String),
    #[error("no input could be used, so {} was not written", .0.display())]
    NoResults(PathBuf),
    #[error(transparent)]
    Journal(#[from] FileError),
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl BatchError {
    fn is_saved_elsewhere(&self) -> bool {
        let Self::Io(error) = self else { return false };
        let cause = error.get_ref().and_then(|cause| cause.downcast_ref());
        matches!(cause, Some(FileError { fault: Fault::WrittenMeanwhile(_), .. }))
    }
}

/// A run of a command, before anything is checked.
pub struct Batch<'a> {
    /// The main output, which is `-` for stdout.
    pub output: &'a Path,
    /// Where the page goes, if one is wanted.
    pub page: Option<&'a Path>,
    /// Whether the main output is JSON lines, among which a failure has its place too.
    pub is_json: bool,
    /// Whether files with content may be replaced.
    pub overwrite: bool,
    /// Whether an interrupted run goes on.
    pub resume: bool,
    /// Each flag that changes the results, by its name.
    pub flags: serde_json::Value,
    /// Every file that is read.
    pub inputs: Vec<PathBuf>,
    /// Whether an engine takes all of its transposition table's memory before its first search.
    pub warms_up: bool,
    /// What calls it off, and hears how far it is.
    pub job: &'a Job,
    /// Tells the user what is no result.
    pub warn: fn(&str),
}

impl Batch<'_> {
    /// Does every task that no earlier run has finished. Gives the number of those that failed.
    pub fn run<C: Command>(
        &self,
        command: C,
        tasks: impl Iterator<Item = Result<C::Task, Failure>> + Send + 'static,
        mut engines: Pool<Engine>,
    ) -> Result<u64, BatchError> {
        let command = Arc::new(command);
        let mut outputs = Outputs::new(self.overwrite, &self.inputs);
        let results = self.results(&*command, |path| outputs.replace(path))?;
        let files = results.files();
        if files.is_empty() {
            let steps = tasks.zip(0..).map(Step::due);
            let answered = self.answer(&command, steps, engines, None, results)?;
            let failed = answered.finish()?;
            return Ok(self.job.cancel.check().map(|()| failed)?);
        }

        let tables = engines.workers()[0].tablebases().identity();
        let (journal, _lock) = Unfinished::open(self, &files, tables, &mut outputs)?;
        let journal = Arc::new(journal);
        if let Err(refusal) = journal.check_origin() {
            return Err(BatchError::OtherOrigin(refusal, self.salvage(&*command, &journal)?));
        }
        let old = Vec::from_iter(files.iter().filter(|it| has_content(it) && !journal.wrote(it)));
        old.iter().try_for_each(|path| outputs.check_vacant(path))?;
        let steps = journal.steps(tasks)?;
        let answered = self.answer(&command, steps, engines, Some(journal.clone()), results);
        let ending = self.job.cancel.check();
        let written = answered.and_then(|results| match ending {
            Ok(()) => results.finish(),
            // Only a finished run takes the place of an older file.
            Err(cancelled) if !old.is_empty() || results.is_empty() => Err(cancelled.into()),
            Err(cancelled) => {
                results.finish()?;
                files.iter().try_for_each(|file| journal.note_output(file))?;
                Err(cancelled.into())
            }
        });
        let is_saved = written.as_ref().err().is_none_or(BatchError::is_saved_elsewhere);
        if (ending.is_ok() && is_saved) || journal.is_empty() {
            journal.remove();
        } else {
            (self.warn)(
                "what was finished is kept; the same command with --resume goes on from there",
            );
        }
        written
    }

    fn results<'a, C: Command>(
        &'a self,
        command: &'a C,
        mut open: impl FnMut(&Path) -> Result<Output, OutputError>,
    ) -> Result<Results<'a, C>, BatchError> {
        let (main, page) = (open(self.output)?, self.page.map(open).transpose()?);
        Ok(Results::new(command, main, page, self.is_json, self.job, self.warn))
    }

    fn answer<'a, C: Command>(
        &self,
        command: &Arc<C>,
        steps: impl Iterator<Item = Step<C::Task>> + Send + 'static,
        engines: Pool<Engine>,
        journal: Option<Arc<Unfinished>>,
        mut results: Results<'a, C>,
    ) -> Result<Results<'a, C>, BatchError> {
        let (command, job, warms_up) = (command.clone(), self.job.clone(), self.warms_up);
        let work = move |engine: &mut Engine, step: Step<C::Task>| -> Result<_, BatchError> {
            let (index, task) = match step {
                Step::Done(at) => {
                    let journal = journal.as_ref().expect("only a journal has finished tasks");
                    return Ok(Answered::Finished(journal.piece(at)?));
                }
                Step::Failed(failure) => return Ok(Answered::Failed(*failure)),
                Step::Due(index, task) => (index, *task),
            };
            let kept = journal.as_ref().map(|journal| (journal, unfinished::checksum(&task)));
            if warms_up {
                engine.warm_up();
            }
            let piece = command.work(engine, task, &job)?;
            if job.cancel.is_cancelled() {
                return Ok(Answered::CutShort(piece));
            }
            kept.map(|(journal, checksum)| journal.add((index, checksum), &piece)).transpose()?;
            Ok(Answered::Finished(piece))
        };
        results.begin()?;
        for answered in engines.stream(steps, work)? {
            results.add(answered?)?;
        }
        Ok(results)
    }

    /// Writes what a run has finished that cannot go on, and says where. No other file is replaced.
    fn salvage<C: Command>(&self, command: &C, journal: &Unfinished) -> Result<String, BatchError> {
        if journal.is_empty() {
            return Ok(String::new());
        }
        let mut outputs = Outputs::new(false, &self.inputs);
        let mut results = self.results(command, |path| match journal.wrote(path) {
            true => outputs.replace(path),
            false => outputs.create(&vacant_name(path)),
        })?;
        results.begin()?;
        for at in journal.bookmarks() {
            results.add(Answered::Finished(journal.piece(at)?))?;
        }
        let names = Vec::from_iter(results.files().iter().map(|it| it.display().to_string()));
        results.finish()?;
        Ok(format!(" in {}", names.join(" and ")))
    }
}
