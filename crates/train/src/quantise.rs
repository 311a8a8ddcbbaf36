//! Between the float model and the network that plays.

use super::model::Model;
use whilter_engine::nnue::{ACCUMULATOR_ONE, DOT_ONE, Layers, WEIGHT_ONE};

impl Model {
    /// Keeps the weights where their integers can hold them.
    #[inline(always)]
    pub(super) fn clamp_weights(&mut self) {
        // Twenty-four pieces and a bias, all at the limit, still fit in 16 bits.
        const FIRST_LIMIT: f32 = i16::MAX as f32 / ACCUMULATOR_ONE / 26.0;
        const SECOND_LIMIT: f32 = i8::MAX as f32 / WEIGHT_ONE;
        let clamp = |weights: &mut [f32], limit: f32| {
            weights.iter_mut().for_each(|w| *w = w.clamp(-limit, limit))
        };
        clamp(self.first_weights.as_flattened_mut(), FIRST_LIMIT);
        clamp(&mut self.first_biases, FIRST_LIMIT);
        for head in &mut self.heads {
            clamp(head.second_weights.as_flattened_mut(), SECOND_LIMIT);
        }
    }

    pub(super) fn quantised(&self) -> Box<Layers> {
        let mut layers = bytemuck::zeroed_box::<Layers>();
        let round = |weight: f32| (weight * ACCUMULATOR_ONE).round() as i16;
        layers.first_biases.0 = self.first_biases.map(round);
        for (row, floats) in layers.first_weights.iter_mut().zip(&self.first_weights) {
            row.0 = floats.map(round);
        }
        for (head, floats) in layers.heads.iter_mut().zip(&self.heads) {
            for (neuron, weights) in floats.second_weights.iter().enumerate() {
                for (input, weight) in weights.iter().enumerate() {
                    head.second_weights[input / 4][neuron][input % 4] =
                        (weight * WEIGHT_ONE).round() as i8;
                }
            }
            head.second_biases = floats.second_biases.map(|bias| (bias * DOT_ONE).round() as i32);
            (head.third_weights, head.third_biases) = (floats.third_weights, floats.third_biases);
            (head.output_weights, head.output_bias) = (floats.output_weights, floats.output_bias);
        }
        layers
    }

    pub(super) fn from_layers(layers: &Layers) -> Box<Self> {
        let mut model = Self::zeroed();
        let widen = |weight: i16| f32::from(weight) / ACCUMULATOR_ONE;
        model.first_biases = layers.first_biases.0.map(widen);
        for (floats, row) in model.first_weights.iter_mut().zip(&layers.first_weights) {
            *floats = row.0.map(widen);
        }
        for (floats, head) in model.heads.iter_mut().zip(&layers.heads) {
            for (neuron, weights) in floats.second_weights.iter_mut().enumerate() {
                for (input, weight) in weights.iter_mut().enumerate() {
                    *weight =
                        f32::from(head.second_weights[input / 4][neuron][input % 4]) / WEIGHT_ONE;
                }
            }
            floats.second_biases = head.second_biases.map(|bias| bias as f32 / DOT_ONE);
            (floats.third_weights, floats.third_biases) = (head.third_weights, head.third_biases);
            (floats.output_weights, floats.output_bias) = (head.output_weights, head.output_bias);
        }
        model
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::patterns::Patterns;
    use whilter_engine::nnue::{Evaluation, Evaluator, Network};
    use whilter_game::rules::Position;
    use whilter_sys::cpu::Scalar;

    #[test]
    fn the_float_model_and_the_network_are_one_function() {
        let network = Network::built_in();
        let model = Model::from_layers(&network.layers);
        let patterns = Patterns::from_network(&network);
        assert!(bytemuck::bytes_of(&*model.quantised()) == bytemuck::bytes_of(&*network.layers));
        assert!(patterns.quantised() == network.patterns);
        let mut evaluator = Evaluator::new(Evaluation::Network(network));
        let mut position = Position::START;
        for ply in 0..60 {
            let float = model.forward(&position, &patterns).centimen;
            let integer = evaluator.evaluate(Scalar, &position).0;
            assert!(
                (float - integer as f32).abs() < 6.0 + float.abs() / 20.0,
                "{position}: {float} {integer}"
            );
            let moves = position.legal_moves();
            let Some(&mv) = moves.get(ply % moves.len().max(1)) else { break };
            position = position.play(mv);
        }
    }
}
