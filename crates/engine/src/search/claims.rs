//! The positions that some thread is searching now.
//!
//! Threads that share only a transposition table tend to search the same moves at the same time. So
//! a thread claims each late move as it begins it, and another puts that move off until it has done
//! the rest, by which time the answer is usually in the table. The idea is known as ABDADA.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrayvec::ArrayVec;
use whilter_game::rules::{Move, Position};

/// Far more than all threads hold at once. A collision only loses a claim, which costs some time.
const SLOTS: usize = 1 << 12;

/// The keys of the claimed positions.
pub(super) struct Claims(Box<[AtomicU64; SLOTS]>);

/// Lets its position go when it is dropped.
struct Claim<'a>(&'a AtomicU64);

impl Claims {
    pub(super) fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    /// `None` if the position is claimed already.
    #[inline(always)]
    fn take(&self, position: &Position) -> Option<Claim<'_>> {
        let key = position.key();
        let slot = &self.0[key as usize % SLOTS];
        (slot.load(Relaxed) != key).then(|| {
            slot.store(key, Relaxed);
            Claim(slot)
        })
    }
}

impl Drop for Claim<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// The moves of one node, with those that other threads have claimed put last.
pub(super) struct Agenda<'a> {
    /// With none, the moves keep their order.
    claims: Option<&'a Claims>,
    held: Option<Claim<'a>>,
    seen: usize,
    deferred: ArrayVec<(usize, Move), 12>,
}

impl<'a> Agenda<'a> {
    #[inline(always)]
    pub(super) fn new(claims: Option<&'a Claims>) -> Self {
        Self { claims, held: None, seen: 0, deferred: ArrayVec::new() }
    }

    /// Whether other threads may be at this node too.
    #[inline(always)]
    pub(super) fn is_shared(&self) -> bool {
        self.claims.is_some()
    }

    /// The next move to search, after its rank among those of `source`. The first is never put
    /// off, since it sets the bound for the rest.
    #[inline(always)]
    pub(super) fn next(
        &mut self,
        position: &Position,
        mut source: impl FnMut() -> Option<Move>,
    ) -> Option<(usize, Move)> {
        while let Some(mv) = source() {
            let ranked = (self.seen, mv);
            self.seen += 1;
            let Some(claims) = self.claims.filter(|_| ranked.0 > 0) else { return Some(ranked) };
            self.held = claims.take(&position.play(mv));
            if self.held.is_some() || self.deferred.try_push(ranked).is_err() {
                return Some(ranked);
            }
        }
        self.held = None;
        self.deferred.pop_at(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_move_that_another_thread_is_in_comes_last_and_keeps_its_rank() {
        let (claims, position) = (Claims::new(), Position::START);
        let ranks = || {
            let mut agenda = Agenda::new(Some(&claims));
            let mut moves = position.legal_moves().into_iter();
            let all = std::iter::from_fn(|| agenda.next(&position, || moves.next()));
            Vec::from_iter(all.map(|(rank, _)| rank))
        };
        let held = [0, 2].map(|rank| claims.take(&position.play(position.legal_moves()[rank])));
        assert_eq!(ranks(), [0, 1, 3, 4, 5, 6, 2]);
        drop(held);
        assert_eq!(ranks(), [0, 1, 2, 3, 4, 5, 6]);
    }
}
