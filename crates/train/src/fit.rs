//! Fitting the model to samples, an epoch at a time.

use std::path::{Path, PathBuf};

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::{
    TrainError,
    label::Value,
    model::Model,
    optimiser::Optimiser,
    patterns::{Patterns, Row},
    random,
    sample::{Sample, Samples},
};
use whilter_engine::nnue::{Evaluation, Network};
use whilter_game::rules::Position;
use whilter_sys::{
    cpu::{Isa, Simd, dispatch},
    job::Job,
};

/// The samples that one thread takes at a time. Its size is fixed, so that the result does not
/// depend on the number of threads.
const SLICE: usize = 1024;
const BATCH: usize = 4 * SLICE;
const WARM_UP_BATCHES: f32 = 200.0;

/// How a fit runs.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub epochs: u32,
    /// The learning rate at the start; it falls in a line to zero.
    pub rate: f32,
    /// The share of each target that comes from the rest of the game rather than the search.
    pub return_weight: f32,
    pub seed: u64,
}

/// A fit under way, saved after every epoch.
pub struct Fit {
    samples: Samples,
    schedule: Schedule,
    optimiser: Box<Optimiser>,
    patterns: Patterns,
    checkpoint: PathBuf,
}

/// The gradient of the loss on one slice.
#[derive(Clone)]
struct Gradient {
    layers: Box<Model>,
    /// For each position, the slope in the sums of its patterns.
    patterns: Vec<(Position, Row)>,
}

impl Fit {
    /// Resumes this fit from its checkpoint in `folder`, or begins it from `start`. The simple
    /// evaluation stands for random weights.
    pub fn open(
        mut samples: Samples,
        schedule: Schedule,
        start: &Evaluation,
        folder: &Path,
    ) -> Result<Self, TrainError> {
        if samples.training.is_empty() {
            return Err(TrainError::NoSamples);
        }
        let Schedule { epochs, rate, return_weight, seed } = schedule;
        let mut run = crc32fast::Hasher::new_with_initial(start.checksum());
        run.update(format!("{epochs} {rate} {return_weight} {seed}").as_bytes());
        run.update(bytemuck::cast_slice(&samples.training));
        let run = run.finalize();

        // Named for the data and the schedule, so that no other fit resumes from it.
        let checkpoint = folder.join(format!("{run:08x}.checkpoint"));
        let (optimiser, patterns) = match start {
            _ if checkpoint.exists() => Optimiser::load(&checkpoint)?,
            Evaluation::Network(network) => (
                Optimiser::new(&Model::from_layers(&network.layers)),
                Patterns::from_network(network),
            ),
            Evaluation::Simple => {
                (Optimiser::new(&Model::random(&mut random(seed, u64::MAX))), Patterns::zeroed())
            }
        };
        samples.training.shuffle(&mut random(seed, 0));
        Ok(Self { samples, schedule, optimiser, patterns, checkpoint })
    }

    pub fn epochs_done(&self) -> u32 {
        self.optimiser.epochs_done
    }

    pub fn is_finished(&self) -> bool {
        self.epochs_done() >= self.schedule.epochs
    }

    pub fn batches_per_epoch(&self) -> usize {
        self.samples.training.len().div_ceil(BATCH)
    }

    /// Runs the next epoch on the current rayon pool, and gives its mean loss. After an error, open
    /// the fit again.
    pub fn run_epoch(&mut self, job: &Job) -> Result<f64, TrainError> {
        debug_assert!(!self.is_finished(), "the rate would fall below zero");
        let epoch = self.epochs_done() as usize;
        let per_epoch = self.batches_per_epoch();
        let mut slices: Vec<&[Sample]> = self.samples.training.chunks(SLICE).collect();
        slices.shuffle(&mut random(self.schedule.seed, 1 + epoch as u64));
        let empty = Gradient { layers: Model::zeroed(), patterns: Vec::new() };
        let mut gradients = vec![empty; BATCH / SLICE];
        let mut total_loss = 0.0;
        for (batch, step) in slices.chunks(BATCH / SLICE).zip(epoch * per_epoch..) {
            let work = batch.par_iter().zip(&mut gradients);
            total_loss +=
                work.map(|(slice, gradient)| self.backpropagate(slice, gradient)).sum::<f64>();

            let remaining = 1.0 - step as f32 / (per_epoch as f32 * self.schedule.epochs as f32);
            let rate = self.schedule.rate * remaining.min((step + 1) as f32 / WARM_UP_BATCHES);
            let gradients = &mut gradients[..batch.len()];
            let optimiser = &mut self.optimiser;
            let patterns = &mut self.patterns;
            dispatch!(Simd::chosen(), isa => isa.enter(#[inline(always)] || {
                patterns.step(&gradients.iter().flat_map(|it| &it.patterns).collect::<Vec<_>>(), rate);
                let (sum, others) = gradients.split_first_mut().expect("a batch is not empty");
                for other in others {
                    let terms = sum.layers.floats_mut().iter_mut().zip(other.layers.floats());
                    terms.for_each(|(sum, term)| *sum += term);
                }
                optimiser.step(&sum.layers, rate);
            }));
            job.progress.advance(1);
            job.cancel.check()?;
        }
        self.optimiser.epochs_done += 1;
        self.optimiser.save(&self.patterns, &self.checkpoint)?;
        Ok(total_loss / self.samples.training.len() as f64)
    }

    /// The mean loss on the samples that training never sees.
    pub fn held_out_loss(&self) -> f64 {
        let loss = |sample: &Sample| {
            let pass = self.optimiser.model.forward(&sample.position(), &self.patterns);
            let (value, _) = Value::with_slope(pass.centimen);
            f64::from(value.0 - sample.target(self.schedule.return_weight).0).powi(2)
        };
        self.samples.held_out.par_iter().map(loss).sum::<f64>() / self.samples.held_out.len() as f64
    }

    pub fn network(&self) -> Network {
        Network { layers: self.optimiser.model.quantised(), patterns: self.patterns.quantised() }
    }

    /// Sets `gradient` to that of the loss on `samples`, and gives the loss.
    fn backpropagate(&self, samples: &[Sample], gradient: &mut Gradient) -> f64 {
        gradient.layers.floats_mut().fill(0.0);
        gradient.patterns.clear();
        let model = &self.optimiser.model;
        dispatch!(Simd::chosen(), isa => isa.enter(#[inline(always)] || {
            let mut loss = 0.0;
            for (index, sample) in samples.iter().enumerate() {
                if let Some(next) = samples.get(index + 1) {
                    self.patterns.prefetch(&next.position());
                }
                let position = sample.position();
                let target = sample.target(self.schedule.return_weight);
                let (error, slope) = model.backward(&position, &self.patterns, target, &mut gradient.layers);
                loss += f64::from(error);
                gradient.patterns.push((position, slope));
            }
            loss
        }))
    }
}
