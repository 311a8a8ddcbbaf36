//! The kinds of table file.

use crate::value::Detail;
use whilter_sys::storage::Format;

/// The version of a file of values whose pages are [runs](super::runs).
#[cfg(feature = "generate")]
pub(crate) const WITH_RUNS: u32 = 1;
/// That of one which holds only its census.
pub(crate) const WITHOUT_PAGES: u32 = 2;
/// That of one whose pages are [phrases](super::phrases).
pub(crate) const WITH_PHRASES: u32 = 3;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Content {
    Values,
    Distances,
    /// The long [depths](super::depths) to conversion. No folder has to have them.
    Depths,
}

impl From<Detail> for Content {
    fn from(detail: Detail) -> Self {
        Self::ALL[detail as usize]
    }
}

impl Content {
    pub(crate) const ALL: [Self; 3] = [Self::Values, Self::Distances, Self::Depths];

    /// The ending of its files' names.
    pub(crate) fn ending(self) -> &'static str {
        ["wdl", "dtw", "dtc"][self as usize]
    }

    pub(super) fn format(self) -> Format {
        let (name, magic, version) = match self {
            Self::Values => ("win/draw/loss table", *b"WHILTWDL", WITH_PHRASES),
            Self::Distances => ("distance table", *b"WHILTDTW", 1),
            Self::Depths => ("table of depths to conversion", *b"WHILTDTC", 1),
        };
        Format { name, magic, version }
    }
}
