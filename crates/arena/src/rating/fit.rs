//! The fit: Black's expected score is logistic in its lead plus the advantage of moving first.
//!
//! The ratings are those under which every player's expected points equal its real ones. Draws and
//! pairs make results vary less than coin tosses would, so the margins come from the spread that
//! each meeting really shows, by the sandwich estimator.

use std::{array, collections::BTreeMap, f64::consts::LN_10, iter};

use super::Meeting;
use crate::stats::{EloEstimate, Z_95, dot};

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// A meeting's own spread is mixed with the general one, which counts as this many samples of it.
const GENERAL_SAMPLES: f64 = 10.0;
/// The general spread is taken as if two more games had been as uncertain as games can be, so that
/// results that were all alike do not look certain.
const UNSEEN_SPREAD: f64 = 0.5;
/// Penalties on the advantage: one that only keeps it finite, and one that holds it at 0.
const FREE: f64 = 1e-6;
const HELD: f64 = 1e9;
/// With more variance than this, the games do not tell the advantage from the ratings.
const UNTOLD: f64 = 1e3;

/// How a kind of sample bears on the unknowns: by the players' difference, and by the advantage.
#[derive(Clone, Copy)]
struct Term {
    players: [usize; 2],
    by_difference: f64,
    by_advantage: f64,
    weight: f64,
}

impl Term {
    /// The unknowns are the ratings, and last the advantage.
    fn of(&self, unknowns: &[f64]) -> f64 {
        let [first, second] = self.players.map(|player| unknowns[player]);
        self.by_difference * (first - second) + self.by_advantage * unknowns[unknowns.len() - 1]
    }

    fn spread_over(&self, sums: &mut [f64], amount: f64) {
        sums[self.players[0]] += self.by_difference * amount;
        sums[self.players[1]] -= self.by_difference * amount;
        sums[sums.len() - 1] += self.by_advantage * amount;
    }
}

/// The games of a meeting in which the first player had Black, and then those in which it had White.
fn colours(players: [usize; 2]) -> [Term; 2] {
    [1.0, -1.0].map(|by_difference| Term { players, by_difference, by_advantage: 1.0, weight: 0.0 })
}

fn expected(term: &Term, unknowns: &[f64]) -> f64 {
    1.0 / (1.0 + (-term.of(unknowns)).exp())
}

/// The ratings of the players in `rated`, who must share a scale, and the advantage if the games
/// tell it. Ratings count from `anchor`, or else from their mean.
pub(super) fn fit(
    meetings: &BTreeMap<[usize; 2], Meeting>,
    rated: &[usize],
    anchor: Option<usize>,
) -> (Vec<EloEstimate>, Option<EloEstimate>) {
    let count = rated.len();
    if count < 2 {
        return (vec![EloEstimate { elo: 0.0, margin: 0.0 }; count], None);
    }
    let place = |player: usize| rated.binary_search(&player).ok();
    let among_rated =
        |(&[a, b], meeting): (&[usize; 2], _)| Some(([place(a)?, place(b)?], meeting));
    let meetings = Vec::from_iter(meetings.iter().filter_map(among_rated));
    let only = |at| Vec::from_iter((0..=count).map(|index| f64::from(u8::from(index == at))));

    let (mut unknowns, mut information) = maximise(&meetings, count, FREE);
    let has_advantage = information.solve(&only(count))[count] < UNTOLD;
    if !has_advantage {
        (unknowns, information) = maximise(&meetings, count, HELD);
    }
    let variances = variances(&meetings, &unknowns, &information);
    let estimate = |contrast: Vec<f64>| {
        let influence = information.solve(&contrast);
        let variance: f64 = variances.iter().map(|it| it.weight * it.of(&influence).powi(2)).sum();
        let elo = ELO_PER_LOGIT * dot(&contrast, &unknowns);
        EloEstimate { elo, margin: ELO_PER_LOGIT * Z_95 * variance.sqrt() }
    };
    let mean = || iter::repeat_n(1.0 / count as f64, count).chain([0.0]).collect();
    let zero = anchor.and_then(place).map_or_else(mean, only);
    let lead = |player| only(player).iter().zip(&zero).map(|(own, zero)| own - zero).collect();
    ((0..count).map(lead).map(estimate).collect(), has_advantage.then(|| estimate(only(count))))
}

/// Newton's method, on the likelihood in which a draw is half a win and half a loss.
fn maximise(
    meetings: &[([usize; 2], &Meeting)],
    players: usize,
    penalty: f64,
) -> (Vec<f64>, Information) {
    let mut unknowns = vec![0.0; players + 1];
    let mut information = Information { terms: Vec::new(), penalty };
    for _ in 0..200 {
        let mut surplus = vec![0.0; players + 1];
        surplus[players] = -penalty * unknowns[players];
        information.terms.clear();
        for &(players, Meeting { singles, pairs, .. }) in meetings {
            let paired: [[u64; 3]; 2] = [
                pairs.map(|row| row.iter().sum()),
                array::from_fn(|half_points| pairs.iter().map(|row| row[half_points]).sum()),
            ];
            for (side, term) in colours(players).into_iter().enumerate() {
                let [lost, drawn, won] =
                    array::from_fn(|at| (singles[side][at] + paired[side][at]) as f64);
                let (games, share) = (lost + drawn + won, expected(&term, &unknowns));
                term.spread_over(&mut surplus, won + drawn / 2.0 - games * share);
                information.terms.push(Term { weight: games * share * (1.0 - share), ..term });
            }
        }
        let step = information.solve(&surplus);
        // A longer step could overshoot.
        let length = information.terms.iter().map(|term| term.of(&step).abs()).fold(0.0, f64::max);
        unknowns.iter_mut().zip(step).for_each(|(value, step)| *value += step / length.max(1.0));
        if length < 1e-7 {
            break;
        }
    }
    (unknowns, information)
}

/// The curvature of the likelihood, as a sparse matrix.
struct Information {
    terms: Vec<Term>,
    penalty: f64,
}

impl Information {
    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; vector.len()];
        // Only differences of ratings count, so the first is pinned.
        product[0] = vector[0];
        product[vector.len() - 1] = self.penalty * vector[vector.len() - 1];
        self.terms.iter().for_each(|it| it.spread_over(&mut product, it.weight * it.of(vector)));
        product
    }

    /// How much the games tell of each unknown, if the others were known.
    fn diagonal(&self, unknowns: usize) -> Vec<f64> {
        let mut diagonal = vec![f64::MIN_POSITIVE; unknowns];
        diagonal[unknowns - 1] = self.penalty;
        for &Term { players: [first, second], weight, .. } in &self.terms {
            [first, second, unknowns - 1].into_iter().for_each(|at| diagonal[at] += weight);
        }
        diagonal
    }

    /// Conjugate gradients, which need no more memory than the meetings do.
    fn solve(&self, target: &[f64]) -> Vec<f64> {
        let diagonal = self.diagonal(target.len());
        let mut solution = vec![0.0; target.len()];
        let (mut direction, mut residual) = (solution.clone(), target.to_vec());
        let (mut first_error, mut last_error) = (None, f64::INFINITY);
        for _ in 0..10 * target.len() {
            let scaled = Vec::from_iter(residual.iter().zip(&diagonal).map(|(r, d)| r / d));
            let error = dot(&residual, &scaled);
            if error <= 1e-16 * *first_error.get_or_insert(error) {
                break;
            }
            direction.iter_mut().zip(scaled).for_each(|(d, s)| *d = s + *d * error / last_error);
            let product = self.times(&direction);
            let step = error / dot(&direction, &product);
            solution.iter_mut().zip(&direction).for_each(|(x, d)| *x += step * d);
            residual.iter_mut().zip(product).for_each(|(r, p)| *r -= step * p);
            last_error = error;
        }
        solution
    }
}

/// Residuals of one kind from one meeting. The term's weight is their variance if all were coin tosses.
struct Residuals {
    term: Term,
    count: f64,
    /// Their squared deviations from what the fit expects.
    squares: f64,
}

/// Terms whose weights are the real variances of the samples. Those are the single games, each
/// pair's total, which tells of the players, and its total for Black, which tells of the advantage.
fn variances(
    meetings: &[([usize; 2], &Meeting)],
    unknowns: &[f64],
    information: &Information,
) -> Vec<Term> {
    let mut kinds: [Vec<Residuals>; 3] = Default::default();
    let mut add = |kind: usize, term: Term, deviations: &mut dyn Iterator<Item = (u64, f64)>| {
        let sum = |(count, squares), (n, by): (u64, f64)| {
            (count + n as f64, squares + n as f64 * by * by)
        };
        let (count, squares) = deviations.fold((0.0, 0.0), sum);
        let term = Term { weight: count * term.weight, ..term };
        kinds[kind].extend((count > 0.0).then_some(Residuals { term, count, squares }));
    };
    for &(players, meeting) in meetings {
        let terms = colours(players);
        let shares = terms.map(|term| expected(&term, unknowns));
        let weights = shares.map(|share| share * (1.0 - share));
        let off = |side: usize, half_points: usize| half_points as f64 / 2.0 - shares[side];
        for side in 0..2 {
            let mut games = (0..3).map(|at| (meeting.singles[side][at], off(side, at)));
            add(0, Term { weight: weights[side], ..terms[side] }, &mut games);
        }
        for (kind, sign, by_difference) in [(1, -1.0, 1.0), (2, 1.0, 0.0)] {
            let outcomes = (0..9).map(|at| (at / 3, at % 3));
            let mut pairs =
                outcomes.map(|(a, b)| (meeting.pairs[a][b], off(0, a) + sign * off(1, b)));
            let (by_advantage, weight) = (1.0 - by_difference, weights[0] + weights[1]);
            add(kind, Term { players, by_difference, by_advantage, weight }, &mut pairs);
        }
    }

    // The fit bends toward the samples, which hides this share of one sample's deviation.
    let diagonal = information.diagonal(unknowns.len());
    let shown = |Residuals { term, count, .. }: &Residuals| {
        let [first, second] = term.players.map(|player| 1.0 / diagonal[player]);
        let by_advantage = term.by_advantage / diagonal[unknowns.len() - 1];
        let leverage = term.weight * (term.by_difference.abs() * (first + second) + by_advantage);
        term.weight * (1.0 - leverage.min(1.0) / count)
    };
    let mut terms = Vec::new();
    for kind in &kinds {
        let total =
            |of: &dyn Fn(&Residuals) -> f64| kind.iter().map(of).sum::<f64>() + UNSEEN_SPREAD;
        let general = total(&|samples| samples.squares) / total(&shown);
        let weight = total(&|samples| samples.term.weight);
        terms.extend(kind.iter().map(|samples| {
            let borrowed =
                GENERAL_SAMPLES * samples.term.weight / samples.count + f64::MIN_POSITIVE;
            let spread = (samples.squares + borrowed * general) / (shown(samples) + borrowed);
            let unseen = UNSEEN_SPREAD * samples.term.weight / weight;
            Term { weight: spread * samples.term.weight + unseen, ..samples.term }
        }));
    }
    terms
}
