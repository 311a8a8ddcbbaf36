//! Checks tables: every checksum, and every value against what its successors imply.
//!
//! Each pair is solved again and compared with its files, which also rules out wins that only
//! support each other in a circle. That alone would repeat any fault of the solver, so a sample of
//! each table is also put to the move generator that plays the games. (Blocks without kings are
//! solved by that generator in the first place.)

use std::{env, ops::Range, path::Path};

use rayon::prelude::*;

use super::{
    known::{Failure, Known},
    needs::{Allowance, free_disk},
    pair::Pair,
    rounds::Depths,
    store::Store,
    table::Table,
};
use crate::{
    Detail, TableError,
    bits::{Bits, WORD, ones},
    file::{Census, Content, Listing, PAGE_CELLS, Source, TableFile, pages_of},
    index::{SPAN, Slice},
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
            pairs.retain(|pair| pair.slices().any(|slice| listing.has(slice, detail.into())));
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
            let scratch = match &self.source {
                Source::Folder(folder) => folder.clone(),
                Source::Embedded => env::temp_dir(),
            };
            let (work, spare) = (pairs.iter().map(|&it| (it, detail)), free_disk(&scratch));
            let total = Pair::total_bytes(pairs, detail);
            let room = Allowance::new(work, total, None, spare.unwrap_or(0)).room(&scratch);
            let mut store = Store::new(self.source.clone(), detail, self.pieces(), room);
            for (nth, &pair) in pairs.iter().enumerate() {
                job.cancel.check()?;
                let contents =
                    [detail.into(), Content::Depths].into_iter().take(2 - detail as usize);
                let mut files = Vec::from_iter(contents.flat_map(|it| pair.slices().zip([it; 2])));
                files.retain(|&(slice, content)| self.listing.has(slice, content));
                let solved =
                    store.solve(&pairs[nth..], files.iter().any(|it| it.1 == Content::Depths));
                for (slice, content) in files {
                    let depths = solved.as_ref().map(|it| &it[usize::from(slice != pair.0)]);
                    match self.check((slice, content), &mut store, &pairs[nth..], depths) {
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
        (slice, content): (Slice, Content),
        store: &mut Store,
        pairs: &[Pair],
        solved: Result<&Depths, &Failure>,
    ) -> Result<(), TableError> {
        let file = self.source.open(slice, content)?;
        file.check()?;
        let depths = solved.map_err(|error| TableError::clone(error))?;
        let table = store.table(slice);
        let census = match content {
            Content::Values => {
                let pages = pages_of(&table.shape).take(file.pages());
                pages.try_for_each(|cells| compare_values(&file, table, cells))?;
                Census::of_values(&table.shape, |cells| table.planes(cells))
            }
            Content::Distances => {
                pages_of(&table.shape)
                    .try_for_each(|cells| compare_distances(&file, table, cells))?;
                Census::of_distances(&table.shape, |cells| table.distances(cells))
            }
            Content::Depths => return compare_depths(&file, depths),
        };
        if file.census() != census {
            return Err(file.error("its counts do not match its values"));
        }
        let stray =
            find_stray(store, pairs, slice, sample_stride(slice)).map_err(|error| *error)?;
        stray.map_or(Ok(()), |position| Err(wrong_value(&file, Some(position))))
    }
}

fn compare_values(file: &TableFile, table: &Table, cells: Range<usize>) -> Result<(), TableError> {
    let solved = table.planes(cells.clone());
    let mut stored = [cells.len().next_multiple_of(SPAN); 2].map(Bits::new);
    file.add_values(cells.clone(), &mut stored, 0)?;
    for start in cells.clone().step_by(SPAN) {
        let quiet = table.shape.quiet(start..cells.end.min(start + SPAN));
        for (marks, at) in quiet.into_iter().zip((start - cells.start..).step_by(WORD)) {
            let [lost, unwon] =
                [0, 1].map(|n| stored[n].view().word(at) ^ solved[n].view().word(at));
            if let Some(bit) = ones((lost | unwon) & marks).next() {
                return Err(wrong_value(file, table.shape.position(cells.start + at + bit)));
            }
        }
    }
    Ok(())
}

fn compare_distances(
    file: &TableFile,
    table: &Table,
    cells: Range<usize>,
) -> Result<(), TableError> {
    let (first, solved) = (cells.start, table.distances(cells));
    let stored = file.read_distances(first / PAGE_CELLS)?;
    let differs = |(&stored, &solved)| (stored != Cell::BLANK) & (stored != solved);
    // Counting vectorises, and searching does not.
    if stored.iter().zip(&solved).map(|pair| u16::from(differs(pair))).sum::<u16>() == 0 {
        return Ok(());
    }
    let cell = stored.iter().zip(&solved).position(differs);
    Err(wrong_value(file, cell.and_then(|cell| table.shape.position(first + cell))))
}

fn compare_depths(file: &TableFile, depths: &Depths) -> Result<(), TableError> {
    (0..file.pages()).into_par_iter().try_for_each(|page| {
        let is_same = Some(file.read_depths(page)?) == depths.listed(page);
        is_same.then_some(()).ok_or_else(|| file.error("its depths do not follow from the values"))
    })
}

fn wrong_value(file: &TableFile, position: Option<Position>) -> TableError {
    let position = position.map_or("a position".into(), |position| position.to_string());
    file.error(format_args!("the value of {position} does not follow from its successors"))
}

/// A position, among every `stride`-th, whose value is not the best that its legal moves give.
/// The store has just solved the first of `pairs`.
pub(super) fn find_stray(
    store: &mut Store,
    pairs: &[Pair],
    slice: Slice,
    stride: usize,
) -> Result<Option<Position>, Failure> {
    /// The cells that are sampled before the store makes room again.
    const BATCH_CELLS: usize = 1 << 25;
    let shape = store.table(slice).shape;
    for first in (0..shape.cells()).step_by(BATCH_CELLS) {
        store.make_room(pairs, 0);
        let known = Known::new(store);
        let stray = |position: Position| {
            let best = known.best_move(&position)?;
            let due = if store.detail == Detail::Values { best.wdl().into() } else { best };
            Ok((known.cell(&position)? != due).then_some(position))
        };
        let cells = first.next_multiple_of(stride)..shape.cells().min(first + BATCH_CELLS);
        let positions = cells.into_par_iter().step_by(stride).filter_map(|it| shape.position(it));
        if let Some(found) = positions.find_map_first(|position| stray(position).transpose()) {
            return found.map(Some);
        }
    }
    Ok(None)
}
