//! Which of a position's moves needs a search next, and how long a one.
//!
//! Most moves lose a man, and a glance shows that. A move that is close to the best gets a second
//! look, and the best gets a full search. If that lowers its score, the next best gets one.

use crate::{
    book::{Effort, Entry, Key},
    score::Score,
};

/// A move that a glance puts this near the best could turn out to be the best.
const CLOSE: i32 = 25;

/// The length of a search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Glance,
    Second,
    Full,
}

impl Look {
    /// Its nodes, where a full search has `full`.
    pub(super) fn nodes(self, full: u64) -> u64 {
        match self {
            Self::Glance => full.div_ceil(100),
            Self::Second => full.div_ceil(20),
            Self::Full => full,
        }
    }
}

/// The least effort that counts as each kind of [`Look`].
#[derive(Clone, Copy)]
pub(super) struct Standard([Effort; 3]);

/// A move, as far as it is known.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// The key and the entry of the position that it leads to. The entry is blank at first.
    pub(super) key: Key,
    pub(super) entry: Entry,
    /// For the side that makes it.
    pub(super) score: Score,
}

impl Standard {
    pub(super) fn new(full: u64) -> Self {
        Self([Look::Glance, Look::Second, Look::Full].map(|look| Effort::of(look.nodes(full))))
    }

    fn lacks(self, entry: Entry, look: Look) -> bool {
        !entry.expanded && !entry.is_settled() && entry.effort < self.0[look as usize]
    }

    /// The search that is due among the moves of the position that has `entry`, if any is.
    pub(super) fn next_look(self, entry: Entry, choices: &[Choice]) -> Option<(usize, Look)> {
        let best = choices.iter().map(|choice| choice.score).max()?;
        let first = |look, is_wanted: &dyn Fn(&Choice) -> bool| {
            let index =
                choices.iter().position(|it| is_wanted(it) && self.lacks(it.entry, look))?;
            Some((index, look))
        };
        let has_best =
            choices.iter().any(|it| it.score == best && !self.lacks(it.entry, Look::Full));
        first(Look::Glance, &|_| true)
            .or_else(|| first(Look::Second, &|it| it.score >= best - CLOSE))
            // What a full search of the position found, shorter ones of its moves might miss.
            .or_else(|| first(Look::Full, &|it| entry.favourite == Some(it.key.nickname())))
            .or_else(|| first(Look::Full, &|it| !has_best && it.score == best))
    }
}
