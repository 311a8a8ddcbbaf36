//! The sequential probability ratio test, in its generalised form.
//!
//! A hypothesis fixes only the Elo, not the chances of the five outcomes. So each is represented by
//! the chances that fit it and make the results most likely, and the two likelihoods are compared.

use std::array;

use serde::{Deserialize, Serialize};

use super::{NORMALISED_ELO_PER_DEVIATION, Pentanomial, SHARES, dot, moments};

/// Stands for a count of zero, so that no outcome is taken to be impossible.
const UNSEEN: f64 = 1e-3;

/// The kind of Elo that the hypotheses are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EloModel {
    /// From the share of the points.
    Logistic,
    /// In units of the results' spread.
    Normalised,
}

impl EloModel {
    /// The greatest difference that a hypothesis may name. Far beyond it the fit would not settle.
    pub(crate) fn greatest_elo(self) -> f64 {
        match self {
            Self::Logistic => 1000.0,
            Self::Normalised => 150.0,
        }
    }
}

/// What a test can accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    /// The first engine leads by `elo0`.
    H0,
    /// It leads by `elo1`.
    H1,
}

/// A test between two differences in strength.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    /// The lesser lead.
    pub elo0: f64,
    /// The greater.
    pub elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
    /// The kind of Elo that both are in.
    pub model: EloModel,
}

impl Sprt {
    /// Wald's bounds: the test ends when the log-likelihood ratio leaves them.
    pub(crate) fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// What a log-likelihood ratio accepts, once it has left the bounds.
    pub fn verdict(&self, llr: f64) -> Option<Hypothesis> {
        match self.bounds() {
            [lower, _] if llr <= lower => Some(Hypothesis::H0),
            [_, upper] if llr >= upper => Some(Hypothesis::H1),
            _ => None,
        }
    }

    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(&self, pairs: Pentanomial) -> f64 {
        if pairs.pairs() == 0 {
            return 0.0;
        }
        let counts = pairs.0.map(|count| (count as f64).max(UNSEEN));
        let total: f64 = counts.iter().sum();
        let seen = counts.map(|count| count / total);
        let [h0, h1] = [self.elo0, self.elo1].map(|elo| match self.model {
            EloModel::Logistic => likeliest_with_elo(seen, elo),
            EloModel::Normalised => likeliest_with_normalised_elo(seen, elo),
        });
        dot(&counts, &array::from_fn::<_, 5, _>(|outcome| (h1[outcome] / h0[outcome]).ln()))
    }
}

fn likeliest_with_elo(seen: [f64; 5], elo: f64) -> [f64; 5] {
    let expected = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
    likeliest(seen, SHARES.map(|share| share - expected))
}

/// The condition, mean - ½ = t × deviation, is not linear in the chances. So it is replaced by its
/// tangent at the last answer until that settles.
fn likeliest_with_normalised_elo(seen: [f64; 5], elo: f64) -> [f64; 5] {
    let t = elo / NORMALISED_ELO_PER_DEVIATION;
    let mut chances = [0.2; 5];
    for _ in 0..50 {
        let (mean, deviation) = moments(chances);
        let tangent = SHARES.map(|share| {
            share - 0.5 - t * deviation * (1.0 + ((share - mean) / deviation).powi(2)) / 2.0
        });
        let last = std::mem::replace(&mut chances, likeliest(seen, tangent));
        if last.iter().zip(chances).all(|(last, next)| (last - next).abs() < 1e-10) {
            break;
        }
    }
    chances
}

/// The chances that make `seen` most likely, among those that give `values` a mean of zero.
///
/// By Lagrange they are `seen / (1 + λ values)`. That mean falls as λ rises, so bisection finds λ.
fn likeliest(seen: [f64; 5], values: [f64; 5]) -> [f64; 5] {
    let chances = |lambda: f64| array::from_fn::<_, 5, _>(|i| seen[i] / (1.0 + lambda * values[i]));
    // Beyond these, a chance would be negative.
    let mut low = -1.0 / values.into_iter().fold(f64::EPSILON, f64::max);
    let mut high = -1.0 / values.into_iter().fold(-f64::EPSILON, f64::min);
    for _ in 0..60 {
        let middle = (low + high) / 2.0;
        *if dot(&chances(middle), &values) > 0.0 { &mut low } else { &mut high } = middle;
    }
    chances((low + high) / 2.0)
}
