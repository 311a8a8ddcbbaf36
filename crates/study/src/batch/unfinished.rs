//! What a batch has finished, kept in a journal beside its output until all is done.

use std::{
    collections::BTreeMap,
    fmt::Debug,
    fs,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Batch, BatchError, Piece};
use whilter_game::input::Failure;
use whilter_sys::{
    journal::{Bookmark, Header, Journal, Origin, Records, fingerprint, first_difference},
    storage::{self, Fault, FileError, Lock, Outputs, has_content},
};

/// All that a resumed run must share with the first. It may be in another folder.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Plan {
    flags: Value,
    /// The name of each file that is read, and its fingerprint unless it is a stream.
    files: Vec<(String, Option<String>)>,
}

impl Header for Plan {
    const KIND: &str = "batch";
    const VERSION: u32 = 2;

    fn difference(&self, begun: &Self) -> Option<String> {
        let flag = first_difference(&self.flags, &begun.flags);
        let file = begun.files.iter().find(|file| !self.files.contains(file));
        let file = file.map(|(name, _)| name.as_str());
        flag.or(file.or((self.files != begun.files).then_some("input")).map(Into::into))
    }

    fn without_checksums(line: &str) -> Option<Self> {
        (serde_json::from_str::<Value>(line).ok()?["whilter"]["version"] == 1).then(Self::default)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kept {
    /// With its task's place in the input, and the task's [`checksum`].
    Piece((u64, u32), Piece),
    /// The fingerprint of an output that an interrupted run left, and so may replace.
    Wrote(String),
}

/// Differs if the task does. No fingerprint vouches for what comes from a pipe.
pub(super) fn checksum(task: &impl Debug) -> u32 {
    crc32fast::hash(format!("{task:?}").as_bytes())
}

/// What a run has to do for one part of its input. A resumed run holds many, so each is small.
pub(super) enum Step<T> {
    Done(Bookmark),
    Due(u64, Box<T>),
    Failed(Box<Failure>),
}

impl<T> Step<T> {
    pub(super) fn due((task, index): (Result<T, Failure>, u64)) -> Self {
        task.map_or_else(|it| Self::Failed(it.into()), |task| Self::Due(index, task.into()))
    }
}

pub(super) struct Unfinished {
    path: PathBuf,
    journal: Journal<Plan, Kept>,
    /// The checksum and the piece of each task that earlier runs finished.
    earlier: BTreeMap<u64, (u32, Bookmark)>,
    outputs: Vec<String>,
    has_grown: AtomicBool,
}

impl Unfinished {
    /// Goes on with the journal beside the first of the output `files`, or starts it. The lock is
    /// apart, since the workers that share the journal may outlive the run.
    pub(super) fn open(
        batch: &Batch,
        files: &[PathBuf],
        tables: String,
        outputs: &mut Outputs,
    ) -> Result<(Self, Lock), BatchError> {
        let path = storage::beside(&files[0], ".unfinished");
        let lock = outputs.grow(&path)?;
        let known = |input: &PathBuf| {
            let name = input.file_name().unwrap_or_default().display().to_string();
            (name, input.is_file().then(|| fingerprint(input).ok()).flatten())
        };
        let plan =
            Plan { flags: batch.flags.clone(), files: batch.inputs.iter().map(known).collect() };
        let origin = Origin::now(tables);
        let (mut earlier, mut written) = (BTreeMap::new(), Vec::new());
        let journal = if has_content(&path) && batch.resume {
            // Another program's plan cannot be compared with ours, and nothing is added to its run.
            let begun = Records::<Plan, Kept>::open(&path)?;
            let plan = if begun.origin.as_ref() == Some(&origin) { plan } else { begun.header };
            let (journal, mut records) =
                Journal::resume(&path, &plan, &origin).map_err(BatchError::OtherPlan)?;
            while let Some(record) = records.next() {
                match record {
                    Ok(Kept::Piece((index, checksum), _)) => {
                        earlier.insert(index, (checksum, records.bookmark()));
                    }
                    Ok(Kept::Wrote(output)) => written.push(output),
                    // Its task is simply done again.
                    Err(FileError { fault: Fault::DamagedRecord(_), .. }) => {}
                    Err(error) => return Err(error.into()),
                }
            }
            journal
        } else {
            outputs.check_vacant(&path).map_err(|_| BatchError::Interrupted(files[0].clone()))?;
            files.iter().try_for_each(|file| outputs.check_vacant(file))?;
            Journal::begin(&path, &plan, Some(&origin))?
        };
        Ok((Self { path, journal, earlier, outputs: written, has_grown: false.into() }, lock))
    }

    /// Reads as far as earlier runs got, before any work, and refuses input that differs from theirs.
    pub(super) fn steps<T: Debug, I: Iterator<Item = Result<T, Failure>>>(
        &self,
        tasks: I,
    ) -> Result<impl Iterator<Item = Step<T>> + use<T, I>, BatchError> {
        let mut steps = tasks.zip(0..).map(Step::due);
        let mut read = Vec::new();
        for (&index, &(known, piece)) in &self.earlier {
            read.extend(steps.by_ref().take(index as usize - read.len()));
            if !matches!(steps.next(), Some(Step::Due(_, task)) if checksum(&task) == known) {
                let fault = Fault::OtherPlan { kind: Plan::KIND, what: "input".into() };
                return Err(BatchError::OtherPlan(fault.in_file(&self.path)));
            }
            read.push(Step::Done(piece));
        }
        Ok(read.into_iter().chain(steps))
    }

    /// Where the pieces of earlier runs are, in the order of the input.
    pub(super) fn bookmarks(&self) -> impl Iterator<Item = Bookmark> {
        self.earlier.values().map(|&(_, at)| at)
    }

    pub(super) fn piece(&self, at: Bookmark) -> Result<Piece, FileError> {
        let Kept::Piece(_, piece) = at.read(&self.path)? else {
            unreachable!("only pieces have bookmarks")
        };
        Ok(piece)
    }

    pub(super) fn add(&self, task: (u64, u32), piece: &Piece) -> Result<(), FileError> {
        self.journal.add(&Kept::Piece(task, piece.clone()))?;
        self.has_grown.store(true, Relaxed);
        Ok(())
    }

    pub(super) fn check_origin(&self) -> Result<(), FileError> {
        self.journal.check_origin()
    }

    pub(super) fn note_output(&self, output: &Path) -> Result<(), BatchError> {
        Ok(self.journal.add(&Kept::Wrote(fingerprint(output)?))?)
    }

    /// Whether `output` is just as an interrupted run left it.
    pub(super) fn wrote(&self, output: &Path) -> bool {
        let is_known = || fingerprint(output).is_ok_and(|it| self.outputs.contains(&it));
        !self.outputs.is_empty() && output.is_file() && is_known()
    }

    /// Whether it holds no work, of this run or an earlier one.
    pub(super) fn is_empty(&self) -> bool {
        self.earlier.is_empty() && !self.has_grown.load(Relaxed)
    }

    pub(super) fn remove(&self) {
        // A journal that stays is only in the way of the next run, which says so.
        let _ = fs::remove_file(&self.path);
    }
}
