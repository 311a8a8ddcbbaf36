//! Slices: the units in which tables are built and stored.

use std::{fmt, ops::Range};

use super::{
    MAX_PIECES,
    sets::{choose, rank},
};
use whilter_game::rules::Bitboard;

/// The rows on which a man can stand.
pub(super) const ROWS: usize = 7;

/// The band of each row, by the number of pieces. More pieces need thinner slices to fit in memory.
const BANDS: [[u8; ROWS]; MAX_PIECES as usize + 1] = {
    let whole = [0; ROWS];
    let halves = [0, 0, 0, 0, 0, 1, 1];
    let rows = [0, 1, 2, 3, 4, 5, 6];
    [whole, whole, whole, whole, whole, halves, halves, rows, rows]
};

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

/// One side of a slice: its material, and the band of rows that holds its leading man.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Army {
    pub(crate) men: u8,
    pub(crate) kings: u8,
    pub(crate) band: u8,
}

impl Army {
    /// One more than the greatest [`Self::key`].
    const KEYS: usize = (MAX_PIECES * MAX_PIECES) as usize * ROWS;

    /// Every army of `size` pieces in an ending of `pieces`.
    pub(super) fn all(size: u32, pieces: u32) -> impl Iterator<Item = Self> {
        let size = size as u8;
        let banded =
            move |men| (0..ROWS as u8).map(move |band| Self { men, kings: size - men, band });
        (0..=size).flat_map(banded).filter(move |army| !army.men_numbers(pieces).is_empty())
    }

    pub(crate) fn size(self) -> u32 {
        u32::from(self.men + self.kings)
    }

    /// Orders armies so that no step lowers one's place.
    pub(crate) fn advance(self) -> (u32, u8, u8) {
        (self.size(), self.kings, self.band)
    }

    /// The rows on which its leading man can stand in an ending of `pieces`.
    pub(super) fn leading_rows(self, pieces: u32) -> Range<usize> {
        let bands = &BANDS[pieces as usize];
        bands.partition_point(|&b| b < self.band)..bands.partition_point(|&b| b <= self.band)
    }

    /// The numbers of the sets of squares that its men can hold in an ending of `pieces`.
    pub(super) fn men_numbers(self, pieces: u32) -> Range<usize> {
        let within = |rows| if rows == 0 { 0 } else { choose(4 * rows, self.men.into()) };
        let rows = self.leading_rows(pieces);
        within(rows.start)..within(rows.end)
    }

    #[inline(always)]
    fn key(self) -> usize {
        let material = usize::from(self.men) * MAX_PIECES as usize + usize::from(self.kings);
        material * ROWS + usize::from(self.band)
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
        let movers = (1..pieces).flat_map(move |size| Army::all(size, pieces));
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
        let digit = |byte: u8| byte.checked_sub(b'0').filter(|&digit| digit < 10);
        let army = |kings, men, band| {
            Some(Army { men: digit(men)?, kings: digit(kings)?, band: digit(band)? })
        };
        let &[n, b'-', k1, b'k', m1, b'm', b'-', k2, b'k', m2, b'm', b'-', b1, b2] =
            name.as_bytes()
        else {
            return None;
        };
        let slice = Self { mover: army(k1, m1, b1)?, waiter: army(k2, m2, b2)? };
        let pieces = digit(n).map(u32::from).filter(|&n| n == slice.pieces() && n <= MAX_PIECES)?;
        let exists = |army: Army| army.size() > 0 && !army.men_numbers(pieces).is_empty();
        (exists(slice.mover) && exists(slice.waiter)).then_some(slice)
    }

    #[inline(always)]
    pub(crate) fn holding(mover: Formation, waiter: Formation) -> Self {
        let bands = &BANDS[usize::from(mover.pieces() + waiter.pieces())];
        let army = |side: Formation| {
            let leading_row = (side.men.0 | 1).ilog2() as usize / 4;
            Army { men: side.men_count, kings: side.kings, band: bands[leading_row] }
        };
        Self { mover: army(mover), waiter: army(waiter) }
    }

    pub(crate) fn pieces(self) -> u32 {
        self.mover.size() + self.waiter.size()
    }

    /// The pieces of the larger side.
    pub(crate) fn per_side(self) -> u32 {
        self.mover.size().max(self.waiter.size())
    }

    /// Whether its mover is the larger or farther advanced army. No move leads from one such slice
    /// to another of as many pieces.
    #[inline(always)]
    pub(crate) fn leads(self) -> bool {
        self.mover.advance() > self.waiter.advance()
    }

    #[inline(always)]
    pub(crate) fn key(self) -> usize {
        self.mover.key() * Army::KEYS + self.waiter.key()
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mover, waiter } = self;
        write!(f, "{}-{}k{}m-", self.pieces(), mover.kings, mover.men)?;
        write!(f, "{}k{}m-{}{}", waiter.kings, waiter.men, mover.band, waiter.band)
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
