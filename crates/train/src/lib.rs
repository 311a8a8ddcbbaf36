//! Making the network from the engine's own games.
//!
//! A round has three steps: `generate` plays games and labels their positions, `fit` trains a
//! float model on them and quantises it, and `gate` plays the result against its predecessor.

#![allow(missing_docs, reason = "only the program uses this crate")]

mod fit;
mod gate;
mod generate;
mod label;
mod model;
mod openings;
mod optimiser;
mod patterns;
mod quantise;
mod round;
mod sample;
#[cfg(feature = "tune")]
pub mod spsa;

pub use fit::{Fit, Schedule};
pub use gate::{Gate, Verdict};
pub use generate::SelfPlay;
pub use round::Round;
pub use sample::Samples;

use std::{io, sync::Arc};

use indicatif::DecimalBytes;
use rand::SeedableRng;

use whilter_engine::{Engine, OptionError, Options, TablebasePath, nnue::Evaluation};
use whilter_sys::{
    job::Cancelled,
    storage::{FileError, OutputError},
};
use whilter_tables::Tablebases;

/// Why a step of a round did not finish.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error("there are no samples to fit; generate some first")]
    NoSamples,
    #[error("the samples need {needed} of memory, and {free} is free; fit to fewer")]
    NoMemory { needed: DecimalBytes, free: DecimalBytes },
    #[error("{0}, or give this round a --dir of its own")]
    OtherRound(OutputError),
    #[error("cannot start the threads: {0}")]
    Threads(io::Error),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Engine(#[from] OptionError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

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
    let options = Options { hash: 2, tablebase_path: TablebasePath::BuiltIn, ..Options::default() };
    let mut engine = Engine::with_options(&options)?;
    engine.set_evaluation(evaluation.clone());
    engine.set_tablebases(tablebases.clone());
    Ok(engine)
}
