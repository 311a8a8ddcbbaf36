//! Moves and lists of them.

use std::{iter, ops::Deref};

use arrayvec::ArrayVec;

use super::{Bitboard, Direction, Square};

/// A step or a whole capture. Two routes that take the same pieces are different moves.
///
/// Moves come from [`Position::legal_moves`](super::Position::legal_moves) or from
/// [`parse_move`](crate::notation::parse_move), and print as `11-15` or `2x11x18`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, align(8))]
pub struct Move {
    captured: Bitboard,
    from: Square,
    to: Square,
    /// The direction of each jump, two bits apiece from the lowest. The ninth jump, the most
    /// that the board allows, does not fit and need not: it lands on `to`.
    jumps: u16,
}

impl Move {
    /// A move that captures nothing. With `from == to` it is a capture yet to begin.
    #[inline(always)]
    pub const fn step(from: Square, to: Square) -> Self {
        Self { captured: Bitboard::EMPTY, from, to, jumps: 0 }
    }

    /// This capture with one more jump.
    #[inline(always)]
    pub(super) fn then_jump(self, over: Bitboard, to: Square, direction: Direction) -> Self {
        debug_assert!((self.captured & over).is_empty(), "a piece is jumped only once");
        Self {
            captured: self.captured | over,
            from: self.from,
            to,
            jumps: self.jumps | ((direction as u32) << (2 * self.captured.count())) as u16,
        }
    }

    /// Where the piece starts.
    #[inline(always)]
    pub const fn from(self) -> Square {
        self.from
    }

    /// Where the piece ends, which after a circular capture is where it started.
    #[inline(always)]
    pub const fn to(self) -> Square {
        self.to
    }

    /// The pieces that it takes.
    #[inline(always)]
    pub const fn captured(self) -> Bitboard {
        self.captured
    }

    /// Whether it takes any piece.
    #[inline(always)]
    pub const fn is_capture(self) -> bool {
        self.captured.any()
    }

    /// Whether both lead to the same position, as two routes of one capture do.
    pub fn is_same(self, other: Self) -> bool {
        (self.from, self.to, self.captured) == (other.from, other.to, other.captured)
    }

    /// The starting square and then every landing square.
    pub fn route(self) -> impl Iterator<Item = Square> + Clone {
        let stops = self.captured.count().saturating_sub(1);
        let between = (0..stops).scan(self.from, move |square, jump| {
            *square = square.jump(Direction::ALL[usize::from(self.jumps >> (2 * jump) & 3)]);
            Some(*square)
        });
        iter::once(self.from).chain(between).chain([self.to])
    }
}

/// More than any position has: twelve kings make at most 48 steps, and a test bounds captures.
pub const MAX_MOVES: usize = 128;

/// The moves of one position, held on the stack. It dereferences to a slice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MoveList(ArrayVec<Move, MAX_MOVES>);

impl MoveList {
    /// An empty list.
    #[inline(always)]
    pub const fn new() -> Self {
        Self(ArrayVec::new_const())
    }

    /// Adds a move at the end.
    #[inline(always)]
    pub fn push(&mut self, mv: Move) {
        self.0.push(mv);
    }
}

impl Deref for MoveList {
    type Target = [Move];

    #[inline(always)]
    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl IntoIterator for MoveList {
    type Item = Move;
    type IntoIter = arrayvec::IntoIter<Move, MAX_MOVES>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a MoveList {
    type Item = &'a Move;
    type IntoIter = std::slice::Iter<'a, Move>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
