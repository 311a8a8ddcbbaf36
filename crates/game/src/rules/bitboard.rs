//! Sets of squares in 32 bits.

use std::{fmt, ops};

use super::{Direction, Square};

/// A set of squares: bit `n - 1` stands for square `n`. Iterating gives them in ascending order.
///
/// ```
/// use whilter_game::rules::Bitboard;
///
/// let numbers: Vec<u8> = Bitboard(0b1001).into_iter().map(|square| square.number()).collect();
/// assert_eq!(numbers, [1, 4]);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bitboard(pub u32);

const EVEN_ROWS: u32 = 0x0F0F_0F0F;
const ODD_ROWS: u32 = !EVEN_ROWS;
const LEFT_EDGE: u32 = 0x1010_1010;
const RIGHT_EDGE: u32 = 0x0808_0808;

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const FULL: Self = Self(u32::MAX);

    /// Whether it holds no square.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it holds any square.
    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// The number of squares.
    #[inline(always)]
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether it holds `square`.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 & square.bit().0 != 0
    }

    /// The lowest square.
    #[inline(always)]
    pub const fn first(self) -> Option<Square> {
        if self.any() { Some(Square::from_index(self.0.trailing_zeros())) } else { None }
    }

    /// The set turned by 180 degrees: square `n` becomes `33 - n`.
    #[inline(always)]
    pub const fn rotated(self) -> Self {
        Self(self.0.reverse_bits())
    }

    /// Every square moved one step; those that leave the board vanish.
    #[inline(always)]
    pub const fn step(self, direction: Direction) -> Self {
        // Rows are staggered, so even and odd rows shift by different amounts.
        let even = self.0 & EVEN_ROWS;
        let odd = self.0 & ODD_ROWS;
        Self(match direction {
            Direction::DownLeft => even << 4 | (odd & !LEFT_EDGE) << 3,
            Direction::DownRight => (even & !RIGHT_EDGE) << 5 | odd << 4,
            Direction::UpLeft => even >> 4 | (odd & !LEFT_EDGE) >> 5,
            Direction::UpRight => (even & !RIGHT_EDGE) >> 3 | odd >> 4,
        })
    }

    /// These squares, and all that are a king's step from one.
    #[inline(always)]
    pub fn spread(self) -> Self {
        Direction::ALL.into_iter().fold(self, |all, way| all | self.step(way))
    }
}

macro_rules! set_operator {
    ($trait:ident, $method:ident, $assign_trait:ident, $assign_method:ident) => {
        impl ops::$trait for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl ops::$assign_trait for Bitboard {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                self.0.$assign_method(other.0);
            }
        }
    };
}

set_operator!(BitAnd, bitand, BitAndAssign, bitand_assign);
set_operator!(BitOr, bitor, BitOrAssign, bitor_assign);
set_operator!(BitXor, bitxor, BitXorAssign, bitxor_assign);

impl ops::Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// The squares of a [`Bitboard`], in ascending order.
#[derive(Clone, Debug)]
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | square.bit())
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}
