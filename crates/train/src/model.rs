//! The network in floats, with the gradient of its loss.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use rand::RngExt;

use super::{
    Random,
    label::Value,
    patterns::{Patterns, Row},
};
use whilter_engine::nnue::{
    ACCUMULATOR_ONE, ACCUMULATOR_WIDTH, Features, INPUTS, OUTPUT_UNIT, PHASES, PRODUCTS, SECOND,
    THIRD, material, phase,
    widen::{NARROW_PRODUCTS, Part},
};
use whilter_game::rules::Position;

/// Where the quantised network clips its first layer.
const CLIP: f32 = 255.0 / ACCUMULATOR_ONE;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Head {
    pub(super) second_weights: [[f32; PRODUCTS]; SECOND],
    pub(super) second_biases: [f32; SECOND],
    pub(super) third_weights: [[f32; THIRD]; SECOND],
    pub(super) third_biases: [f32; THIRD],
    pub(super) output_weights: [f32; THIRD],
    pub(super) output_bias: f32,
    padding: [f32; 15],
}

/// A float for each weight: the weight itself, its gradient, or an optimiser's average.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Model {
    pub(super) first_weights: [[f32; ACCUMULATOR_WIDTH]; INPUTS],
    pub(super) first_biases: [f32; ACCUMULATOR_WIDTH],
    pub(super) heads: [Head; PHASES],
}

/// Each layer's outputs for one position.
pub(super) struct Pass {
    clipped: [f32; ACCUMULATOR_WIDTH],
    products: [f32; PRODUCTS],
    second: [f32; SECOND],
    third: [f32; THIRD],
    pub(super) centimen: f32,
}

impl Model {
    pub(super) fn zeroed() -> Box<Self> {
        bytemuck::zeroed_box()
    }

    /// Its layout in a checkpoint of version 1.
    pub(super) fn narrow_parts() -> Vec<Part> {
        let row = NARROW_PRODUCTS * size_of::<f32>();
        let mut head = vec![Part::Padded(row); SECOND];
        head.push(Part::Kept(size_of::<Head>() - offset_of!(Head, second_biases)));
        [vec![Part::Repeated(row); 2 * (INPUTS + 1)], head.repeat(PHASES)].concat()
    }

    /// Small random weights, with biases that start every neuron alive.
    pub(super) fn random(random: &mut Random) -> Box<Self> {
        let mut model = Self::zeroed();
        let mut scatter = |weights: &mut [f32], reach: f32| {
            weights.fill_with(|| random.random_range(-reach..reach))
        };
        scatter(model.first_weights.as_flattened_mut(), 0.12);
        model.first_biases.fill(0.3);
        let head = &mut model.heads[0];
        scatter(head.second_weights.as_flattened_mut(), 0.15);
        scatter(head.third_weights.as_flattened_mut(), 0.4);
        scatter(&mut head.output_weights, 0.2);
        head.second_biases.fill(0.3);
        head.third_biases.fill(0.1);
        // Heads that start alike ask the same of the layer that they share.
        model.heads = [*head; PHASES];
        model
    }

    #[inline(always)]
    pub(super) fn floats(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    #[inline(always)]
    pub(super) fn floats_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    #[inline(always)]
    pub(super) fn forward(&self, position: &Position, patterns: &Patterns) -> Pass {
        let mut clipped = [0.0; ACCUMULATOR_WIDTH];
        // A block at a time, so that its sums stay in registers across the rows.
        for (block, out) in clipped.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            let mut sums = self.first_biases.as_chunks::<64>().0[block];
            for input in Features::of(position).inputs(position.turn()) {
                add_scaled(&mut sums, 1.0, &self.first_weights[input].as_chunks().0[block]);
            }
            for (out, sum) in out.iter_mut().zip(sums) {
                *out = sum.clamp(0.0, CLIP);
            }
        }
        let mut products = [0.0; PRODUCTS];
        for (index, product) in products.iter_mut().enumerate() {
            *product = clipped[index] * clipped[index + PRODUCTS];
        }

        let head = &self.heads[phase(position)];
        let mut second = head.second_biases;
        add_scaled(&mut second, 1.0, &patterns.sums(position));
        let mut third = head.third_biases;
        for (neuron, output) in second.iter_mut().enumerate() {
            *output = (*output + dot(&head.second_weights[neuron], &products)).max(0.0);
            add_scaled(&mut third, *output, &head.third_weights[neuron]);
        }
        third.iter_mut().for_each(|output| *output = output.max(0.0));
        let output = head.output_bias + dot(&head.output_weights, &third);
        Pass {
            clipped,
            products,
            second,
            third,
            centimen: output * OUTPUT_UNIT + material(position) as f32,
        }
    }

    /// Adds to `gradient` that of the squared error on one position, and gives the error and its
    /// slope in the sums of the patterns.
    #[inline(always)]
    pub(super) fn backward(
        &self,
        position: &Position,
        patterns: &Patterns,
        target: Value,
        gradient: &mut Self,
    ) -> (f32, Row) {
        let pass = self.forward(position, patterns);
        let (value, slope) = Value::with_slope(pass.centimen);
        let error = value.0 - target.0;
        let head = &self.heads[phase(position)];
        let head_gradient = &mut gradient.heads[phase(position)];

        let d_output = 2.0 * error * slope * OUTPUT_UNIT;
        head_gradient.output_bias += d_output;
        add_scaled(&mut head_gradient.output_weights, d_output, &pass.third);

        let mut d_third = head.output_weights;
        for (d, output) in d_third.iter_mut().zip(pass.third) {
            *d *= if output > 0.0 { d_output } else { 0.0 };
        }
        add_scaled(&mut head_gradient.third_biases, 1.0, &d_third);

        let mut d_products = [0.0; PRODUCTS];
        let mut d_seconds = [0.0; SECOND];
        for neuron in (0..SECOND).filter(|&neuron| pass.second[neuron] > 0.0) {
            add_scaled(&mut head_gradient.third_weights[neuron], pass.second[neuron], &d_third);
            let d_second = dot(&head.third_weights[neuron], &d_third);
            d_seconds[neuron] = d_second;
            add_scaled(&mut head_gradient.second_weights[neuron], d_second, &pass.products);
            add_scaled(&mut d_products, d_second, &head.second_weights[neuron]);
        }

        add_scaled(&mut head_gradient.second_biases, 1.0, &d_seconds);

        let mut d_sums = [0.0; ACCUMULATOR_WIDTH];
        let unclipped = |sum: f32| if (sum > 0.0) & (sum < CLIP) { 1.0 } else { 0.0 };
        for (index, d_product) in d_products.into_iter().enumerate() {
            let left = pass.clipped[index];
            let right = pass.clipped[index + PRODUCTS];
            d_sums[index] = d_product * right * unclipped(left);
            d_sums[index + PRODUCTS] = d_product * left * unclipped(right);
        }
        add_scaled(&mut gradient.first_biases, 1.0, &d_sums);
        for input in Features::of(position).inputs(position.turn()) {
            add_scaled(&mut gradient.first_weights[input], 1.0, &d_sums);
        }
        (error * error, d_seconds)
    }
}

#[inline(always)]
pub(super) fn add_scaled<const N: usize>(sums: &mut [f32; N], factor: f32, terms: &[f32; N]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

/// Summed in lanes, since the compiler may not reorder floats to vectorise a plain sum.
#[inline(always)]
pub(super) fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 16];
    for (left, right) in left.as_chunks::<16>().0.iter().zip(right.as_chunks::<16>().0) {
        for lane in 0..16 {
            lanes[lane] += left[lane] * right[lane];
        }
    }
    // Left to itself, the compiler narrows the loop above to suit these sums.
    let lanes = std::hint::black_box(lanes);
    let mut quarter = [0.0; 4];
    for (lane, sum) in quarter.iter_mut().enumerate() {
        *sum = (lanes[lane] + lanes[lane + 4]) + (lanes[lane + 8] + lanes[lane + 12]);
    }
    (quarter[0] + quarter[2]) + (quarter[1] + quarter[3])
}

#[cfg(test)]
mod tests {
    use super::*;
    use whilter_engine::nnue::widen::widened;
    use whilter_sys::storage::decode_plain;

    #[test]
    fn widening_puts_each_weight_in_its_place() {
        // Each narrow weight is its own index, and a head has 2,656 of them.
        const HEADS_START: usize = 129 * 256;
        let narrow: Vec<f32> = (0..HEADS_START + PHASES * 2656).map(|index| index as f32).collect();
        let wide = widened(bytemuck::cast_slice(&narrow), &Model::narrow_parts()).unwrap();
        let model: Box<Model> = decode_plain(&wide).unwrap();
        let row = [0, 128, 256, 384].map(|sum| model.first_weights[1][sum]);
        assert_eq!(row, [256.0, 256.0, 384.0, 384.0]);
        let head = &model.heads[1];
        let start = (HEADS_START + 2656) as f32;
        assert_eq!([head.second_weights[1][0], head.second_weights[1][128]], [start + 128.0, 0.0]);
        assert_eq!(head.second_biases[0], start + 2048.0);
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let mut model = Model::random(&mut crate::random(1, 0));
        let position = "W:WK6,19,21,22,28:B3,9,11,12,K31".parse().unwrap();
        let mut gradient = Model::zeroed();
        let mut unused = Model::zeroed();
        let patterns = Patterns::zeroed();
        let (_, d_patterns) = model.backward(&position, &patterns, Value(0.7), &mut gradient);
        assert_eq!(d_patterns, gradient.heads[phase(&position)].second_biases);
        let steep = gradient.floats().iter().enumerate().filter(|(_, slope)| slope.abs() > 0.01);
        let mut checked = 0;
        for (index, slope) in steep.step_by(7) {
            let mut loss_after = |change: f32| {
                model.floats_mut()[index] += change;
                model.backward(&position, &patterns, Value(0.7), &mut unused).0
            };
            let measured = (loss_after(2e-4) - loss_after(-4e-4)) / 4e-4;
            loss_after(2e-4);
            assert!(
                (measured - slope).abs() < 0.003 + 0.03 * slope.abs(),
                "{index}: {measured} {slope}"
            );
            checked += 1;
        }
        assert!(checked > 100, "{checked}");
    }
}
