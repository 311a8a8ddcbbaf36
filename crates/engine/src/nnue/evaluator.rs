//! Evaluating one position after another, each at the cost of its difference from the last.

use std::sync::Arc;

#[cfg(target_feature = "simd128")]
use super::simd128::output;
use super::{
    Features, Kernel, Layers, Network, material,
    network::{ACCUMULATOR_WIDTH, Accumulator},
    simple,
};
use crate::cache::Cache;
use whilter_game::{rules::Position, score::Score};

/// What judges positions.
#[derive(Clone)]
pub enum Evaluation {
    /// A network.
    Network(Arc<Network>),
    /// The few fixed terms that training starts from.
    Simple,
}

impl Evaluation {
    /// A number that tells one evaluation from another.
    pub fn checksum(&self) -> u32 {
        match self {
            Self::Network(network) => network.checksum(),
            Self::Simple => 0,
        }
    }
}

/// One side's accumulator, and the inputs that it stands for.
#[derive(Clone, Copy)]
pub(super) struct Perspective {
    pub(super) accumulator: Accumulator,
    pub(super) features: Features,
}

/// One thread's evaluation state.
///
/// There is no stack to push and pop. It keeps the accumulator of the last position that it
/// evaluated with each side to move: in a depth-first search that is a near relative of the next
/// one, so a few rows of weights bring it up to date, and nodes that never evaluate cost nothing.
pub struct Evaluator {
    evaluation: Evaluation,
    latest: [Perspective; 2],
    cache: Cache,
}

impl Evaluator {
    /// An evaluator that has seen no position yet.
    pub fn new(evaluation: Evaluation) -> Self {
        Self::with_cache(evaluation, Cache::small())
    }

    /// The same, with the memory that a search thread can put to use.
    pub(crate) fn for_search(evaluation: Evaluation) -> Self {
        Self::with_cache(evaluation, Cache::large())
    }

    fn with_cache(evaluation: Evaluation, cache: Cache) -> Self {
        let accumulator = match &evaluation {
            Evaluation::Network(network) => network.layers.first_biases,
            Evaluation::Simple => Accumulator([0; ACCUMULATOR_WIDTH]),
        };
        Self {
            evaluation,
            latest: [Perspective { accumulator, features: Features::default() }; 2],
            cache,
        }
    }

    /// Whether it judges by this very `evaluation`.
    pub(crate) fn uses(&self, evaluation: &Evaluation) -> bool {
        match (&self.evaluation, evaluation) {
            (Evaluation::Network(ours), Evaluation::Network(other)) => Arc::ptr_eq(ours, other),
            (Evaluation::Simple, Evaluation::Simple) => true,
            _ => false,
        }
    }

    /// Starts fetching what it may remember of the position with this key.
    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        self.cache.prefetch(key);
    }

    /// The score of a position in which the side to move has no capture.
    #[inline(always)]
    pub fn evaluate(&mut self, kernel: impl Kernel, position: &Position) -> Score {
        self.evaluate_keyed(kernel, position, position.key())
    }

    /// The same, for a caller that has the position's key at hand.
    #[inline(always)]
    pub(crate) fn evaluate_keyed(
        &mut self,
        kernel: impl Kernel,
        position: &Position,
        key: u64,
    ) -> Score {
        debug_assert_eq!(key, position.key());
        if let Some(score) = self.cache.get(key) {
            return score;
        }
        let score = kernel.enter(
            #[inline(always)]
            || self.compute(kernel, position),
        );
        self.cache.put(key, score);
        score
    }

    #[inline(always)]
    fn compute<K: Kernel>(&mut self, kernel: K, position: &Position) -> Score {
        let centimen = match &self.evaluation {
            Evaluation::Simple => simple::evaluate(position),
            Evaluation::Network(network) => {
                let perspective = &mut self.latest[position.turn().index()];
                output(kernel, network, perspective, position) + material(position)
            }
        };
        Score(centimen).clamp(-Score::MAX_ESTIMATE, Score::MAX_ESTIMATE)
    }
}

/// The network's output in hundredths of a man.
#[cfg(not(target_feature = "simd128"))]
#[inline(always)]
fn output<K: Kernel>(
    kernel: K,
    network: &Network,
    view: &mut Perspective,
    position: &Position,
) -> i32 {
    // First, so that the rows come from memory while the layers are worked out.
    let lookup = super::patterns::PatternLookup::begin(&network.patterns, position);
    let layers = &network.layers;
    if K::HOLDS_ACCUMULATOR {
        view.update::<ACCUMULATOR_WIDTH>(layers, position);
    } else {
        view.update::<{ ACCUMULATOR_WIDTH / 2 }>(layers, position);
    }
    layers.heads[super::phase(position)].forward(kernel, &view.accumulator, &lookup)
}

impl Perspective {
    /// Takes `RUN` neurons at a time through all the rows, so that they can stay in registers.
    ///
    /// Wrapping arithmetic makes the result independent of the path taken, whatever the weights.
    #[inline(always)]
    fn update<const RUN: usize>(&mut self, layers: &Layers, position: &Position) {
        let features = Features::of(position);
        let gained = features.without(self.features);
        let lost = self.features.without(features);
        for (run, stored) in self.accumulator.0.as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
            let row = |input: usize| &layers.first_weights[input].0.as_chunks::<RUN>().0[run];
            let mut sums = *stored;
            for input in gained.inputs(position.turn()) {
                for (sum, weight) in sums.iter_mut().zip(row(input)) {
                    *sum = sum.wrapping_add(*weight);
                }
            }
            for input in lost.inputs(position.turn()) {
                for (sum, weight) in sums.iter_mut().zip(row(input)) {
                    *sum = sum.wrapping_sub(*weight);
                }
            }
            *stored = sums;
        }
        self.features = features;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::{Rng, SeedableRng};

    use super::*;
    use whilter_game::rules::testing::{any_position, seeded};
    use whilter_sys::cpu::{Scalar, Simd, dispatch};

    /// The built-in network with random bytes in its integer layers, to reach their extremes.
    fn extreme_network() -> Arc<Network> {
        let mut network = Network::built_in();
        let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
        let weights = Arc::make_mut(&mut network);
        rng.fill_bytes(bytemuck::cast_slice_mut(&mut weights.layers.first_weights));
        rng.fill_bytes(bytemuck::cast_slice_mut(weights.patterns.to_mut()));
        for head in &mut weights.layers.heads {
            rng.fill_bytes(bytemuck::cast_slice_mut(&mut head.second_weights));
        }
        network
    }

    proptest! {
        #![proptest_config(seeded(30))]

        #[test]
        fn updates_match_a_recomputation_on_every_instruction_set(
            positions in prop::collection::vec(any_position(), 30),
        ) {
            for evaluation in [Network::built_in(), extreme_network()].map(Evaluation::Network) {
                for simd in Simd::available() {
                    let mut running = Evaluator::new(evaluation.clone());
                    for position in &positions {
                        let updated = dispatch!(simd, isa => running.evaluate(isa, position));
                        let afresh = Evaluator::new(evaluation.clone()).evaluate(Scalar, position);
                        prop_assert_eq!(updated, afresh, "{} on {}", position, simd);
                    }
                }
            }
        }

        #[test]
        fn both_colours_are_judged_alike(position in any_position()) {
            for evaluation in [Evaluation::Network(Network::built_in()), Evaluation::Simple] {
                let mut evaluator = Evaluator::new(evaluation);
                let score = evaluator.evaluate(Scalar, &position);
                prop_assert_eq!(score, evaluator.evaluate(Scalar, &position.mirrored()));
            }
        }
    }
}
