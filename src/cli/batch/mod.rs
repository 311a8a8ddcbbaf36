//! Runs `analyse` and `annotate`: each task on a pool of engines, each result to the outputs in the
//! order of the input, and to a journal from which an interrupted run goes on.

mod flags;
mod journal;

use std::{
    collections::BTreeMap,
    fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

use anyhow::{Context, bail};
use serde::{Deserialize, Serialize};

pub(super) use flags::BatchArgs;
use journal::Journal;

use super::{
    common::{cut_short, usage, warn},
    engine_args::start_pool,
    files::Tally,
    filter::FilterArgs,
    job,
    output::{Output, Outputs},
};
use crate::report;
use whilter_engine::{Engine, Options};
use whilter_game::input::{Failure, Input};
use whilter_sys::{
    job::{Cancelled, Job, Shard},
    storage::{self, FileError},
};

/// What one task adds to the outputs.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Piece {
    pub(super) text: String,
    pub(super) page: String,
    /// The totals that it counts toward.
    pub(super) counts: Vec<String>,
}

/// How many pieces counted toward each total.
pub(super) type Totals = BTreeMap<String, u64>;

/// What a command does with each part of its input.
pub(super) trait Command: Send + Sync + 'static {
    type Task: Send + 'static;
    /// What the tasks are called, in the plural.
    const TASKS: &str;

    /// Its name, and those of its own flags that change its results.
    fn recipe(&self) -> Vec<String>;
    /// Text that differs if the task does.
    fn describe(task: &Self::Task) -> String;
    /// If the job is cancelled meanwhile, the piece is whatever is worth showing of the work so far.
    fn work(&self, engine: &mut Engine, task: Self::Task, job: &Job) -> io::Result<Piece>;
    /// Reports input that failed.
    fn fail(&self, failure: &Failure) -> io::Result<Piece>;
    fn head(&self) -> String {
        String::new()
    }
    fn tail(&self, _totals: &Totals) -> io::Result<String> {
        Ok(String::new())
    }
}

/// A run of a command, before anything is checked.
pub(super) struct Batch<'a> {
    pub(super) args: &'a BatchArgs,
    pub(super) options: Options,
    pub(super) input: &'a Input,
    pub(super) filter: &'a FilterArgs,
    pub(super) page: Option<&'a Path>,
}

/// The outputs, once they have passed their checks.
struct Sinks {
    main: Output,
    page: Option<Output>,
    journal: Option<Arc<Journal>>,
    /// The file that the journal lies beside.
    anchor: Option<PathBuf>,
    /// Whether a file is in the way that only a finished run may replace.
    spares_old: bool,
}

enum Outcome {
    Finished(Piece),
    CutShort(Piece),
    Failed(Failure),
}

impl Batch<'_> {
    pub(super) fn run<C: Command>(
        self,
        command: C,
        tasks: impl Iterator<Item = Result<C::Task, Failure>> + Send + 'static,
    ) -> anyhow::Result<ExitCode> {
        let job = job::start(Shard::default())?;
        let most = self.input.typed_count().unwrap_or(usize::MAX);
        let pool = start_pool(&self.options, self.args.jobs, most, &job)?;
        let paths = self.filter.paths(self.input);
        let recipe = [command.recipe(), self.filter.recipe(self.input), self.args.recipe()];
        let sinks = self.open(&paths, &recipe.concat().join(" "))?;
        let command = Arc::new(command);
        let worker = Worker {
            command: command.clone(),
            journal: sinks.journal.clone(),
            warms_up: self.args.warms_up(),
            job: job.clone(),
        };
        // A bar would overwrite what is being typed.
        if !(io::stdin().is_terminal() && paths.iter().any(|path| path == Path::new("-"))) {
            job.progress.begin(C::TASKS, None);
        }
        let outcomes =
            pool.stream(tasks.zip(0..), move |engine, task| worker.work(engine, task))?;
        let written = sinks.write(&*command, outcomes, &job);
        job.progress.end();
        written
    }

    fn open(&self, inputs: &[PathBuf], recipe: &str) -> anyhow::Result<Sinks> {
        let BatchArgs { output, resume, engine, .. } = self.args;
        let mut outputs = Outputs::new(output.overwrite, inputs.iter().chain(&engine.files()));
        let main = outputs.replace(output.path())?;
        let page = self.page.map(|page| outputs.replace(page)).transpose()?;
        let files = [Some(&main), page.as_ref()].map(|it| it?.path().map(Path::to_owned));
        let files: Vec<_> = files.into_iter().flatten().collect();
        let Some(anchor) = files.first() else {
            if *resume {
                return Err(usage("--resume needs the -o or --html of the run to go on with"));
            }
            return Ok(Sinks { main, page, journal: None, anchor: None, spares_old: false });
        };

        let path = storage::beside(anchor, journal::ENDING);
        let lock = outputs.grow(&path)?;
        let name = anchor.display();
        match (path.exists(), resume, output.overwrite) {
            (true, false, false) => bail!(
                "a run for {name} was interrupted; add --resume to go on, or --overwrite to start again"
            ),
            (true, false, true) => fs::remove_file(&path).context(path.display().to_string())?,
            (false, true, false) if anchor.exists() => {
                bail!("{name} has no interrupted run to resume; add --overwrite to start again")
            }
            _ => {}
        }
        let journal = Journal::open(&path, lock, recipe)?;
        let old: Vec<_> = files.iter().filter(|it| it.exists() && !journal.wrote(it)).collect();
        let checked = old.iter().try_for_each(|path| outputs.check_vacant(path));
        if checked.is_err() && !journal.has_pieces() {
            journal.remove();
        }
        checked?;
        let journal = Some(Arc::new(journal));
        Ok(Sinks { main, page, journal, anchor: Some(anchor.clone()), spares_old: !old.is_empty() })
    }
}

struct Worker<C> {
    command: Arc<C>,
    journal: Option<Arc<Journal>>,
    warms_up: bool,
    job: Job,
}

impl<C: Command> Worker<C> {
    fn work(
        &self,
        engine: &mut Engine,
        (task, index): (Result<C::Task, Failure>, u64),
    ) -> anyhow::Result<Outcome> {
        let task = match task {
            Ok(task) => task,
            Err(failure) => return Ok(Outcome::Failed(failure)),
        };
        let key = || (index, crc32fast::hash(C::describe(&task).as_bytes()));
        let kept = self.journal.as_ref().map(|journal| (journal, key()));
        if let Some(piece) = kept.map(|(journal, key)| journal.get(key)).transpose()?.flatten() {
            return Ok(Outcome::Finished(piece));
        }
        if self.warms_up {
            engine.warm_up();
        }
        let piece = self.command.work(engine, task, &self.job)?;
        if self.job.cancel.is_cancelled() {
            return Ok(Outcome::CutShort(piece));
        }
        kept.map(|(journal, key)| journal.add(key, &piece)).transpose()?;
        Ok(Outcome::Finished(piece))
    }
}

impl Sinks {
    fn write(
        self,
        command: &impl Command,
        outcomes: impl Iterator<Item = anyhow::Result<Outcome>>,
        job: &Job,
    ) -> anyhow::Result<ExitCode> {
        let Self { main, page, journal, anchor, spares_old } = self;
        let files = [Some(&main), page.as_ref()].map(|it| it?.path().map(Path::to_owned));
        let is_file = main.path().is_some();
        let fill = |out: &mut dyn Write, page: &mut dyn Write| {
            let (tally, is_whole) = write_pieces(command, outcomes, [out, page], is_file, job)?;
            if !is_whole && (spares_old || tally.done == 0) {
                return Err(Cancelled.into());
            }
            tally.require_results(anchor.as_deref())?;
            anyhow::Ok((tally, is_whole))
        };
        let written = match page {
            None => main.fill(|out| fill(out, &mut io::sink())),
            Some(page) => page
                .fill(|page| {
                    report::write_start(page)?;
                    let written = main.fill(|out| fill(out, page))?;
                    report::write_end(page)?;
                    Ok(written)
                })
                .map_err(|error| cut_short(error, "the page")),
        };
        if let Some(journal) = journal {
            let is_whole = written.as_ref().ok().map(|&(_, is_whole)| is_whole);
            close(&journal, is_whole, files.iter().flatten())?;
        }
        match written? {
            (tally, true) => Ok(tally.status()),
            (_, false) => Err(Cancelled.into()),
        }
    }
}

/// Keeps the journal if it is still needed. `is_whole` is `None` if the files were not written.
fn close<'a>(
    journal: &Journal,
    is_whole: Option<bool>,
    mut files: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), FileError> {
    if is_whole == Some(true) || !journal.has_pieces() {
        journal.remove();
        return Ok(());
    }
    warn("what was finished is kept; the same command with --resume goes on from there");
    if is_whole.is_some() { files.try_for_each(|file| journal.note_output(file)) } else { Ok(()) }
}

/// Also tells whether the job ran to its end.
fn write_pieces(
    command: &impl Command,
    outcomes: impl Iterator<Item = anyhow::Result<Outcome>>,
    [out, page]: [&mut dyn Write; 2],
    is_file: bool,
    job: &Job,
) -> anyhow::Result<(Tally, bool)> {
    let mut tally = Tally::default();
    let mut totals = Totals::new();
    let mut put = |text: &str| match is_file {
        true => out.write_all(text.as_bytes()),
        false => job.aside(|| out.write_all(text.as_bytes()).and_then(|()| out.flush())),
    };
    put(&command.head())?;
    for outcome in outcomes {
        let piece = match outcome? {
            Outcome::Finished(piece) => {
                tally.done += 1;
                piece
            }
            Outcome::Failed(failure) => {
                tally.failed += 1;
                job.aside(|| command.fail(&failure))?
            }
            // A file holds only finished work.
            Outcome::CutShort(piece) if is_file => {
                job.aside(|| io::stderr().write_all(piece.text.as_bytes()).unwrap_or_default());
                continue;
            }
            Outcome::CutShort(piece) => piece,
        };
        put(&piece.text)?;
        page.write_all(piece.page.as_bytes())?;
        piece.counts.into_iter().for_each(|name| *totals.entry(name).or_default() += 1);
        job.progress.advance(1);
    }
    let is_whole = !job.cancel.is_cancelled();
    put(&job.aside(|| command.tail(&totals))?)?;
    Ok((tally, is_whole))
}
