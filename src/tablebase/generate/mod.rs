//! Builds tables, and verifies them by solving them again.
//!
//! The work is a list of [jobs](job), each of which needs only earlier ones. The threads share one
//! job at a time, and processes share the list through the folder: a job is done once its files
//! are there, so a build needs no other record in order to resume.

mod block;
mod captures;
mod claims;
mod job;
mod matrix;
mod store;
mod table;
#[cfg(test)]
mod tests;
mod verify;

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use claims::Claims;
use job::Job;
use rayon::prelude::*;
use store::Store;
pub(crate) use verify::Verification;

use super::{
    Detail, TableError,
    file::{Source, encode},
    index::Slice,
};
use crate::{job::Shard, storage::write_atomically};

/// The jobs that a folder lacks.
pub(crate) struct Build {
    dir: PathBuf,
    source: Source,
    detail: Detail,
    /// Each with its place in the list of all jobs, on which every process agrees.
    pending: Vec<(usize, Job)>,
    store_memory: u64,
    /// The files that were found damaged, and will be made again.
    pub(crate) damaged: Vec<TableError>,
}

impl Build {
    /// Checks the files that are there, and plans the rest for the current thread pool.
    pub(crate) fn plan(dir: &Path, pieces: u32, detail: Detail) -> Self {
        let source = Source::Folder(dir.to_owned());
        let jobs = Job::up_to(pieces).into_par_iter().enumerate();
        let faults: Vec<_> =
            jobs.map(|(nth, job)| ((nth, job), faults(&source, job, detail))).collect();
        let (mut pending, mut damaged) = (Vec::new(), Vec::new());
        for (job, faults) in faults.into_iter().filter(|(_, faults)| !faults.is_empty()) {
            pending.push(job);
            damaged.extend(faults.into_iter().filter(|fault| fault.path().exists()));
        }
        let store_memory = Store::memory_for(pending.iter().map(|&(_, job)| job).collect());
        Self { dir: dir.to_owned(), source, detail, pending, store_memory, damaged }
    }

    /// The work that is left, in the units that [`Self::run`] reports.
    pub(crate) fn work(&self) -> u64 {
        self.pending.iter().map(|(_, job)| job.cells()).sum()
    }

    /// A little more than the bytes that it will write.
    pub(crate) fn disk(&self) -> u64 {
        let bytes = |job: Job| {
            // Measured on up to six pieces, and rounded up. The values vary most in even endings,
            // and the distances where one side is a piece up.
            let lead = job.0.mover.size() - job.0.waiter.size();
            let per_thousand_cells = match lead {
                0 => [60, 130],
                1 => [35, 300],
                2 => [6, 250],
                _ => [2, 200],
            };
            let file =
                |&detail: &Detail| job.cells() * per_thousand_cells[detail as usize] / 1000 + 8192;
            self.detail.and_less().iter().map(file).sum::<u64>()
        };
        self.pending.iter().map(|&(_, job)| bytes(job)).sum()
    }

    /// A little more than the most bytes of memory that it will hold.
    pub(crate) fn memory(&self) -> u64 {
        self.store_memory + (64 << 20)
    }

    /// Makes the files, and tells `done` the work in each job that it or another process finishes.
    pub(crate) fn run(mut self, shard: Shard, mut done: impl FnMut(u64)) -> Result<(), TableError> {
        fs::create_dir_all(&self.dir).map_err(|error| TableError::new(&self.dir, error))?;
        let claims = Claims::join(&self.dir)?;
        let mut store = Store::new(self.source.clone(), self.detail, self.store_memory);
        // A share's own jobs come first, but it takes any rather than wait for a build that
        // may never have started.
        self.pending.sort_by_key(|(nth, _)| !shard.owns(*nth as u64));
        let mut pending: Vec<_> = self.pending.iter().map(|&(_, job)| (job, job.needs())).collect();
        while !pending.is_empty() {
            let unfinished: HashSet<_> = pending.iter().flat_map(|(job, _)| job.slices()).collect();
            let ready = pending.iter().enumerate();
            let mut ready =
                ready.filter(|(_, (_, needs))| !needs.iter().any(|s| unfinished.contains(s)));
            let claimed =
                ready.find_map(|(nth, &(job, _))| Some((nth, claims.try_claim(job).transpose()?)));
            let Some((nth, claim)) = claimed else {
                thread::sleep(Duration::from_millis(50));
                continue;
            };
            let (_claim, (job, _)) = (claim?, pending.remove(nth));
            if !faults(&self.source, job, self.detail).is_empty() {
                self.make(job, &mut store)?;
            }
            done(job.cells());
        }
        Ok(())
    }

    fn make(&self, job: Job, store: &mut Store) -> Result<(), TableError> {
        let known = store.solve(job)?;
        for slice in job.slices() {
            let table = known.table(slice);
            let encoded = encode(&table.shape, table.cells(), self.detail)
                .map_err(|error| TableError::new(&self.source.path(slice, self.detail), error))?;
            // A sound file is left alone: Windows would not replace one that an engine has open.
            let lacks = |&&detail: &&Detail| fault(&self.source, slice, detail).is_some();
            for &detail in self.detail.and_less().iter().filter(lacks) {
                write_atomically(&self.source.path(slice, detail), |out| {
                    encoded.write(detail, out)
                })
                .map_err(TableError::from_storage)?;
            }
        }
        Ok(())
    }
}

/// What is wrong with a file, if it is missing or fails a checksum.
fn fault(source: &Source, slice: Slice, detail: Detail) -> Option<TableError> {
    source.open(slice, detail).and_then(|file| file.check()).err()
}

fn faults(source: &Source, job: Job, detail: Detail) -> Vec<TableError> {
    let of_slice = |slice| detail.and_less().iter().filter_map(move |&d| fault(source, slice, d));
    job.slices().flat_map(of_slice).collect()
}
