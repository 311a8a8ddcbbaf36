//! One machine's share of a job that is spread over several.

use std::{fmt, iter::StepBy, ops::Range, str::FromStr};

/// Share `I` of `N`, written `I/N` and counted from 1. Parts are dealt round like cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u64,
    count: u64,
}

impl Shard {
    /// Whether the part with this index, counted from 0, falls to this share.
    pub fn owns(self, part: u64) -> bool {
        part % self.count == self.number - 1
    }

    /// This share's parts among the first `total`.
    pub fn parts(self, total: u64) -> StepBy<Range<u64>> {
        (self.number - 1..total).step_by(usize::try_from(self.count).unwrap_or(usize::MAX))
    }

    /// How many those are.
    pub fn part_count(self, total: u64) -> u64 {
        total.saturating_sub(self.number - 1).div_ceil(self.count)
    }
}

impl Default for Shard {
    /// The whole job.
    fn default() -> Self {
        Self { number: 1, count: 1 }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("expected I/N with I from 1 to N")]
pub struct ShardError;

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, count): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse);
        shard.filter(|shard| (1..=shard.count).contains(&shard.number)).ok_or(ShardError)
    }
}
