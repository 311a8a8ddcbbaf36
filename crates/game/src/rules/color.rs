//! The two sides.

use std::{fmt, ops::Not};

use super::Bitboard;

/// A side. `!color` is its opponent.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Deserialize, serde::Serialize,
)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
// As wide as a bitboard, so that a position has no padding and its copies stay in registers.
#[repr(u32)]
pub enum Color {
    /// Starts on squares 1-12 and moves first.
    Black,
    /// Starts on squares 21-32.
    White,
}

impl Color {
    /// Both sides, in the order of their first moves.
    pub const ALL: [Self; 2] = [Self::Black, Self::White];

    /// The row on which this side's men are crowned.
    #[inline(always)]
    pub const fn king_row(self) -> Bitboard {
        match self {
            Self::Black => Bitboard(0xF000_0000),
            Self::White => Bitboard(0x0000_000F),
        }
    }

    /// 0 for Black and 1 for White.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Black => "Black",
            Self::White => "White",
        })
    }
}
