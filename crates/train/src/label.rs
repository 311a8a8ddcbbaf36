//! From scores and results to the values that the network learns.

use super::sample::Sample;
use whilter_game::{rules::Position, score::Score};
use whilter_tables::Wdl;

/// How much of a win is left if it lies one ply further off. Without it every won position would
/// look alike, and the network could not tell progress from shuffling.
const DISCOUNT: f32 = 0.9985;
/// About how far ahead a self-play search has seen the position that gives its score.
const SEARCH_PLIES: i32 = 8;
/// The plies assumed for a table win of unknown length.
const TYPICAL_TABLE_WIN: u32 = 45;
/// The share of a position's TD(λ) return that comes from later than the next search: the lambda of
/// temporal-difference learning. A far blunder then barely taints the positions before it.
const LAMBDA: f32 = 0.93;
/// A lead of this much decides a game.
const DECIDED: Value = Value(0.78);

/// The expected result for the side to move, from -1 for a loss to 1 for a win.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Value(pub(super) f32);

impl Value {
    /// The value of a score in hundredths of a man, and its slope there.
    ///
    /// The steep curve is the chance to win. The gentle one keeps large leads apart.
    #[inline(always)]
    pub(super) fn with_slope(centimen: f32) -> (Self, f32) {
        let mut value = 0.0;
        let mut slope = 0.0;
        for (share, scale) in [(0.8, 55.0), (0.2, 250.0)] {
            let x: f32 = centimen / scale;
            // This is tanh(x), at a third of the cost.
            let curve = 1.0 - 2.0 / ((2.0 * x).exp() + 1.0);
            value += share * curve;
            slope += share * (1.0 - curve * curve) / scale;
        }
        (Self(value), slope)
    }

    pub(super) fn win_in(plies: u32) -> Self {
        Self(DISCOUNT.powi(plies as i32))
    }

    /// The value of a search's score.
    pub(super) fn of_search(score: Score) -> Self {
        let sign = score.0.signum() as f32;
        match score.plies_to_end() {
            Some(plies) => Self(sign * Self::win_in(plies).0),
            None if score.is_decisive() => Self(sign * Self::win_in(TYPICAL_TABLE_WIN).0),
            None => Self(Self::with_slope(score.0 as f32).0.0 * DISCOUNT.powi(SEARCH_PLIES)),
        }
    }

    /// A search's value, brought into line with the tables. Some of its opinion is kept: which
    /// wins are nearly over, and which draws are hard to hold.
    pub(super) fn corrected(self, truth: Wdl) -> Self {
        let least_win = Self::win_in(2 * TYPICAL_TABLE_WIN).0;
        Self(match truth {
            Wdl::Win => self.0.max(least_win),
            Wdl::Draw => self.0 / 4.0,
            Wdl::Loss => self.0.min(-least_win),
        })
    }
}

/// What was thought of a position when it arose.
#[derive(Clone, Copy)]
pub(super) enum Opinion {
    /// Nothing: there was only one move.
    Forced,
    Searched(Value),
    /// It was in the tables, so nothing that came later matters.
    Known(Value),
}

pub(super) struct Ply {
    pub(super) position: Position,
    pub(super) opinion: Opinion,
}

impl Ply {
    /// Whether there was a choice, and the result was still in doubt.
    pub(super) fn is_open(&self) -> bool {
        matches!(self.opinion, Opinion::Searched(value) if value.0.abs() < DECIDED.0)
    }
}

/// Labels the calm positions of a game, working back from the value of the position after its
/// last ply.
pub(super) fn label(plies: &[Ply], last: Value, samples: &mut Vec<Sample>) {
    let mut td_return = last.0;
    for ply in plies.iter().rev() {
        td_return *= -DISCOUNT;
        let (searched, lambda) = match ply.opinion {
            Opinion::Forced => continue,
            Opinion::Searched(value) => (value, LAMBDA),
            Opinion::Known(value) => (value, 0.0),
        };
        td_return = searched.0 + lambda * (td_return - searched.0);
        if !ply.position.has_capture() {
            samples.push(Sample::new(&ply.position, searched, Value(td_return)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_fades_back_through_the_game_with_alternating_sign() {
        let ply = |_| Ply { position: Position::START, opinion: Opinion::Searched(Value(0.0)) };
        let mut samples = Vec::new();
        label(&[0, 1, 2].map(ply), Value(-1.0), &mut samples);
        let step = DISCOUNT * LAMBDA;
        for (sample, expected) in samples.iter().zip([step, -step * step, step * step * step]) {
            assert!((sample.target(1.0).0 - expected).abs() < 1e-4);
            assert_eq!(sample.target(0.0), Value(0.0));
        }
        assert_eq!(samples.len(), 3);
    }
}
