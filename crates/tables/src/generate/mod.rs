//! Builds tables, and verifies them by solving them again.
//!
//! The work is a list of [pairs](pair), each of which needs only earlier ones. The threads share
//! one pair at a time, and processes share the list through the folder: a pair is done once its
//! files are there, so a build needs no other record in order to resume. A pair that is solved
//! for its distances gets its values from them.

mod census;
mod claims;
mod distances;
mod needs;
mod pair;
mod store;
mod table;
#[cfg(test)]
mod tests;
mod values;
mod verify;

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use claims::Claims;
use indicatif::DecimalBytes;
use pair::Pair;
use rayon::prelude::*;
use store::Store;
pub use verify::Verification;

use super::{Detail, TableError, file::Source, index::Slice};
use whilter_sys::{
    job::{Cancelled, Job},
    storage::write_unless_sound,
};

/// The tables that a build should end with.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    /// The most pieces on the board.
    pub pieces: u32,
    /// The most pieces on one side.
    pub per_side: u32,
    /// Values alone, or distances too.
    pub detail: Detail,
}

/// Why a build has not finished.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum BuildError {
    #[error("not enough {what}: the build needs {needed}, and {free} is free")]
    NoRoom { what: &'static str, needed: DecimalBytes, free: DecimalBytes },
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("interrupted; the same build goes on from here")]
    Cancelled,
}

impl From<Cancelled> for BuildError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

/// The pairs that a folder lacks in one detail.
struct Pass {
    detail: Detail,
    /// Each with its place in the list of all pairs, on which every process agrees.
    pending: Vec<(usize, Pair)>,
    memory: u64,
}

/// What a folder lacks.
pub struct Build {
    dir: PathBuf,
    source: Source,
    passes: Vec<Pass>,
    /// The files that were found damaged, and will be made again.
    pub damaged: Vec<TableError>,
}

impl Build {
    /// Checks the files that are there, and plans the rest for the current thread pool.
    pub fn plan(dir: &Path, scope: Scope) -> Self {
        let source = Source::Folder(dir.to_owned());
        let mut pairs = Pair::up_to(scope.pieces);
        pairs.retain(|pair| pair.0.per_side() <= scope.per_side);
        let mut damaged = Vec::new();
        let mut planned = HashSet::new();
        let mut plan_pass = |&detail: &Detail| {
            let faults: Vec<_> = pairs.par_iter().map(|&p| faults(&source, p, detail)).collect();
            let mut pending: Vec<_> = pairs.iter().copied().enumerate().collect();
            pending.retain(|&(nth, _)| !faults[nth].is_empty() && planned.insert(nth));
            damaged.extend(faults.into_iter().flatten().filter(|fault| fault.path().exists()));
            let lacking: Vec<_> = pending.iter().map(|&(_, pair)| pair).collect();
            Pass { detail, pending, memory: Store::memory_for(&lacking, detail) }
        };
        let passes = scope.detail.and_less().iter().rev().map(&mut plan_pass).collect();
        Self { dir: dir.to_owned(), source, passes, damaged }
    }

    fn pending(&self) -> impl Iterator<Item = (Pair, Detail)> {
        self.passes
            .iter()
            .flat_map(|pass| pass.pending.iter().map(|&(_, pair)| (pair, pass.detail)))
    }

    /// Whether every file is there already.
    pub fn is_done(&self) -> bool {
        self.pending().next().is_none()
    }

    fn work(&self) -> u64 {
        self.pending().map(|(pair, detail)| pair.work(detail)).sum()
    }

    /// Makes the files, unless there is no room for them. A cancelled job ends after its pair.
    pub fn run(self, job: &Job) -> Result<(), BuildError> {
        self.ensure_room()?;
        job.progress.begin("building", Some(self.work()));
        let result = self.make_all(job);
        job.progress.end();
        result
    }

    fn make_all(self, job: &Job) -> Result<(), BuildError> {
        fs::create_dir_all(&self.dir).map_err(|error| TableError::new(&self.dir, error))?;
        let claims = Claims::join(&self.dir)?;
        for Pass { detail, mut pending, memory } in self.passes {
            // A share's own pairs come first, but it takes any rather than wait for a build that
            // may never have started.
            pending.sort_by_key(|(nth, _)| !job.shard.owns(*nth as u64));
            let pairs: Vec<_> = pending.into_iter().map(|(_, pair)| pair).collect();
            let mut store = Store::new(self.source.clone(), detail, &pairs, memory);
            let mut unfinished: HashSet<_> = pairs.iter().flat_map(|pair| pair.slices()).collect();
            let mut pending: Vec<_> = pairs.into_iter().map(|pair| (pair, pair.needs())).collect();
            while !pending.is_empty() {
                job.cancel.check()?;
                let claimed = pending.iter().enumerate().find_map(|(nth, (pair, needs))| {
                    let is_ready = !needs.iter().any(|slice| unfinished.contains(slice));
                    Some((nth, is_ready.then(|| claims.try_claim(*pair, detail).transpose())??))
                });
                let Some((nth, claim)) = claimed else {
                    thread::sleep(Duration::from_millis(50));
                    continue;
                };
                let _claim = claim?;
                let (pair, _) = pending.remove(nth);
                make(&self.source, pair, detail, &mut store)?;
                pair.slices().for_each(|slice| _ = unfinished.remove(&slice));
                job.progress.advance(pair.work(detail));
            }
        }
        Ok(())
    }
}

/// Writes those of a pair's files that no other process has written meanwhile.
fn make(source: &Source, pair: Pair, detail: Detail, store: &mut Store) -> Result<(), TableError> {
    let lacks = |&(slice, detail): &(Slice, Detail)| fault(source, slice, detail).is_some();
    let lacking: Vec<_> = pair.files(detail).filter(lacks).collect();
    if lacking.is_empty() {
        store.skip(pair);
        return Ok(());
    }
    let solved = store.solve(pair)?;
    for (slice, detail) in lacking {
        let path = source.path(slice, detail);
        let encoded =
            solved.encode(slice, detail).map_err(|error| TableError::new(&path, error))?;
        let is_sound = || fault(source, slice, detail).is_none();
        write_unless_sound(&path, is_sound, |out| encoded.write(out))
            .map_err(|error| TableError::new(&path, error.fault))?;
    }
    Ok(())
}

/// What is wrong with a file, if it is missing or fails a checksum.
fn fault(source: &Source, slice: Slice, detail: Detail) -> Option<TableError> {
    source.open(slice, detail).and_then(|file| file.check()).err()
}

fn faults(source: &Source, pair: Pair, detail: Detail) -> Vec<TableError> {
    pair.slices().filter_map(|slice| fault(source, slice, detail)).collect()
}
