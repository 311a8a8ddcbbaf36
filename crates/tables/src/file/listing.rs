//! What a source holds, by the files' names alone.

use std::{
    collections::{HashMap, HashSet},
    ffi::OsStr,
};

use super::{Content, Source, TableError};
use crate::{foreign, index::Slice, value::Detail};

/// The table files in one or more [`Source`]s.
#[derive(Default)]
pub(crate) struct Listing {
    files: HashSet<(Slice, Content)>,
    /// The builds that its files of values and distances stand for.
    coverages: HashSet<Coverage>,
    /// Whether it also has another program's databases.
    pub(crate) is_foreign: bool,
}

/// The least build that makes some file.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Coverage {
    pub(crate) detail: Detail,
    pub(crate) men: u32,
    pub(crate) per_side: u32,
    pub(crate) pieces: u32,
}

impl Coverage {
    fn of(slice: Slice, detail: Detail) -> Self {
        Self { detail, men: slice.men(), per_side: slice.per_side(), pieces: slice.pieces() }
    }

    fn covers(self, other: Self) -> bool {
        self.detail >= other.detail
            && self.men >= other.men
            && self.per_side >= other.per_side
            && self.pieces >= other.pieces
    }

    /// The command for such a build.
    pub(crate) fn command(self) -> String {
        let Self { detail, men, per_side, pieces } = self;
        let flags = [
            (per_side + 1 < pieces, format!(" --per-side {per_side}")),
            (men < pieces, format!(" --men {men}")),
            (detail == Detail::Values, " --wdl-only".into()),
        ];
        let flags = flags.into_iter().filter_map(|(is_needed, flag)| is_needed.then_some(flag));
        format!("whilter tb build --pieces {pieces}{}", String::from_iter(flags))
    }
}

impl Listing {
    pub(super) fn add_name(&mut self, name: &OsStr) {
        let parse = || {
            let (slice, ending) = name.to_str()?.split_once('.')?;
            Some((Slice::named(slice)?, Content::ALL.into_iter().find(|it| it.ending() == ending)?))
        };
        match parse() {
            Some((slice, content)) => self.add(slice, content),
            None => self.is_foreign |= foreign::is_index(name),
        }
    }

    pub(super) fn add(&mut self, slice: Slice, content: Content) {
        let detail = Detail::ALL.get(content as usize);
        self.coverages.extend(detail.map(|&detail| Coverage::of(slice, detail)));
        self.files.insert((slice, content));
    }

    pub(super) fn files(&self) -> impl Iterator<Item = (Slice, Content)> {
        self.files.iter().copied()
    }

    pub(crate) fn has(&self, slice: Slice, content: Content) -> bool {
        self.files.contains(&(slice, content))
    }

    /// The most pieces of any file, or 0.
    pub(crate) fn max_pieces(&self) -> u32 {
        self.coverages.iter().map(|coverage| coverage.pieces).max().unwrap_or(0)
    }

    /// Whether a file should be there, to judge by those that are: a build makes all that its largest
    /// endings lead to.
    pub(crate) fn expects(&self, slice: Slice, detail: Detail) -> bool {
        self.has(slice, detail.into()) || self.widest_over(Coverage::of(slice, detail)).is_some()
    }

    fn widest_over(&self, coverage: Coverage) -> Option<Coverage> {
        // The endings with most men come last. Where the largest lack them and the next smaller do
        // not, the build was cut short, and was not told to leave them out.
        let top = self.max_pieces();
        let men_below =
            self.coverages.iter().filter(|it| it.pieces + 1 == top).map(|it| it.men).max();
        let is_limited = men_below.is_some_and(|men| men + 1 < top);
        let meant = |&it: &Coverage| {
            if it.pieces < top || is_limited { it } else { Coverage { men: top, ..it } }
        };
        self.coverages.iter().map(meant).filter(|it| it.covers(coverage)).max()
    }

    /// An error that names the first file of `pieces` that should be in `source` and is not.
    pub(crate) fn gap(&self, source: &Source, pieces: u32) -> Option<TableError> {
        let files = Slice::with_pieces(pieces).flat_map(|slice| Detail::ALL.map(|d| (slice, d)));
        let mut widest = HashMap::new();
        let mut absent =
            files.filter(|&(slice, d)| !self.has(slice, d.into())).filter_map(|(slice, d)| {
                let coverage = Coverage::of(slice, d);
                Some((
                    slice,
                    d,
                    (*widest.entry(coverage).or_insert_with(|| self.widest_over(coverage)))?,
                ))
            });
        let (slice, detail, widest) = absent.next()?;
        let others = match absent.count() {
            0 => String::new(),
            count => format!(", with {count} more of {pieces} pieces"),
        };
        let command = Coverage { pieces, ..widest }.command();
        let cause = format!("the file is missing{others}; `{command}` makes what is missing");
        Some(TableError::new(&source.path(slice, detail.into()), cause))
    }
}
