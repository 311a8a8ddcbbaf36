//! Builds tables, and verifies them by solving them again.
//!
//! The work is a list of [pairs](pair), each of which needs only earlier ones. The threads share
//! one pair at a time, and processes share the list through the folder: a pair is done once its
//! files are there, so a build needs no other record in order to resume. A pair that is solved
//! for its distances gets its values from them.

mod census;
mod claims;
mod distances;
mod eviction;
mod folder;
mod known;
mod needs;
mod pair;
mod room;
mod rounds;
mod spill;
mod store;
mod table;
#[cfg(test)]
mod tests;
mod values;
mod verify;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use claims::Claims;
use indicatif::DecimalBytes;
pub use needs::Needs;
use needs::{Allowance, disk_for, free_disk};
use pair::{Pair, Sizes};
use rayon::prelude::*;
pub(crate) use room::Mapping;
use store::Store;
pub use verify::Verification;

use super::{
    Detail, MAX_PIECES, MOST_PIECES_OF_ANY_SPLIT, TableError,
    file::{Content, Source},
};
use whilter_sys::job::{Cancelled, Job};

/// The tables that a build should end with.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    /// The most pieces on the board.
    pub pieces: u32,
    /// The most pieces on one side.
    pub per_side: u32,
    /// The most men on the board.
    pub men: u32,
    /// Values alone, or distances too. A build of more than eight pieces has no distances.
    pub detail: Detail,
    /// The most bytes of memory to hold, if that is not left to the build.
    pub memory: Option<u64>,
}

impl Scope {
    /// Every ending of up to so many pieces.
    pub fn up_to(pieces: u32, detail: Detail) -> Self {
        Self { pieces, per_side: MAX_PIECES, men: MAX_PIECES, detail, memory: None }
    }
}

/// How a build has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completion {
    /// Every file is there.
    Complete,
    /// Its time was up, and the same build goes on from there.
    OutOfTime,
}

/// Why a build has not finished.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum BuildError {
    #[error("not enough {what}: the build needs {needed}, and {free} is free")]
    NoRoom { what: &'static str, needed: DecimalBytes, free: DecimalBytes },
    #[error("the build needs at least {0} of memory")]
    TooLittleMemory(DecimalBytes),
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
}

impl Pass {
    fn pairs(&self) -> impl Iterator<Item = (Pair, Detail)> {
        self.pending.iter().map(|&(_, pair)| (pair, self.detail))
    }
}

/// What a folder lacks.
pub struct Build {
    dir: PathBuf,
    source: Source,
    pieces: u32,
    sizes: Sizes,
    passes: Vec<Pass>,
    allowance: Allowance,
    /// The files that were found damaged, and will be made again.
    pub damaged: Vec<TableError>,
}

impl Build {
    /// Checks the files that are there, and plans the rest for the current thread pool.
    pub fn plan(dir: &Path, scope: Scope) -> Self {
        Self::plan_with(dir, scope, Sizes::USUAL)
    }

    fn plan_with(dir: &Path, scope: Scope, sizes: Sizes) -> Self {
        let source = Source::Folder(dir.to_owned());
        let mut pairs = Pair::up_to(scope.pieces);
        pairs.retain(|pair| pair.0.per_side() <= scope.per_side && pair.0.men() <= scope.men);
        let with_distances =
            scope.detail == Detail::Distances && scope.pieces <= MOST_PIECES_OF_ANY_SPLIT;
        let details = &Detail::ALL[..=usize::from(with_distances)];
        let faults_of = |&pair: &Pair| {
            let files = BTreeSet::from_iter(details.iter().flat_map(|&it| pair.files(it, sizes)));
            let fault = |(slice, content)| Some((content, folder::fault(&source, slice, content)?));
            Vec::from_iter(files.into_iter().filter_map(fault))
        };
        let faults: Vec<_> = pairs.par_iter().map(faults_of).collect();
        let lacks = |nth: usize, content| faults[nth].iter().any(|(of, _)| *of == content);
        let plan_pass = |&detail: &Detail| {
            let mut pending: Vec<_> = pairs.iter().copied().enumerate().collect();
            pending.retain(|&(nth, _)| match (detail, lacks(nth, Content::Distances)) {
                (Detail::Distances, is_solved) => is_solved,
                (_, is_solved) => {
                    lacks(nth, Content::Depths) || lacks(nth, Content::Values) && !is_solved
                }
            });
            Pass { detail, pending }
        };
        let passes: Vec<_> = details.iter().rev().map(plan_pass).collect();
        let pending = || passes.iter().flat_map(Pass::pairs);
        let spare = free_disk(dir).unwrap_or(0).saturating_sub(disk_for(pending(), sizes));
        let due = passes.iter().filter(|pass| !pass.pending.is_empty());
        let total = due.map(|pass| Pair::total_bytes(&pairs, pass.detail)).sum();
        let allowance = Allowance::new(pending(), total, scope.memory, spare);
        let faults = faults.into_iter().flatten().map(|(_, fault)| fault);
        let damaged = faults.filter(|fault| fault.path().exists()).collect();
        Self {
            dir: dir.to_owned(),
            source,
            pieces: scope.pieces,
            sizes,
            passes,
            allowance,
            damaged,
        }
    }

    fn pending(&self) -> impl Iterator<Item = (Pair, Detail)> {
        self.passes.iter().flat_map(Pass::pairs)
    }

    /// Whether every file is there already.
    pub fn is_done(&self) -> bool {
        self.pending().next().is_none()
    }

    fn work(&self) -> u64 {
        self.pending().map(|(pair, detail)| pair.work(detail)).sum()
    }

    /// Makes the files, unless there is no room for them. It begins no pair after the `deadline`, or
    /// once the job is cancelled.
    pub fn run(&self, job: &Job, deadline: Option<Instant>) -> Result<Completion, BuildError> {
        self.ensure_room()?;
        fs::create_dir_all(&self.dir).map_err(|error| TableError::new(&self.dir, error))?;
        let claims = Claims::join(&self.dir)?;
        job.progress.begin("building", Some(self.work()));
        let mut outcomes =
            self.passes.iter().map(|pass| self.make_all(pass, &claims, job, deadline));
        let outcome = outcomes.find(|outcome| !matches!(outcome, Ok(Completion::Complete)));
        job.progress.end();
        outcome.unwrap_or(Ok(Completion::Complete))
    }

    fn make_all(
        &self,
        Pass { detail, pending }: &Pass,
        claims: &Claims,
        job: &Job,
        deadline: Option<Instant>,
    ) -> Result<Completion, BuildError> {
        // A share's own pairs come first, but it takes any rather than wait for a build that may
        // never have started.
        let mut pending = pending.clone();
        pending.sort_by_key(|(nth, _)| !job.shard.owns(*nth as u64));
        let mut pending = Vec::from_iter(pending.into_iter().map(|(_, pair)| pair));
        let room = self.allowance.shared(job.shard).room(&self.dir);
        let mut store = Store::new(self.source.clone(), *detail, self.pieces, room);
        while !pending.is_empty() {
            job.cancel.check()?;
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(Completion::OutOfTime);
            }
            let claimed = pending.iter().enumerate().find_map(|(nth, &pair)| {
                let is_ready = !pending.iter().any(|&other| pair.may_need(other));
                Some((nth, is_ready.then(|| claims.try_claim(pair, *detail).transpose())??))
            });
            let Some((nth, claim)) = claimed else {
                thread::sleep(Duration::from_millis(50));
                continue;
            };
            let _claim = claim?;
            pending[..=nth].rotate_right(1);
            self.make(&pending, &mut store)?;
            let pair = pending.remove(0);
            job.progress.advance(pair.work(*detail));
        }
        Ok(Completion::Complete)
    }

    /// Writes those files of the first of `pairs` that no other process has written meanwhile.
    fn make(&self, pairs: &[Pair], store: &mut Store) -> Result<(), TableError> {
        let mut lacking = Vec::from_iter(pairs[0].files(store.detail, self.sizes));
        lacking.retain(|&(slice, content)| folder::fault(&self.source, slice, content).is_some());
        if lacking.is_empty() {
            return Ok(());
        }
        let lists_depths = lacking.iter().any(|&(_, content)| content == Content::Depths);
        let mut depths = store.solve(pairs, lists_depths).map_err(|error| *error)?;
        lacking.into_iter().try_for_each(|file| {
            let depths = &mut depths[usize::from(file.0 != pairs[0].0)];
            folder::write(&self.source, file, self.sizes, store, depths)
        })
    }
}
