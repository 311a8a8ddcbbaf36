//! A book file that `book build`, `book merge` or `analyse --keep` adds to.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use crate::cli::{
    common::{usage, warn},
    engine_args::{start_engine, start_pool},
    output::Outputs,
};
use whilter_engine::{
    Engine, Options,
    book::{Book, Extent},
};
use whilter_study::bookgen::{self, Builder, Completion, Draft, Goal};
use whilter_sys::{
    job::Job,
    storage::{FileError, Lock, Target},
};

/// With the builder's longest time slice, this keeps what a kill can cost under a minute.
const SAVE_INTERVAL: Duration = Duration::from_secs(20);

pub(in crate::cli) struct BookFile {
    target: Target,
    /// Whether the leaves that another engine scored are searched again.
    pub(super) refresh: bool,
    _lock: Lock,
}

impl BookFile {
    pub(in crate::cli) fn open(path: &Path, outputs: &mut Outputs) -> anyhow::Result<Self> {
        Ok(Self { _lock: outputs.grow(path)?, target: Target::new(path), refresh: false })
    }

    /// What it holds, unless it is new.
    pub(in crate::cli) fn load(&self) -> Result<Option<Draft>, FileError> {
        let path = self.target.path();
        path.exists().then(|| Ok(Draft::from(&Book::load(path)?))).transpose()
    }

    pub(super) fn save(&mut self, book: &Book) -> Result<(), FileError> {
        self.target.write(|out| out.write_all(&book.to_bytes()))
    }

    /// Engines with these options, if they are fit to add their scores to `draft`.
    pub(in crate::cli) fn builder(
        &self,
        mut draft: Draft,
        options: Options,
        jobs: Option<usize>,
        job: &Job,
    ) -> anyhow::Result<Builder> {
        if options.skill != Options::default().skill {
            return Err(usage(
                "a book keeps its scores for later runs, so Skill cannot be lowered",
            ));
        }
        let options = Options { multi_pv: 1, ..options };
        let signature = bookgen::signature(start_engine(&options)?)?;
        if self.refresh {
            draft.outdate_leaves(signature);
        }
        if !draft.admit_scores_of(signature) {
            let path = Some(self.target.path()).filter(|path| path.exists());
            warn_of_mixture(path.unwrap_or(Path::new("the built-in book")));
        }
        // The builder stops them when its time is up, which is no interruption of the job.
        let part = Job { cancel: job.cancel.child(), ..job.clone() };
        let mut engines = start_pool(&options, jobs, usize::MAX, &part)?;
        engines.each(Engine::warm_up);
        Ok(Builder::new(draft, engines))
    }

    /// Builds to `goal`, and saves now and then and at the end. `show` gets the book as it grows.
    pub(in crate::cli) fn grow(
        &mut self,
        builder: &mut Builder,
        goal: &Goal,
        job: &Job,
        show: impl Fn(&Book),
    ) -> Result<(Book, Completion), FileError> {
        job.progress.begin("positions", None);
        let mut saved: Option<Instant> = None;
        let completion = builder.build(goal, |book| {
            show(book);
            job.progress.set_done(book.entries().len() as u64);
            // The first time at once, so that a file that cannot be written costs no searching.
            if saved.is_none_or(|saved| saved.elapsed() >= SAVE_INTERVAL) {
                self.save(book)?;
                saved = Some(Instant::now());
            }
            Ok(())
        })?;
        job.progress.end();
        let book = builder.draft.to_book();
        self.save(&book)?;
        Ok((book, completion))
    }
}

pub(super) fn summary(path: &Path, book: &Book) -> String {
    let behind = match book.extent {
        Extent::Whole => "",
        Extent::Deepening => ", with those of the built-in book behind it",
    };
    format!("{} has {} positions{behind}", path.display(), book.entries().len())
}

pub(super) fn warn_of_mixture(path: &Path) {
    warn(format_args!(
        "warning: another network scored {}; 'book build --refresh' makes the scores alike",
        path.display()
    ));
}
