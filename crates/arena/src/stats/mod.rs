//! Statistics by pairs of games.
//!
//! The two games of a pair share a ballot, so they are far from independent: from a lopsided one,
//! each engine wins once. Treating the pair as the sample takes that noise out.

mod sprt;

use std::f64::consts::LN_10;

use serde::Serialize;

pub use sprt::{EloModel, Hypothesis, Sprt};

/// The share of a pair's points that each of its five outcomes gives.
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// 95% of a normal distribution lies within this many deviations of its mean.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;
/// Added to the squared deviations, as if one more pair had been narrowly won and one lost. A few
/// pairs, or many that are nearly all split, would otherwise show too little spread, or none.
const UNSEEN_SPREAD: f64 = 2.0 * 0.25 * 0.25;
/// Normalised Elo for a lead of one deviation of a pair's score. The usual scale is for games,
/// whose deviation is √2 times as great.
const NORMALISED_ELO_PER_DEVIATION: f64 = 800.0 / LN_10 / std::f64::consts::SQRT_2;

/// How many pairs gave an engine 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pentanomial(pub [u64; 5]);

/// A difference in strength, and how far its 95% interval reaches from it on the wider side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EloEstimate {
    /// The difference.
    pub elo: f64,
    /// The reach.
    pub margin: f64,
}

impl Pentanomial {
    /// How many there are in all.
    pub fn pairs(self) -> u64 {
        self.0.iter().sum()
    }

    /// Logistic Elo, or `None` before the first pair.
    pub fn elo(self) -> Option<EloEstimate> {
        let pairs = self.pairs() as f64;
        let (mean, deviation) = self.moments()?;
        // A clean sweep has no finite Elo, so it is rated as if one game had been drawn.
        let one_draw = 0.25 / pairs;
        let elo = |share: f64| {
            let share = share.clamp(one_draw, 1.0 - one_draw);
            400.0 * (share / (1.0 - share)).log10()
        };
        let reach = Z_95 * (pairs * deviation.powi(2) + UNSEEN_SPREAD).sqrt() / pairs;
        let margin = (elo(mean + reach) - elo(mean)).max(elo(mean) - elo(mean - reach));
        Some(EloEstimate { elo: elo(mean), margin })
    }

    /// The lead in units of the results' spread, which compares across clocks and openings.
    /// `None` while all pairs have ended alike.
    pub(crate) fn normalised_elo(self) -> Option<EloEstimate> {
        let (mean, deviation) = self.moments().filter(|&(_, deviation)| deviation > 0.0)?;
        Some(EloEstimate {
            elo: NORMALISED_ELO_PER_DEVIATION * (mean - 0.5) / deviation,
            margin: NORMALISED_ELO_PER_DEVIATION * Z_95 / (self.pairs() as f64).sqrt(),
        })
    }

    fn moments(self) -> Option<(f64, f64)> {
        let pairs = self.pairs() as f64;
        (pairs > 0.0).then(|| moments(self.0.map(|count| count as f64 / pairs)))
    }
}

/// The mean and the standard deviation of a pair's share, given each outcome's chance.
fn moments(chances: [f64; 5]) -> (f64, f64) {
    let mean = dot(&chances, &SHARES);
    (mean, dot(&chances, &SHARES.map(|share| (share - mean).powi(2))).sqrt())
}

pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

#[cfg(test)]
mod tests;
