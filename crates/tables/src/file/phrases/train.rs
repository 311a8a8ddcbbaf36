//! Chooses the phrases of a file, and the lengths of their codes, from a sample of its values.

use super::{CODES, LONGEST_CODE, PHRASES};

/// The ways in which four values can follow each other.
const CONTEXTS: usize = 81;

/// How often each value follows each four. No count is zero, so anything can be coded.
pub(super) struct Model([[u32; 3]; CONTEXTS]);

/// A string of values, and the first of its three continuations if it is not a phrase.
#[derive(Clone, Copy)]
struct Prefix {
    chance: f64,
    context: usize,
    fork: Option<usize>,
}

fn all_of(value: u8) -> usize {
    usize::from(value) * (CONTEXTS / 2)
}

fn after(context: usize, value: usize) -> usize {
    context * 3 % CONTEXTS + value
}

impl Model {
    pub(super) fn of(values: impl Iterator<Item = u8>) -> Self {
        let mut counts = [[1; 3]; CONTEXTS];
        values.map(usize::from).fold(all_of(1), |context, value| {
            counts[context][value] += 3;
            after(context, value)
        });
        Self(counts)
    }

    pub(super) fn commonest(&self) -> u8 {
        let total = |&value: &u8| self.0.iter().map(|it| it[usize::from(value)]).sum::<u32>();
        (0..3).max_by_key(total).unwrap_or_default()
    }

    /// The tree of the phrases that follow `before`, in preorder, with `true` for each phrase. It
    /// grows at the likeliest phrase, as a Tunstall code does.
    pub(super) fn tree(&self, before: u8) -> Vec<bool> {
        let mut prefixes = vec![Prefix { chance: 1.0, context: all_of(before), fork: None }];
        for _ in 0..PHRASES / 2 {
            let end = prefixes.len();
            let phrases = prefixes.iter_mut().filter(|it| it.fork.is_none());
            let likeliest = phrases.max_by(|a, b| a.chance.total_cmp(&b.chance));
            let likeliest = likeliest.expect("each fork adds phrases");
            likeliest.fork = Some(end);
            let Prefix { chance, context, .. } = *likeliest;
            let counts = self.0[context].map(f64::from);
            prefixes.extend((0..3).map(|value| Prefix {
                chance: chance * counts[value] / counts.iter().sum::<f64>(),
                context: after(context, value),
                fork: None,
            }));
        }
        let (mut tree, mut unlisted) = (Vec::new(), vec![0]);
        while let Some(nth) = unlisted.pop() {
            tree.push(prefixes[nth].fork.is_none());
            unlisted
                .extend(prefixes[nth].fork.iter().flat_map(|first| [first + 2, first + 1, *first]));
        }
        tree
    }
}

/// The bits for phrases that are used so often. Every code starts at the longest, and the one that
/// gains most for the room that it takes is shortened until no room is left.
pub(super) fn code_lengths(uses: &[u64; PHRASES]) -> [u8; PHRASES] {
    let mut lengths = [LONGEST_CODE; PHRASES];
    let mut room = CODES - PHRASES;
    while let Some(best) = (0..PHRASES)
        .filter(|&nth| CODES >> lengths[nth] <= room)
        .max_by_key(|&nth| (uses[nth] + 1) << lengths[nth])
    {
        room -= CODES >> lengths[best];
        lengths[best] -= 1;
    }
    lengths
}
