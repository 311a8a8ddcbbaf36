//! Tuning the search's constants by simultaneous perturbation (SPSA).
//!
//! Each pair of games is between two random, opposite nudges of all constants at once, and the
//! constants then move a little toward the winner.

use std::sync::Arc;

use rand::RngExt;

use super::{TrainError, gate::play_pair, random, small_engine};
use whilter_engine::{Tuning, nnue::Evaluation};
use whilter_sys::job::Job;
use whilter_tables::Tablebases;

/// A nudge, as a share of a constant's range.
const NUDGE: f64 = 1.0 / 7.0;
/// The first move toward a winner, in nudges for each half point. It falls to a quarter of this.
const RATE: f64 = 0.016;

/// Tunes over `pairs` pairs on this thread, and gives each constant's name and new value.
pub fn tune(
    evaluation: &Evaluation,
    tablebases: &Arc<Tablebases>,
    (pairs, nodes, seed): (u64, u64, u64),
    job: &Job,
) -> Result<Vec<(&'static str, f64)>, TrainError> {
    let mut engines =
        [small_engine(evaluation, tablebases)?, small_engine(evaluation, tablebases)?];
    let mut constants: Vec<_> = (Tuning::default().each().into_iter())
        .map(|(name, range, value)| {
            (name, f64::from(*range.start()), f64::from(*range.end()), f64::from(*value))
        })
        .collect();
    job.progress.begin("tune", Some(pairs));
    for pair in 0..pairs {
        let mut random = random(seed, !pair);
        let mut nudges = Vec::new();
        for &(name, least, most, value) in &constants {
            let nudge = (most - least) * if random.random() { NUDGE } else { -NUDGE };
            for (engine, nudged) in engines.iter_mut().zip([value + nudge, value - nudge]) {
                // Rounded at random, so that a constant with few values still feels small moves.
                let whole = (nudged.clamp(least, most) + random.random::<f64>()).floor();
                engine.set_option(name, &whole.to_string())?;
            }
            nudges.push(nudge);
        }
        let lead = play_pair(&mut engines, tablebases, nodes, &mut random) as f64 - 2.0;
        let rate = RATE * (1.0 - 0.75 * pair as f64 / pairs as f64);
        for ((_, least, most, value), nudge) in constants.iter_mut().zip(nudges) {
            *value = (*value + rate * lead * nudge).clamp(*least, *most);
        }
        job.progress.advance(1);
        job.cancel.check()?;
    }
    job.progress.end();
    Ok(constants.into_iter().map(|(name, _, _, value)| (name, value)).collect())
}
