//! Fitting the model to samples, an epoch at a time.

use std::path::{Path, PathBuf};

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::{
    TrainError,
    label::Value,
    model::Model,
    optimiser::Optimiser,
    random,
    sample::{Sample, Samples},
};
use crate::{
    cpu::{Isa, Simd, dispatch},
    job::Job,
    nnue::{Evaluation, Network},
};

/// The samples that one thread takes at a time. Its size is fixed, so that the result does not
/// depend on the number of threads.
const SLICE: usize = 1024;
const BATCH: usize = 4 * SLICE;
const WARM_UP_BATCHES: f32 = 200.0;

/// How a fit runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub(crate) epochs: u32,
    /// The learning rate at the start; it falls in a line to zero.
    pub(crate) rate: f32,
    /// The share of each target that comes from the rest of the game rather than the search.
    pub(crate) sequel_weight: f32,
    pub(crate) seed: u64,
}

/// A fit under way, saved after every epoch.
pub(crate) struct Fit {
    samples: Samples,
    schedule: Schedule,
    optimiser: Box<Optimiser>,
    checkpoint: PathBuf,
}

impl Fit {
    /// Resumes this fit from its checkpoint in `folder`, or begins it from `start`. The simple
    /// evaluation stands for random weights.
    pub(crate) fn open(
        mut samples: Samples,
        schedule: Schedule,
        start: &Evaluation,
        folder: &Path,
    ) -> Result<Self, TrainError> {
        if samples.training.is_empty() {
            return Err(TrainError::NoSamples);
        }
        let Schedule { epochs, rate, sequel_weight, seed } = schedule;
        let mut run = crc32fast::Hasher::new_with_initial(start.checksum());
        run.update(format!("{epochs} {rate} {sequel_weight} {seed}").as_bytes());
        run.update(bytemuck::cast_slice(&samples.training));
        let run = run.finalize();

        // Named for the data and the schedule, so that no other fit resumes from it.
        let checkpoint = folder.join(format!("{run:08x}.checkpoint"));
        let optimiser = match start {
            _ if checkpoint.exists() => Optimiser::load(&checkpoint)?,
            Evaluation::Network(network) => Optimiser::new(&Model::from_network(network)),
            Evaluation::Simple => Optimiser::new(&Model::random(&mut random(seed, u64::MAX))),
        };
        samples.training.shuffle(&mut random(seed, 0));
        Ok(Self { samples, schedule, optimiser, checkpoint })
    }

    pub(crate) fn epochs_done(&self) -> u32 {
        self.optimiser.epochs_done
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.epochs_done() >= self.schedule.epochs
    }

    pub(crate) fn batches_per_epoch(&self) -> usize {
        self.samples.training.len().div_ceil(BATCH)
    }

    /// Runs the next epoch on the current rayon pool, and gives its mean loss. After an error, open
    /// the fit again.
    pub(crate) fn run_epoch(&mut self, job: &Job) -> Result<f64, TrainError> {
        let epoch = self.epochs_done() as usize;
        let per_epoch = self.batches_per_epoch();
        let mut slices: Vec<&[Sample]> = self.samples.training.chunks(SLICE).collect();
        slices.shuffle(&mut random(self.schedule.seed, 1 + epoch as u64));
        let mut gradients = vec![Model::zeroed(); BATCH / SLICE];
        let mut total_loss = 0.0;
        for (batch, step) in slices.chunks(BATCH / SLICE).zip(epoch * per_epoch..) {
            let model = &self.optimiser.model;
            let weight = self.schedule.sequel_weight;
            let work = batch.par_iter().zip(&mut gradients);
            total_loss += work
                .map(|(slice, gradient)| backpropagate(model, slice, weight, gradient))
                .sum::<f64>();

            let remaining = 1.0 - step as f32 / (per_epoch as f32 * self.schedule.epochs as f32);
            let rate = self.schedule.rate * remaining.min((step + 1) as f32 / WARM_UP_BATCHES);
            let (sum, others) = gradients[..batch.len()].split_at_mut(1);
            dispatch!(Simd::chosen(), isa => isa.enter(#[inline(always)] || {
                for other in &*others {
                    sum[0].floats_mut().iter_mut().zip(other.floats()).for_each(|(sum, term)| *sum += term);
                }
                self.optimiser.step(&sum[0], rate);
            }));
            job.progress.advance(1);
            job.cancel.check()?;
        }
        self.optimiser.epochs_done += 1;
        self.optimiser.save(&self.checkpoint)?;
        Ok(total_loss / self.samples.training.len() as f64)
    }

    /// The mean loss on the samples that training never sees.
    pub(crate) fn held_out_loss(&self) -> f64 {
        let loss = |sample: &Sample| {
            let (value, _) =
                Value::with_slope(self.optimiser.model.forward(&sample.position()).centimen);
            f64::from(value.0 - sample.target(self.schedule.sequel_weight).0).powi(2)
        };
        self.samples.held_out.par_iter().map(loss).sum::<f64>() / self.samples.held_out.len() as f64
    }

    pub(crate) fn network(&self) -> Box<Network> {
        self.optimiser.model.quantised()
    }
}

/// Sets `gradient` to that of the loss on `samples`, and gives the loss.
fn backpropagate(
    model: &Model,
    samples: &[Sample],
    sequel_weight: f32,
    gradient: &mut Model,
) -> f64 {
    gradient.floats_mut().fill(0.0);
    dispatch!(Simd::chosen(), isa => isa.enter(#[inline(always)] || {
        let mut loss = 0.0;
        for sample in samples {
            loss += f64::from(model.backward(&sample.position(), sample.target(sequel_weight), gradient));
        }
        loss
    }))
}
