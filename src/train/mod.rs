//! Making the network from the engine's own games.
//!
//! A round has three steps: [`generate`] plays games and labels their positions, [`fit`] trains a
//! float model on them and quantises it, and [`gate`] plays the result against its predecessor.

mod fit;
mod gate;
mod generate;
mod label;
mod model;
mod openings;
mod optimiser;
mod quantise;
mod sample;
#[cfg(feature = "tune")]
pub(crate) mod spsa;

pub(crate) use fit::{Fit, Schedule};
pub(crate) use gate::Gate;
pub(crate) use generate::SelfPlay;
pub(crate) use sample::Samples;

use std::sync::Arc;

use rand::SeedableRng;

use crate::{
    engine::{Engine, OptionError},
    nnue::Evaluation,
    tablebase::Tablebases,
};

type Random = rand_pcg::Pcg64Mcg;

/// An independent stream of random numbers for each `part` of a job.
fn random(seed: u64, part: u64) -> Random {
    Random::seed_from_u64(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ part)
}

/// An engine for very short searches, whose table fits in the processor's cache.
fn small_engine(
    evaluation: &Evaluation,
    tablebases: &Arc<Tablebases>,
) -> Result<Engine, OptionError> {
    let mut engine = Engine::new()?;
    engine.set_option("Hash", "2")?;
    engine.set_evaluation(evaluation.clone());
    engine.set_tablebases(tablebases.clone());
    Ok(engine)
}
