//! What the tables know about a position, and the byte that holds it.

use bytemuck::{Pod, Zeroable};
pub use whilter_game::score::Wdl;
use whilter_game::score::{Assessment, Score};

/// A position's result and its length, both ignoring the 40-move rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Probe {
    /// The result for the side to move.
    pub value: Wdl,
    /// The plies until the loser has no move; `None` for a draw, or if the distance is not known.
    pub plies: Option<u32>,
}

impl From<Probe> for Assessment {
    fn from(Probe { value, plies }: Probe) -> Self {
        match (value, plies) {
            (Wdl::Win, Some(plies)) => Self::of_score(Score::win_in(plies as usize)),
            (Wdl::Loss, Some(plies)) => Self::of_score(Score::loss_in(plies as usize)),
            _ => value.into(),
        }
    }
}

impl From<Cell> for Probe {
    fn from(cell: Cell) -> Self {
        Self { value: cell.wdl(), plies: cell.plies() }
    }
}

/// A value and its distance in one byte, ordered so that the side to move prefers the greater.
///
/// | byte | meaning |
/// |---|---|
/// | 0 | not filled in |
/// | 1 to 126 | a loss in 0, 2, ... 250 plies |
/// | 127, 128, 129 | a loss of unknown length, a draw, a win of unknown length |
/// | 130 to 254 | a win in 249, 247, ... 1 plies |
/// | 255 | not a position: two pieces share a square |
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Cell(pub(super) u8);

impl Cell {
    pub(super) const BLANK: Self = Self(0);
    pub(super) const NO_MOVE: Self = Self(1);
    pub(super) const LOSS: Self = Self(127);
    pub(super) const DRAW: Self = Self(128);
    pub(super) const WIN: Self = Self(129);
    pub(super) const WIN_IN_ONE: Self = Self(254);
    /// No move leads here, which needs no test: a mover who picks the least cell for the
    /// opponent takes this one last, and [`Self::before`] then says that it has no move.
    #[cfg(any(test, feature = "generate"))]
    pub(super) const ILLEGAL: Self = Self(255);

    /// The value of the move that leads here, for the side that makes it.
    #[inline(always)]
    pub(super) const fn before(self) -> Self {
        Self(self.0.wrapping_neg() - (self.0 < Self::LOSS.0) as u8)
    }

    #[inline(always)]
    pub(super) const fn wdl(self) -> Wdl {
        match self.0 {
            ..128 => Wdl::Loss,
            128 => Wdl::Draw,
            129.. => Wdl::Win,
        }
    }

    /// Whether it is a win or a loss of unknown length.
    pub(super) fn is_unmeasured(self) -> bool {
        self == Self::WIN || self == Self::LOSS
    }

    pub(super) fn plies(self) -> Option<u32> {
        match u32::from(self.0) {
            loss @ 1..=126 => Some(2 * (loss - 1)),
            win @ 130..=254 => Some(2 * (255 - win) - 1),
            _ => None,
        }
    }
}

impl From<Wdl> for Cell {
    #[inline(always)]
    fn from(value: Wdl) -> Self {
        Self(Self::LOSS.0 + value as u8)
    }
}

/// How much a table tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Detail {
    /// Win, draw or loss.
    Values,
    /// The plies to the end as well.
    Distances,
}

impl Detail {
    pub(super) const ALL: [Self; 2] = [Self::Values, Self::Distances];
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_adds_a_ply_until_the_byte_is_full() {
        let mut cell = Cell::ILLEGAL.before();
        for plies in 0..=250 {
            let value = if plies % 2 == 0 { Wdl::Loss } else { Wdl::Win };
            assert_eq!(Probe::from(cell), Probe { value, plies: Some(plies) });
            cell = cell.before();
        }
        assert_eq!(
            [cell, cell.before(), cell.before().before()],
            [Cell::WIN, Cell::LOSS, Cell::WIN]
        );
        assert_eq!(Cell::DRAW.before(), Cell::DRAW);
    }
}
