//! Checks tables: every checksum, and every value against what its successors imply.
//!
//! Each job is solved again and compared with its files, which also rules out wins that only
//! support each other in a circle. That alone would repeat any fault of the solver, so a sample of
//! each table is also put to the move generator that plays the games.

use std::path::Path;

use rayon::prelude::*;

use super::{
    job::Job,
    store::Store,
    table::{Known, Table},
};
use crate::{
    rules::Position,
    tablebase::{
        Detail, EMBEDDED_PIECES, TableError,
        file::{Census, Listing, PAGE_CELLS, Source, TableFile},
        index::Place,
        value::Cell,
    },
};

/// One cell in this many meets the move generator. A prime, so as to fall on every column.
const SAMPLE_STRIDE: usize = 509;

/// The files to be checked.
pub(crate) struct Verification {
    source: Source,
    listing: Listing,
    jobs: Vec<Job>,
}

impl Verification {
    /// Of the tables in `dir`, or of the embedded ones if there is no folder or it holds none.
    pub(crate) fn plan(dir: Option<&Path>) -> Result<Self, TableError> {
        let source = dir.map_or(Source::Embedded, |dir| Source::Folder(dir.to_owned()));
        let listing = source.list()?;
        if listing.max_pieces() == 0 && dir.is_some() {
            return Self::plan(None);
        }
        let mut jobs = Job::up_to(listing.max_pieces());
        // The rest are reported as missing; an unfinished build is not worth finishing in memory.
        jobs.retain(|job| job.slices().any(|s| Detail::ALL.iter().any(|&d| listing.has(s, d))));
        Ok(Self { source, listing, jobs })
    }

    pub(crate) fn is_of_embedded(&self) -> bool {
        self.source == Source::Embedded
    }

    pub(crate) fn pieces(&self) -> u32 {
        self.listing.max_pieces()
    }

    /// The work, in the units that [`Self::run`] reports.
    pub(crate) fn work(&self) -> u64 {
        self.jobs.iter().map(|job| job.cells()).sum()
    }

    /// Gives each error to `report` once, and returns the number of sound files.
    pub(crate) fn run(
        self,
        mut done: impl FnMut(u64),
        mut report: impl FnMut(&TableError),
    ) -> usize {
        let mut errors: Vec<_> =
            (2..=self.pieces()).filter_map(|n| self.listing.gap(&self.source, n)).collect();
        errors.iter().for_each(&mut report);
        let (memory, mut sound) = (Store::memory_for(self.jobs.clone()), 0);
        let detail = |job: &Job| self.listing.detail(job.0.pieces());
        for jobs in self.jobs.chunk_by(|a, b| detail(a) == detail(b)) {
            let mut store = Store::new(self.source.clone(), detail(&jobs[0]), memory);
            for &job in jobs {
                for outcome in self.check(job, store.solve(job)) {
                    match outcome {
                        Ok(()) => sound += 1,
                        Err(error) if errors.iter().any(|e| e.path() == error.path()) => {}
                        Err(error) => {
                            report(&error);
                            errors.push(error);
                        }
                    }
                }
                done(job.cells());
            }
        }
        sound
    }

    /// The outcome for each of a job's files that is there.
    fn check(&self, job: Job, solved: Result<Known, TableError>) -> Vec<Result<(), TableError>> {
        let mut outcomes = Vec::new();
        for slice in job.slices() {
            for detail in Detail::ALL.into_iter().filter(|&detail| self.listing.has(slice, detail))
            {
                outcomes.push(self.source.open(slice, detail).and_then(|file| {
                    file.check()?;
                    let known = solved.as_ref().map_err(TableError::clone)?;
                    let table = known.table(slice);
                    compare(&file, table, detail)?;
                    let stride = if slice.pieces() < EMBEDDED_PIECES { 1 } else { SAMPLE_STRIDE };
                    let stray = (detail == known.detail).then(|| find_stray(known, table, stride));
                    stray
                        .flatten()
                        .map_or(Ok(()), |position| Err(wrong_value(&file, Some(position))))
                }));
            }
        }
        outcomes
    }
}

fn compare(file: &TableFile, table: &Table, detail: Detail) -> Result<(), TableError> {
    table.cells().par_chunks(PAGE_CELLS).enumerate().try_for_each(|(page, solved)| {
        let mut stored = vec![Cell::BLANK; solved.len()];
        file.read_page(page, &mut stored)?;
        let differs = |(&stored, &solved): (&Cell, &Cell)| {
            (stored != Cell::BLANK) & (stored != detail.blur(solved))
        };
        // Counting vectorises, and searching does not.
        if stored.iter().zip(solved).map(|pair| u16::from(differs(pair))).sum::<u16>() == 0 {
            return Ok(());
        }
        let cell = stored.iter().zip(solved).position(differs);
        Err(wrong_value(file, cell.and_then(|cell| table.shape.position(page * PAGE_CELLS + cell))))
    })?;
    if file.census() != Census::take(table.cells()).within(detail) {
        return Err(file.error("its counts do not match its values"));
    }
    Ok(())
}

fn wrong_value(file: &TableFile, position: Option<Position>) -> TableError {
    let position = position.map_or("a position".into(), |position| position.to_string());
    file.error(format_args!("the value of {position} does not follow from its successors"))
}

/// A position, among every `stride`-th, whose value is not the best that its legal moves give.
pub(super) fn find_stray(known: &Known, table: &Table, stride: usize) -> Option<Position> {
    let cell = |position: Position| {
        if position.ours().is_empty() {
            return Cell::NO_MOVE;
        }
        let place = Place::of(&position);
        let table = known.table(place.slice());
        table.cells()[place.index(&table.shape)]
    };
    let indices = (0..table.cells().len()).into_par_iter().step_by(stride);
    indices.filter_map(|index| table.shape.position(index)).find_first(|&position| {
        let moves = position.legal_moves().into_iter().map(|mv| cell(position.play(mv)).before());
        cell(position) != known.detail.blur(moves.max().unwrap_or(Cell::NO_MOVE))
    })
}
