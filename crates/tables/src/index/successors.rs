//! Which slices lead to which, and which of them the files can leave out.

use super::slice::{ROWS, Slice};

impl Slice {
    /// Whether a large table leaves its values out, since they follow from the other side's. It is
    /// the one of a pair that would compress worse: its mover has more pieces, or else fewer kings,
    /// or else men that are farther advanced. Only a crowning can lead to another such slice.
    pub(crate) fn is_derived(self) -> bool {
        let Self { mover, waiter } = self;
        (mover.size(), mover.men, mover.band) > (waiter.size(), waiter.men, waiter.band)
    }

    /// Whether any line of play may lead to `other`. It errs toward yes.
    pub(crate) fn may_reach(self, other: Self) -> bool {
        let is_ahead = |other: Self| {
            other.mover.size() == self.mover.size()
                && other.mover.advance() >= self.mover.advance()
                && other.waiter.advance() >= self.waiter.advance()
        };
        other.pieces() < self.pieces()
            || other.pieces() == self.pieces() && (is_ahead(other) || is_ahead(other.passed()))
    }

    /// Whether a capture may lead to `other`. It errs toward yes.
    pub(crate) fn may_capture_into(self, other: Self) -> bool {
        let (survivors, victor) = (other.mover, other.waiter);
        survivors.size() < self.waiter.size()
            && survivors.men <= self.waiter.men
            && survivors.kings <= self.waiter.kings
            && victor.size() == self.mover.size()
            && (self.mover.kings..=self.mover.kings + 1).contains(&victor.kings)
    }

    /// Whether a man's step may lead to `other`. It errs toward yes.
    pub(crate) fn may_step_into(self, other: Self) -> bool {
        let (before, after) = (self.mover, other.waiter);
        if other.mover != self.waiter || after.size() != before.size() || before.men == 0 {
            return false;
        }
        let end = before.men_numbers(self.pieces()).end;
        let rows = (1..ROWS).find(|&rows| before.sets_within(rows) >= end).unwrap_or(ROWS);
        if after.men != before.men {
            return rows == ROWS && after.men + 1 == before.men;
        }
        after.band >= before.band
            && after.men_numbers(self.pieces()).start < before.sets_within(rows + 1)
    }
}
