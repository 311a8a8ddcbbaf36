//! Which slices lead to which.

use super::slice::{ROWS, Slice};

impl Slice {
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
