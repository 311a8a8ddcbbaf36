//! Checks tables: every checksum, and every value against what its successors imply.
//!
//! Each pair is solved again and compared with its files, which also rules out wins that only
//! support each other in a circle. That alone would repeat any fault of the solver, so a sample of
//! each table is also put to the move generator that plays the games.

use std::path::Path;

use rayon::prelude::*;

use super::{
    pair::Pair,
    store::{Solved, Store},
    table::{Known, Table},
};
use crate::{
    Detail, TableError,
    bits::{WORD, low_bits, ones},
    file::{Census, Listing, PAGE_CELLS, Source, TableFile},
    index::Slice,
    value::Cell,
};
use whilter_game::rules::Position;
use whilter_sys::job::{Cancelled, Job};

/// One cell in so many meets the move generator. Primes, so as to fall on every column.
fn sample_stride(slice: Slice) -> usize {
    match slice.pieces() {
        ..4 => 1,
        4..7 => 509,
        7.. => 8191,
    }
}

/// The files to be checked.
pub struct Verification {
    source: Source,
    listing: Listing,
    /// For each detail, the pairs that have a file.
    pairs: [Vec<Pair>; 2],
}

impl Verification {
    /// Of the tables in `dir`, or of the embedded ones if there is no folder or it holds none.
    pub fn plan(dir: Option<&Path>) -> Result<Self, TableError> {
        let source = dir.map_or(Source::Embedded, |dir| Source::Folder(dir.to_owned()));
        let listing = source.list()?;
        if listing.max_pieces() == 0 && dir.is_some() {
            return Self::plan(None);
        }
        // The rest are reported as missing; an unfinished build is not worth finishing in memory.
        let pairs = Detail::ALL.map(|detail| {
            let mut pairs = Pair::up_to(listing.max_pieces());
            pairs.retain(|pair| pair.slices().any(|slice| listing.has(slice, detail)));
            pairs
        });
        Ok(Self { source, listing, pairs })
    }

    /// Whether it checks the built-in tables, and not a folder.
    pub fn is_of_embedded(&self) -> bool {
        self.source == Source::Embedded
    }

    /// The most pieces that it checks.
    pub fn pieces(&self) -> u32 {
        self.listing.max_pieces()
    }

    /// Gives each error to `report` once, and returns the number of sound files.
    pub fn run(self, job: &Job, mut report: impl FnMut(&TableError)) -> Result<usize, Cancelled> {
        let work = |detail: Detail| self.pairs[detail as usize].iter().map(move |p| p.work(detail));
        job.progress.begin("verifying", Some(Detail::ALL.into_iter().flat_map(work).sum()));
        let mut errors: Vec<_> = (2..=self.pieces())
            .filter(|_| !self.is_of_embedded())
            .filter_map(|n| self.listing.gap(&self.source, n))
            .collect();
        errors.iter().for_each(&mut report);
        let mut sound = 0;
        for (detail, pairs) in Detail::ALL.into_iter().zip(&self.pairs) {
            let memory = Store::memory_for(pairs, detail);
            let mut store = Store::new(self.source.clone(), detail, pairs, memory);
            for &pair in pairs {
                job.cancel.check()?;
                let solved = store.solve(pair);
                for slice in pair.slices().filter(|&slice| self.listing.has(slice, detail)) {
                    match self.check(slice, detail, &solved) {
                        Ok(()) => sound += 1,
                        Err(error) if errors.iter().any(|e| e.path() == error.path()) => {}
                        Err(error) => {
                            report(&error);
                            errors.push(error);
                        }
                    }
                }
                job.progress.advance(pair.work(detail));
            }
        }
        job.progress.end();
        Ok(sound)
    }

    fn check(
        &self,
        slice: Slice,
        detail: Detail,
        solved: &Result<Solved, TableError>,
    ) -> Result<(), TableError> {
        let file = self.source.open(slice, detail)?;
        file.check()?;
        let solved = solved.as_ref().map_err(TableError::clone)?;
        let table = solved.known.table(slice);
        let census = match detail {
            Detail::Values => {
                compare_values(&file, table, solved)?;
                Census::of_values(&table.shape, table.planes())
            }
            Detail::Distances => {
                compare_distances(&file, table)?;
                Census::of_distances(table.cells())
            }
        };
        if file.census() != census {
            return Err(file.error("its counts do not match its values"));
        }
        let stray = find_stray(&solved.known, table, sample_stride(slice));
        stray.map_or(Ok(()), |position| Err(wrong_value(&file, Some(position))))
    }
}

fn compare_values(file: &TableFile, table: &Table, solved: &Solved) -> Result<(), TableError> {
    let shape = table.shape;
    let marks = solved.stored(shape.slice());
    (0..shape.cells()).into_par_iter().step_by(PAGE_CELLS).try_for_each(|first| {
        let cells = PAGE_CELLS.min(shape.cells() - first);
        let Some(decoded) = file.read_values(first..first + cells)? else { return Ok(()) };
        for at in (0..cells).step_by(WORD) {
            let [lost, unwon] =
                [0, 1].map(|n| decoded.planes()[n].word(at) ^ table.planes()[n].word(first + at));
            let held = marks.map_or(u64::MAX, |marks| marks.word(first + at));
            // A derived slice has no marks, yet a file of version 1 holds its cells.
            let differing = ones((lost | unwon) & held & low_bits(cells - at));
            let mut positions = differing.filter_map(|bit| shape.position(first + at + bit));
            if let Some(position) = positions.find(|position| !position.has_capture()) {
                return Err(wrong_value(file, Some(position)));
            }
        }
        Ok(())
    })
}

fn compare_distances(file: &TableFile, table: &Table) -> Result<(), TableError> {
    table.cells().par_chunks(PAGE_CELLS).enumerate().try_for_each(|(page, solved)| {
        let mut stored = vec![Cell::BLANK; solved.len()];
        file.read_distances(page, &mut stored)?;
        let differs = |(&stored, &solved)| (stored != Cell::BLANK) & (stored != solved);
        // Counting vectorises, and searching does not.
        if stored.iter().zip(solved).map(|pair| u16::from(differs(pair))).sum::<u16>() == 0 {
            return Ok(());
        }
        let cell = stored.iter().zip(solved).position(differs);
        Err(wrong_value(file, cell.and_then(|cell| table.shape.position(page * PAGE_CELLS + cell))))
    })
}

fn wrong_value(file: &TableFile, position: Option<Position>) -> TableError {
    let position = position.map_or("a position".into(), |position| position.to_string());
    file.error(format_args!("the value of {position} does not follow from its successors"))
}

/// A position, among every `stride`-th, whose value is not the best that its legal moves give.
pub(super) fn find_stray(known: &Known, table: &Table, stride: usize) -> Option<Position> {
    let indices = (0..table.shape.cells()).into_par_iter().step_by(stride);
    indices.filter_map(|index| table.shape.position(index)).find_first(|position| {
        let moves = position.legal_moves().into_iter();
        let best = moves.map(|mv| known.cell(&position.play(mv)).before()).max();
        let best = best.unwrap_or(Cell::NO_MOVE);
        known.cell(position)
            != if known.detail == Detail::Values { best.wdl().into() } else { best }
    })
}
