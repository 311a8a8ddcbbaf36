//! Which slices lead to which, and so the order in which they can be solved.

use super::slice::{Army, ROWS, Slice};
use crate::LARGE_PIECES;

impl Slice {
    /// Whether its values are left out of the files, which halves the largest tables.
    #[inline(always)]
    pub(crate) fn is_derived(self) -> bool {
        self.pieces() >= LARGE_PIECES && self.leads()
    }

    /// The same boards with the other side to move.
    pub(crate) fn passed(self) -> Self {
        Self { mover: self.waiter, waiter: self.mover }
    }

    /// The slices that a capture may lead to, and a few that it cannot.
    pub(crate) fn after_captures(self) -> impl Iterator<Item = Self> {
        let Self { mover, waiter } = self;
        let rows = |army: Army, slice: Self| army.leading_rows(slice.pieces());
        let endings = (mover.size() + 1..self.pieces()).flat_map(Self::with_pieces);
        endings.filter(move |&next| {
            let survivors = next.mover;
            let victor = next.waiter;
            let crowned = victor.men + 1 == mover.men;
            let advanced =
                victor.men == mover.men && rows(victor, next).end > rows(mover, self).start;
            victor.size() == mover.size()
                && (crowned || advanced)
                && survivors.men <= waiter.men
                && survivors.kings <= waiter.kings
                && rows(survivors, next).start < rows(waiter, self).end
        })
    }

    /// The slices other than [`Self::passed`] that a man's step may lead to.
    pub(crate) fn after_steps(self) -> impl Iterator<Item = Self> {
        let before = self.mover;
        let pieces = self.pieces();
        let can_crown = before.leading_rows(pieces).end == ROWS;
        let reached = Army::all(before.size(), pieces).filter(move |after| {
            (after.men, after.band) == (before.men, before.band + 1)
                || can_crown && after.men + 1 == before.men
        });
        reached.map(move |waiter| Self { mover: self.waiter, waiter })
    }
}
