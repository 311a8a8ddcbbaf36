//! What a source holds, by the files' names alone.

use std::{collections::HashSet, ffi::OsStr};

use super::{Source, TableError};
use crate::{MAX_PIECES, foreign, index::Slice, value::Detail};

/// The table files in one or more [`Source`]s.
#[derive(Default)]
pub(crate) struct Listing {
    files: HashSet<(Slice, Detail)>,
    /// For each detail and number of pieces, the most pieces on one side of any file.
    per_side: [[u32; MAX_PIECES as usize + 1]; 2],
    /// Whether it also has another program's databases.
    pub(crate) is_foreign: bool,
}

impl Listing {
    pub(super) fn add_name(&mut self, name: &OsStr) {
        let parse = || {
            let (slice, ending) = name.to_str()?.split_once('.')?;
            Some((Slice::named(slice)?, Detail::ALL.into_iter().find(|d| d.ending() == ending)?))
        };
        match parse() {
            Some((slice, detail)) => self.add(slice, detail),
            None => self.is_foreign |= foreign::is_index(name),
        }
    }

    pub(super) fn add(&mut self, slice: Slice, detail: Detail) {
        let per_side = &mut self.per_side[detail as usize][slice.pieces() as usize];
        *per_side = slice.per_side().max(*per_side);
        self.files.insert((slice, detail));
    }

    pub(super) fn files(&self) -> impl Iterator<Item = (Slice, Detail)> {
        self.files.iter().copied()
    }

    pub(crate) fn has(&self, slice: Slice, detail: Detail) -> bool {
        self.files.contains(&(slice, detail))
    }

    /// The most pieces of any file, or 0.
    pub(crate) fn max_pieces(&self) -> u32 {
        (2..=MAX_PIECES).rfind(|&n| self.per_side.iter().any(|of| of[n as usize] > 0)).unwrap_or(0)
    }

    /// The most pieces a side that endings of `pieces` should have in `detail`, to judge by the
    /// files that are there: a build makes all that its largest endings lead to.
    fn expected_per_side(&self, pieces: u32, detail: Detail) -> u32 {
        let fuller = &self.per_side[detail as usize..];
        fuller.iter().flat_map(|of| &of[pieces as usize..]).copied().max().unwrap_or(0)
    }

    /// Whether a file should be there.
    pub(crate) fn expects(&self, slice: Slice, detail: Detail) -> bool {
        slice.per_side() <= self.expected_per_side(slice.pieces(), detail)
    }

    /// An error that names the first file of `pieces` that should be in `source` and is not.
    pub(crate) fn gap(&self, source: &Source, pieces: u32) -> Option<TableError> {
        let files = Slice::with_pieces(pieces).flat_map(|slice| Detail::ALL.map(|d| (slice, d)));
        let mut absent = files.filter(|&(slice, d)| self.expects(slice, d) && !self.has(slice, d));
        let (slice, detail) = absent.next()?;
        let others = match absent.count() {
            0 => String::new(),
            count => format!(", with {count} more of {pieces} pieces"),
        };
        let per_side = self.expected_per_side(pieces, detail);
        let has_distances = self.expected_per_side(pieces, Detail::Distances) > 0;
        let command = build_command(pieces, per_side, has_distances);
        let cause = format!("the file is missing{others}; `{command}` makes what is missing");
        Some(TableError::new(&source.path(slice, detail), cause))
    }
}

/// The command that builds tables.
pub(crate) fn build_command(pieces: u32, per_side: u32, distances: bool) -> String {
    let sides =
        if per_side + 1 < pieces { format!(" --per-side {per_side}") } else { String::new() };
    format!(
        "whilter tb build --pieces {pieces}{sides}{}",
        if distances { "" } else { " --wdl-only" }
    )
}
