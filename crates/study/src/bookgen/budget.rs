//! Which of a position's moves needs a search next, and how long a one.
//!
//! Most moves lose a man, and a quick search shows that. A move that is close to the best gets a
//! longer one, and the best gets a full search. If that lowers its score, the next best gets one. A
//! level position needs only a part of a full search, since the rest would find the same.

use whilter_engine::book::{Effort, Entry, Key};
use whilter_game::score::Score;

/// A move that a quick search puts this near the best could turn out to be the best. Scores are less
/// sure where a side leads, so half the lead is added.
const CLOSE: i32 = 12;
/// Below this lead, a position is level.
const LEVEL: i32 = 15;
/// How many times shorter the last search of a level position is.
const LEVEL_SAVING: u64 = 10;

/// The length of a search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Budget {
    Quick,
    Short,
    Level,
    Full,
}

impl Budget {
    /// The search that must stand behind a leaf with this score, for the book to play toward it.
    pub(super) fn last(score: Score) -> Self {
        if score.0.abs() < LEVEL { Self::Level } else { Self::Full }
    }

    pub(super) fn is_last(self) -> bool {
        matches!(self, Self::Level | Self::Full)
    }

    /// Its nodes, where a full search has `full`.
    pub(super) fn nodes(self, full: u64) -> u64 {
        match self {
            Self::Quick => full.div_ceil(200),
            Self::Short => full.div_ceil(40),
            Self::Level => full.div_ceil(LEVEL_SAVING),
            Self::Full => full,
        }
    }
}

/// The least effort that counts as each kind of [`Budget`].
#[derive(Clone, Copy)]
pub(super) struct Standard([Effort; 4]);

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
        debug_assert!(full > 0, "an unsearched leaf must fall short of every budget");
        let budgets = [Budget::Quick, Budget::Short, Budget::Level, Budget::Full];
        Self(budgets.map(|budget| Effort::of(budget.nodes(full))))
    }

    /// Whether the book may play toward a leaf.
    pub(super) fn trusts(self, leaf: Entry) -> bool {
        !self.lacks(leaf, Budget::last(leaf.score))
    }

    fn lacks(self, entry: Entry, budget: Budget) -> bool {
        !entry.expanded && !entry.is_settled() && entry.effort < self.0[budget as usize]
    }

    /// The search that is due among the moves of the position that has `entry`, if any is.
    pub(super) fn next_search(self, entry: Entry, choices: &[Choice]) -> Option<(usize, Budget)> {
        let best = choices.iter().map(|choice| choice.score).max()?;
        let first = |budget: fn(Score) -> Budget, is_wanted: &dyn Fn(&Choice) -> bool| {
            let is_due = |it: &Choice| is_wanted(it) && self.lacks(it.entry, budget(it.score));
            choices.iter().position(is_due).map(|index| (index, budget(choices[index].score)))
        };
        let has_best = choices.iter().any(|it| it.score == best && self.trusts(it.entry));
        first(|_| Budget::Quick, &|_| true)
            .or_else(|| first(|_| Budget::Short, &|it| it.score >= best - CLOSE - best.0.abs() / 2))
            // What a full search of the position found, shorter ones of its moves might miss.
            .or_else(|| first(Budget::last, &|it| entry.favourite == Some(it.key.low_byte())))
            .or_else(|| first(Budget::last, &|it| !has_best && it.score == best))
    }
}
