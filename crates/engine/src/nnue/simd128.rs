//! The whole pass through the network in WebAssembly's vectors, with the same bits as any other.
//!
//! The compiler vectorises the plain code badly for this target, and there is no dot product of
//! bytes, so here every step is written out. The npm package's tests compare the two.

use std::arch::wasm32::*;

use arrayvec::ArrayVec;
use bytemuck::{cast, cast_mut, cast_ref};

use super::{
    Kernel, Network, PATTERN_ONE,
    evaluator::Perspective,
    features::{Features, INPUTS, phase},
    network::{
        ACCUMULATOR_WIDTH, DOT_ONE, FIXED_POINT_ONE, Head, Layers, OUTPUT_UNIT, PRODUCTS,
        ROUNDING_LIMIT, ROUNDING_SHIFT, SECOND, THIRD, to_fixed_point,
    },
    patterns::PatternLookup,
};
use whilter_game::rules::Position;

/// The vectors of each half of the accumulator that stay in registers while rows are added.
const RUN: usize = 4;
const RUNS: usize = ACCUMULATOR_WIDTH / 2 / 8 / RUN;
type Halves = [[[v128; RUN]; RUNS]; 2];
/// A lane for each neuron of the second layer.
type Sums = [v128; SECOND / 4];

/// The even or the odd products, two to each block of weights.
#[derive(Clone, Copy)]
struct Pairs {
    vectors: [v128; PRODUCTS / 16],
    /// A bit for each pair that is not all zeros.
    active: u64,
}

/// The network's output in hundredths of a man.
#[inline(always)]
pub(super) fn output(
    _: impl Kernel,
    network: &Network,
    perspective: &mut Perspective,
    position: &Position,
) -> i32 {
    // There is no prefetch, but nothing waits for these loads until the end.
    let patterns = pattern_sums(&PatternLookup::begin(&network.patterns, position));
    let mut pairs = [Pairs { vectors: [i32x4_splat(0); _], active: 0 }; 2];
    first_layer(&network.layers, perspective, position, &mut pairs);
    let head = &network.layers.heads[phase(position)];

    // The weights are taken as the high bytes of 16-bit lanes, so these are 256 times too large.
    let mut dots = [i32x4_splat(0); _];
    add_dots(&mut dots, head, &pairs[0], |weights| i16x8_shl(weights, 8));
    add_dots(&mut dots, head, &pairs[1], |weights| v128_and(weights, u16x8_splat(0xFF00)));

    let mut second = cast::<_, Sums>(head.second_biases);
    for ((neurons, dot), pattern) in second.iter_mut().zip(dots).zip(patterns) {
        let pattern = i32x4_mul(pattern, i32x4_splat((DOT_ONE / PATTERN_ONE) as i32));
        let sum = i32x4_add(i32x4_shr(dot, 8), i32x4_add(*neurons, pattern));
        let sum = f32x4_convert_i32x4(i32x4_max(sum, i32x4_splat(0)));
        *neurons = f32x4_div(sum, f32x4_splat(DOT_ONE));
    }
    last_layers(head, std::hint::black_box(cast_ref(&second)))
}

#[inline(always)]
fn pattern_sums(lookup: &PatternLookup) -> Sums {
    let (mut low, mut high) = (i16x8_splat(0), i16x8_splat(0));
    for &row in lookup.rows() {
        low = i16x8_add(low, i16x8_extend_low_i8x16(cast(row)));
        high = i16x8_add(high, i16x8_extend_high_i8x16(cast(row)));
    }
    let (first, second) = (i32x4_extend_low_i16x8, i32x4_extend_high_i16x8);
    [first(low), second(low), first(high), second(high)]
}

/// Brings the accumulator up to date, and multiplies its halves while they are in registers.
#[inline(always)]
fn first_layer(
    layers: &Layers,
    view: &mut Perspective,
    position: &Position,
    pairs: &mut [Pairs; 2],
) {
    let features = Features::of(position);
    let (mut gained, mut lost) =
        (ArrayVec::<&Halves, INPUTS>::new(), ArrayVec::<&Halves, INPUTS>::new());
    let row = |input: usize| cast_ref(&layers.first_weights[input]);
    gained.extend(features.without(view.features).inputs(position.turn()).map(row));
    lost.extend(view.features.without(features).inputs(position.turn()).map(row));
    view.features = features;

    let stored: &mut Halves = cast_mut(&mut view.accumulator);
    for run in 0..RUNS {
        let mut sums = [stored[0][run], stored[1][run]];
        let mut apply = |rows: &[&Halves], add: fn(v128, v128) -> v128| {
            for row in rows {
                for (half, lane) in (0..2 * RUN).map(|index| (index / RUN, index % RUN)) {
                    sums[half][lane] = add(sums[half][lane], row[half][run][lane]);
                }
            }
        };
        apply(&gained, i16x8_add);
        apply(&lost, i16x8_sub);
        [stored[0][run], stored[1][run]] = sums;

        let clip = |sum| i16x8_min(i16x8_max(sum, i16x8_splat(0)), i16x8_splat(255));
        let product = |lane: usize| {
            let product = i16x8_mul(clip(sums[0][lane]), clip(sums[1][lane]));
            u16x8_shr(i16x8_add(product, i16x8_splat(256)), 9)
        };
        for lane in 0..RUN / 2 {
            let (a, b) = (product(2 * lane), product(2 * lane + 1));
            let even = i16x8_shuffle::<0, 2, 4, 6, 8, 10, 12, 14>(a, b);
            let odd = i16x8_shuffle::<1, 3, 5, 7, 9, 11, 13, 15>(a, b);
            for (pairs, vector) in pairs.iter_mut().zip([even, odd]) {
                let index = run * RUN / 2 + lane;
                pairs.vectors[index] = vector;
                let active = i32x4_bitmask(i32x4_gt(vector, i32x4_splat(0)));
                pairs.active |= u64::from(active) << (4 * index);
            }
        }
    }
}

/// Most pairs are zeros, and are not worth multiplying.
#[inline(always)]
fn add_dots(dots: &mut Sums, head: &Head, pairs: &Pairs, pick: impl Fn(v128) -> v128) {
    let (inputs, mut active) = (cast_ref::<_, [i32; PRODUCTS / 4]>(&pairs.vectors), pairs.active);
    while active != 0 {
        let index = active.trailing_zeros() as usize;
        active &= active - 1;
        let pair = i32x4_splat(inputs[index]);
        for (dot, weights) in dots.iter_mut().zip(cast::<_, Sums>(head.second_weights[index])) {
            *dot = i32x4_add(*dot, i32x4_dot_i16x8(pair, pick(weights)));
        }
    }
}

/// The floats of [`Head::forward`], in its order. Half of the neurons fill the registers.
#[inline(always)]
fn last_layers(head: &Head, second: &[[f32; 2]; SECOND / 2]) -> i32 {
    type Row = [[v128; THIRD / 8]; 2];
    let (splat, mut total) = (f32x4_splat, i32x4_splat(0));
    for half in 0..2 {
        let part = |row: &[f32; THIRD]| cast_ref::<_, Row>(row)[half];
        let mut sums = [part(&head.third_biases), [splat(0.0); _]];
        for (inputs, rows) in second.iter().zip(head.third_weights.as_chunks::<2>().0) {
            for parity in 0..2 {
                for (sum, weights) in sums[parity].iter_mut().zip(part(&rows[parity])) {
                    *sum = f32x4_add(*sum, f32x4_mul(splat(inputs[parity]), weights));
                }
            }
        }
        for (lane, weights) in part(&head.output_weights).into_iter().enumerate() {
            let third = f32x4_pmax(splat(0.0), f32x4_add(sums[0][lane], sums[1][lane]));
            let scaled = f32x4_mul(f32x4_mul(third, weights), splat(OUTPUT_UNIT * FIXED_POINT_ONE));
            let scaled = f32x4_pmax(splat(-ROUNDING_LIMIT), scaled);
            let scaled = f32x4_pmin(splat(ROUNDING_LIMIT), scaled);
            let shifted = f32x4_add(scaled, splat(ROUNDING_SHIFT));
            total = i32x4_add(total, i32x4_sub(shifted, splat(ROUNDING_SHIFT)));
        }
    }
    let lanes = cast::<_, [i32; 4]>(total).into_iter();
    lanes.fold(to_fixed_point(head.output_bias), i32::wrapping_add) / FIXED_POINT_ONE as i32
}
