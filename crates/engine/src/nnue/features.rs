//! What the network sees of a position.

use whilter_game::rules::{Bitboard, Color, Position};

/// Our men, our kings, their men and their kings, each on 32 squares.
pub const INPUTS: usize = 128;
/// The number of game phases with later layers of their own.
pub const PHASES: usize = 4;

/// A set of inputs, one bit each, with squares as they are on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features(u128);

impl Features {
    /// The inputs that are on in a position.
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let ours = position.ours();
        let theirs = position.theirs();
        let kings = position.kings();
        let lane = |pieces: Bitboard, index: u32| u128::from(pieces.0) << (32 * index);
        Self(
            lane(ours & !kings, 0)
                | lane(ours & kings, 1)
                | lane(theirs & !kings, 2)
                | lane(theirs & kings, 3),
        )
    }

    #[inline(always)]
    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The inputs' numbers. White's view is turned round, so that both sides share weights.
    #[inline(always)]
    pub fn inputs(self, viewer: Color) -> impl Iterator<Item = usize> {
        let turn_round = if viewer == Color::White { 31 } else { 0 };
        let mut bits = self.0;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let input = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
                bits &= bits - 1;
                Some((input ^ turn_round) % INPUTS)
            },
        )
    }
}

/// 0 for up to 6 pieces, and one more for each further 6.
#[inline(always)]
pub fn phase(position: &Position) -> usize {
    (position.piece_count().saturating_sub(1) as usize / 6).min(PHASES - 1)
}

/// A fixed term beside the network's output. It keeps the lopsided positions that fill a search
/// tree, but few training games, in a sensible order.
#[inline(always)]
pub fn material(position: &Position) -> i32 {
    let worth = |pieces: Bitboard| 50 * pieces.count() + 10 * (pieces & position.kings()).count();
    worth(position.ours()) as i32 - worth(position.theirs()) as i32
}
