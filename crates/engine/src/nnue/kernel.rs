//! The integer steps from the accumulator to the second layer, for each instruction set.
//!
//! A set spells out only the steps that the compiler does not vectorise well for it. Products are
//! at most 127, so no 16-bit sum saturates and every version is exact.

use super::{
    PatternRow,
    network::{Accumulator, PRODUCTS, SECOND, WeightBlock},
};
use whilter_sys::cpu::{self, Isa};

type Weights = [WeightBlock; PRODUCTS / 4];

/// An instruction set that can run the network.
pub trait Kernel: Isa {
    /// Whether the whole accumulator fits in its vector registers at once.
    const HOLDS_ACCUMULATOR: bool = false;

    /// Multiplies the two halves of the clipped accumulator. A product fires only when two patterns
    /// are both present, and it halves the work of the next layer.
    #[inline(always)]
    fn products(self, accumulator: &Accumulator) -> [u8; PRODUCTS] {
        let mut products = [0; PRODUCTS];
        for (index, product) in products.iter_mut().enumerate() {
            let clipped = |index: usize| accumulator.0[index].clamp(0, 255) as u16;
            *product = ((clipped(index) * clipped(index + PRODUCTS) + 256) >> 9) as u8;
        }
        products
    }

    /// What the patterns' `rows` add to each neuron.
    #[inline(always)]
    fn pattern_sums<'a>(self, rows: impl Iterator<Item = &'a PatternRow>) -> [i16; SECOND] {
        let mut sums = [0; SECOND];
        for row in rows {
            for (sum, &weight) in sums.iter_mut().zip(row) {
                *sum += i16::from(weight);
            }
        }
        sums
    }

    /// The dot product of `inputs` with the weights of each neuron.
    fn second_layer(self, inputs: &[u8; PRODUCTS], weights: &Weights) -> [i32; SECOND];
}

/// Each four inputs with their weights.
#[inline(always)]
fn blocks<'a>(
    inputs: &'a [u8; PRODUCTS],
    weights: &'a Weights,
) -> impl Iterator<Item = (&'a [u8; 4], &'a WeightBlock)> {
    inputs.as_chunks().0.iter().zip(weights)
}

impl Kernel for cpu::Scalar {
    #[inline(always)]
    fn second_layer(self, inputs: &[u8; PRODUCTS], weights: &Weights) -> [i32; SECOND] {
        let mut dots = [0; SECOND];
        for (four, block) in blocks(inputs, weights).filter(|(four, _)| **four != [0; 4]) {
            for (dot, weights) in dots.iter_mut().zip(block) {
                *dot += (0..4).map(|i| i32::from(four[i]) * i32::from(weights[i])).sum::<i32>();
            }
        }
        dots
    }
}

#[cfg(target_arch = "x86_64")]
impl Kernel for cpu::Avx2 {
    #[inline(always)]
    fn products(self, accumulator: &Accumulator) -> [u8; PRODUCTS] {
        use std::arch::x86_64::*;
        let [left, right]: &[[[__m256i; 2]; PRODUCTS / 32]; 2] = bytemuck::cast_ref(accumulator);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(255));
            let mut products = [zero; PRODUCTS / 32];
            for (index, product) in products.iter_mut().enumerate() {
                let mut pair = [zero; 2];
                for half in 0..2 {
                    // A negative right factor needs no clipping: the packing makes its product zero.
                    let left = _mm256_min_epi16(_mm256_max_epi16(left[index][half], zero), one);
                    let right = _mm256_min_epi16(right[index][half], one);
                    pair[half] = _mm256_mulhrs_epi16(_mm256_slli_epi16::<6>(left), right);
                }
                *product = _mm256_permute4x64_epi64::<0xD8>(_mm256_packus_epi16(pair[0], pair[1]));
            }
            bytemuck::cast(products)
        }
    }

    #[inline(always)]
    fn pattern_sums<'a>(self, rows: impl Iterator<Item = &'a PatternRow>) -> [i16; SECOND] {
        use std::arch::x86_64::*;
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let mut sums = _mm256_setzero_si256();
            for &row in rows {
                sums = _mm256_add_epi16(sums, _mm256_cvtepi8_epi16(bytemuck::cast(row)));
            }
            bytemuck::cast(sums)
        }
    }

    #[inline(always)]
    fn second_layer(self, inputs: &[u8; PRODUCTS], weights: &Weights) -> [i32; SECOND] {
        use std::arch::x86_64::*;
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            // About half of the blocks have no input but zeros, and are not worth multiplying.
            let mut active = 0;
            for (index, vector) in inputs.as_chunks::<32>().0.iter().enumerate() {
                let nonzero = _mm256_cmpgt_epi32(bytemuck::cast(*vector), _mm256_setzero_si256());
                active |= (_mm256_movemask_ps(_mm256_castsi256_ps(nonzero)) as u64) << (8 * index);
            }
            let mut dots = [_mm256_setzero_si256(); SECOND / 8];
            while active != 0 {
                let index = active.trailing_zeros() as usize;
                active &= active - 1;
                let four = &inputs.as_chunks().0[index];
                let block = &weights[index];
                let four = _mm256_set1_epi32(i32::from_le_bytes(*four));
                let vectors: [__m256i; SECOND / 8] = bytemuck::cast(*block);
                for (dot, weights) in dots.iter_mut().zip(vectors) {
                    let pairs = _mm256_maddubs_epi16(four, weights);
                    *dot = _mm256_add_epi32(*dot, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
                }
            }
            bytemuck::cast(dots)
        }
    }
}

#[cfg(target_arch = "x86_64")]
impl Kernel for cpu::Avx512 {
    const HOLDS_ACCUMULATOR: bool = true;

    #[inline(always)]
    fn second_layer(self, inputs: &[u8; PRODUCTS], weights: &Weights) -> [i32; SECOND] {
        use std::arch::x86_64::*;
        // A broadcast from memory is free, where one from a register takes a shuffle.
        let inputs = std::hint::black_box(inputs);
        // SAFETY: `self` proves that the processor has AVX-512 with VNNI.
        unsafe {
            // Several sums, since each step must wait for the last one on the same sum.
            let mut sums = [_mm512_setzero_si512(); 8];
            for (inputs, blocks) in
                inputs.as_chunks::<32>().0.iter().zip(weights.as_chunks::<8>().0)
            {
                for ((sum, four), block) in sums.iter_mut().zip(inputs.as_chunks().0).zip(blocks) {
                    let four = _mm512_set1_epi32(i32::from_le_bytes(*four));
                    *sum = _mm512_dpbusd_epi32(*sum, four, bytemuck::cast(*block));
                }
            }
            let mut dots = _mm512_setzero_si512();
            for sum in sums {
                dots = _mm512_add_epi32(dots, sum);
            }
            bytemuck::cast(dots)
        }
    }
}

#[cfg(target_arch = "aarch64")]
impl Kernel for cpu::Neon {
    #[inline(always)]
    fn second_layer(self, inputs: &[u8; PRODUCTS], weights: &Weights) -> [i32; SECOND] {
        use std::arch::aarch64::*;
        // SAFETY: `self` proves that the processor has NEON.
        unsafe {
            let mut dots = [vdupq_n_s32(0); SECOND / 4];
            for (four, block) in blocks(inputs, weights) {
                let four = vreinterpretq_s8_s32(vdupq_n_s32(i32::from_le_bytes(*four)));
                let vectors: [int8x16_t; SECOND / 4] = bytemuck::cast(*block);
                for (dot, weights) in dots.iter_mut().zip(vectors) {
                    let low = vmull_s8(vget_low_s8(four), vget_low_s8(weights));
                    *dot = vpadalq_s16(*dot, vpaddq_s16(low, vmull_high_s8(four, weights)));
                }
            }
            bytemuck::cast(dots)
        }
    }
}
