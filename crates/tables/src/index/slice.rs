//! Slices: the units in which tables are built and stored.

use std::{fmt, ops::Range};

use super::{
    MOST_PIECES_OF_ANY_SPLIT, can_hold,
    sets::{SIZES, choose, rank},
};
use whilter_game::rules::Bitboard;

/// The rows on which a man can stand.
pub(super) const ROWS: usize = 7;

/// The band of each row, by the number of pieces. More pieces need thinner slices to fit in memory.
const BANDS: [[u8; ROWS]; MOST_PIECES_OF_ANY_SPLIT as usize + 1] = {
    let whole = [0; ROWS];
    let halves = [0, 0, 0, 0, 0, 1, 1];
    let rows = [0, 1, 2, 3, 4, 5, 6];
    [whole, whole, whole, whole, whole, halves, halves, rows, rows]
};

/// With still more pieces a row is too thick, and a band is this many sets of men, by the number of
/// kings. So an army has at most 49,152 placings, and a slice about two billion cells.
const THIN_BAND_SETS: [u32; 6] = [49_152, 1_536, 99, 9, 1, 1];
/// No army has more of those bands.
const THIN_BANDS: usize = 42;

#[inline(always)]
fn has_thin_bands(pieces: u32) -> bool {
    pieces > MOST_PIECES_OF_ANY_SPLIT
}

/// One side of a block: where its men stand, seen from its own chair, and how many kings it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Formation {
    pub(crate) men: Bitboard,
    pub(crate) kings: u8,
    men_count: u8,
    pub(super) men_number: u32,
}

impl Formation {
    #[inline(always)]
    pub(crate) fn new(men: Bitboard, kings: u8) -> Self {
        let rank = rank(men);
        Self { men, kings, men_count: rank.size, men_number: rank.number as u32 }
    }

    #[inline(always)]
    pub(crate) fn pieces(self) -> u8 {
        self.men_count + self.kings
    }
}

/// One side of a slice: its material, and its band, which says how far its men have come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Army {
    pub(crate) men: u8,
    pub(crate) kings: u8,
    pub(crate) band: u8,
}

impl Army {
    /// One more than the greatest [`Self::key`].
    const KEYS: usize = Self::THICK_KEYS + 2 * THIN_BAND_SETS.len() * THIN_BANDS;
    const THICK_KEYS: usize = SIZES * SIZES * ROWS;

    /// Every army of `size` pieces in an ending of `pieces`.
    pub(super) fn all(size: u32, pieces: u32) -> impl Iterator<Item = Self> {
        let size = size as u8;
        let bands = if has_thin_bands(pieces) { THIN_BANDS } else { ROWS } as u8;
        let banded = move |men| (0..bands).map(move |band| Self { men, kings: size - men, band });
        (0..=size).flat_map(banded).filter(move |army| !army.men_numbers(pieces).is_empty())
    }

    #[inline(always)]
    pub(crate) fn size(self) -> u32 {
        u32::from(self.men + self.kings)
    }

    /// Orders armies so that no step lowers one's place.
    #[cfg(feature = "generate")]
    pub(crate) fn advance(self) -> (u32, u8, u8) {
        (self.size(), self.kings, self.band)
    }

    /// The numbers of the sets of squares that its men can hold in an ending of `pieces`.
    pub(super) fn men_numbers(self, pieces: u32) -> Range<usize> {
        if has_thin_bands(pieces) {
            let sets = THIN_BAND_SETS[usize::from(self.kings)] as usize;
            let first = usize::from(self.band) * sets;
            return first..self.sets_within(ROWS).min(first + sets);
        }
        let rows_before = |band| BANDS[pieces as usize].partition_point(|&it| it < band);
        self.sets_within(rows_before(self.band))..self.sets_within(rows_before(self.band + 1))
    }

    /// How many sets of its men keep to the first `rows`.
    pub(super) fn sets_within(self, rows: usize) -> usize {
        if rows == 0 { 0 } else { choose(4 * rows, self.men.into()) }
    }

    #[inline(always)]
    fn key(self, pieces: u32) -> usize {
        let [men, kings, band] = [self.men, self.kings, self.band].map(usize::from);
        if has_thin_bands(pieces) {
            // It has four pieces or five.
            Self::THICK_KEYS
                + ((men + kings) % 2 * THIN_BAND_SETS.len() + kings) * THIN_BANDS
                + band
        } else {
            (men * SIZES + kings) * ROWS + band
        }
    }
}

/// The positions in which one army moves and another waits. It prints as its file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Slice {
    pub(crate) mover: Army,
    pub(crate) waiter: Army,
}

impl Slice {
    /// Every slice of exactly `pieces` pieces.
    pub(crate) fn with_pieces(pieces: u32) -> impl Iterator<Item = Self> {
        let sizes = (1..pieces).filter(move |&size| can_hold(size, pieces - size));
        let movers = sizes.flat_map(move |size| Army::all(size, pieces));
        movers.flat_map(move |mover| {
            Army::all(pieces - mover.size(), pieces).map(move |waiter| Self { mover, waiter })
        })
    }

    /// Every slice of at most `pieces` pieces, the smaller endings first.
    pub(crate) fn up_to(pieces: u32) -> impl Iterator<Item = Self> {
        (2..=pieces).flat_map(Self::with_pieces)
    }

    /// The slice that prints as `name`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let (_, name_of_armies) = name.split_once('-')?;
        let (&[k1, b'k', m1, b'm', b'-', k2, b'k', m2, b'm', b'-'], bands) =
            name_of_armies.as_bytes().split_first_chunk()?
        else {
            return None;
        };
        // With two digits at most, a band cannot overflow.
        let number =
            |digits: &[u8]| str::from_utf8(digits).ok()?.parse().ok().filter(|&it| it < 100);
        let army = |kings, men, band| {
            Some(Army { men: number(&[men])?, kings: number(&[kings])?, band: number(band)? })
        };
        let (first, second) = bands.split_at(bands.len() / 2);
        let slice = Self { mover: army(k1, m1, first)?, waiter: army(k2, m2, second)? };
        let exists = |army: Army| !army.men_numbers(slice.pieces()).is_empty();
        let is_held = can_hold(slice.mover.size(), slice.waiter.size());
        (is_held && exists(slice.mover) && exists(slice.waiter) && slice.to_string() == name)
            .then_some(slice)
    }

    #[inline(always)]
    pub(crate) fn holding(mover: Formation, waiter: Formation) -> Self {
        let army = |side: Formation| {
            let band = match BANDS.get(usize::from(mover.pieces() + waiter.pieces())) {
                Some(bands) => bands[(side.men.0 | 1).ilog2() as usize / 4],
                None => (side.men_number / THIN_BAND_SETS[usize::from(side.kings)]) as u8,
            };
            Army { men: side.men_count, kings: side.kings, band }
        };
        Self { mover: army(mover), waiter: army(waiter) }
    }

    #[inline(always)]
    pub(crate) fn pieces(self) -> u32 {
        self.mover.size() + self.waiter.size()
    }

    /// The pieces of the larger side.
    pub(crate) fn per_side(self) -> u32 {
        self.mover.size().max(self.waiter.size())
    }

    pub(crate) fn men(self) -> u32 {
        u32::from(self.mover.men + self.waiter.men)
    }

    /// The same boards with the other side to move.
    pub(crate) fn passed(self) -> Self {
        Self { mover: self.waiter, waiter: self.mover }
    }

    #[inline(always)]
    pub(crate) fn key(self) -> usize {
        self.mover.key(self.pieces()) * Army::KEYS + self.waiter.key(self.pieces())
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mover, waiter } = self;
        write!(f, "{}-{}k{}m-", self.pieces(), mover.kings, mover.men)?;
        let digits = 1 + usize::from(has_thin_bands(self.pieces()));
        write!(f, "{}k{}m-", waiter.kings, waiter.men)?;
        write!(f, "{:0digits$}{:0digits$}", mover.band, waiter.band)
    }
}

/// A map from slices, fast enough for a look-up at every node.
pub(crate) struct SliceMap<T> {
    /// One more than each slice's place in `values`. Untouched pages of it cost no memory.
    places: Vec<u16>,
    values: Vec<T>,
}

impl<T> SliceMap<T> {
    #[inline(always)]
    pub(crate) fn get(&self, slice: Slice) -> Option<&T> {
        self.values.get(usize::from(self.places[slice.key()]).wrapping_sub(1))
    }

    pub(crate) fn get_mut(&mut self, slice: Slice) -> Option<&mut T> {
        self.values.get_mut(usize::from(self.places[slice.key()]).wrapping_sub(1))
    }

    #[cfg(feature = "generate")]
    pub(crate) fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    pub(crate) fn insert(&mut self, slice: Slice, value: T) {
        self.values.push(value);
        self.places[slice.key()] = self.values.len() as u16;
    }
}

impl<T> Default for SliceMap<T> {
    fn default() -> Self {
        Self { places: vec![0; Army::KEYS * Army::KEYS], values: Vec::new() }
    }
}
