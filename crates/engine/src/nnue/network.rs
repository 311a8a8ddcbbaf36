//! The network's weights, their file, and the pass from the accumulator to a score.

use std::{borrow::Cow, mem::offset_of, path::Path, sync::Arc};

use bytemuck::{Pod, Zeroable};
use once_cell::sync::Lazy;

use super::{
    INPUTS, Kernel, PATTERN_ONE, PATTERNS, PHASES, PatternRow,
    patterns::PatternLookup,
    widen::{NARROW_PRODUCTS, Part, narrowed, widened},
};
use whilter_sys::storage::{self, Fault, FileError, Format};

/// The width of the first layer.
pub const ACCUMULATOR_WIDTH: usize = 512;
/// Its outputs: each is the product of two clipped values of the accumulator.
pub const PRODUCTS: usize = ACCUMULATOR_WIDTH / 2;
/// The width of the second layer.
pub const SECOND: usize = 16;
/// The width of the third layer.
pub const THIRD: usize = 32;

/// The integer that stands for 1.0 in the first layer's weights and the accumulator.
pub const ACCUMULATOR_ONE: f32 = 256.0;
/// The same for the second layer's weights.
pub const WEIGHT_ONE: f32 = 64.0;
/// The same for the second layer's biases and dot products. A product of 1.0 is 128.
pub const DOT_ONE: f32 = 128.0 * WEIGHT_ONE;
/// The hundredths of a man that an output of 1.0 stands for.
pub const OUTPUT_UNIT: f32 = 50.0;

const FORMAT: Format = Format { name: "network", magic: *b"WHILTNET", version: 3 };
const _: () = assert!(cfg!(target_endian = "little"), "weights are stored as they lie in memory");

/// A value for each neuron of the first layer.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Accumulator(pub [i16; ACCUMULATOR_WIDTH]);

/// The weights from four consecutive products to each neuron of the second layer: the shape
/// that byte dot-product instructions take.
pub(super) type WeightBlock = [[i8; 4]; SECOND];

/// The layers after the first, for one phase. The last two are too small to be worth quantising.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Head {
    pub second_weights: [WeightBlock; PRODUCTS / 4],
    pub second_biases: [i32; SECOND],
    pub third_weights: [[f32; THIRD]; SECOND],
    pub third_biases: [f32; THIRD],
    pub output_weights: [f32; THIRD],
    pub output_bias: f32,
    padding: [f32; 15],
}

/// The weights of the layers. They are the whole body of a file of version 2.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Layers {
    /// What each input adds to the accumulator.
    pub first_weights: [Accumulator; INPUTS],
    /// The accumulator of an empty board.
    pub first_biases: Accumulator,
    /// The later layers, for each phase of the game.
    pub heads: [Head; PHASES],
}

/// All weights, in the order that they have in a network file.
#[derive(Clone)]
pub struct Network {
    /// All but the patterns.
    pub layers: Box<Layers>,
    /// There are [`PATTERNS`]. Those in the program are used where they lie, for a quick start.
    pub patterns: Cow<'static, [PatternRow]>,
}

impl Network {
    /// The network inside the program.
    pub fn built_in() -> Arc<Self> {
        static NETWORK: Lazy<Arc<Network>> = Lazy::new(|| {
            let (layers, patterns) =
                whilter_network::FILE[Format::HEADER_BYTES..].split_at(size_of::<Layers>());
            let layers = storage::decode_plain(layers).expect("it was cut to this size");
            Arc::new(Network { layers, patterns: Cow::Borrowed(bytemuck::cast_slice(patterns)) })
        });
        NETWORK.clone()
    }

    /// The network in the bytes of a file of any version.
    pub fn from_file_bytes(file: &[u8]) -> Result<Arc<Self>, Fault> {
        let (version, body) = FORMAT.unseal(file)?;
        Self::decode(version, body)
    }

    /// The network in a file of any version.
    pub fn load(path: &Path) -> Result<Arc<Self>, FileError> {
        FORMAT.load(path, Self::decode)
    }

    /// Files before version 3 have no patterns, and rows of zeros change no score.
    fn decode(version: u32, body: &[u8]) -> Result<Arc<Self>, Fault> {
        let mut patterns = vec![[0; SECOND]; PATTERNS];
        let layers = match version {
            1 => storage::decode_plain(&widened(body, &Self::narrow_parts())?)?,
            2 => storage::decode_plain(body)?,
            _ => {
                let parts = body.split_at_checked(size_of::<Layers>());
                let (layers, rows) = parts
                    .filter(|(_, rows)| rows.len() == size_of_val(&*patterns))
                    .ok_or(Fault::WRONG_LENGTH)?;
                patterns.copy_from_slice(bytemuck::cast_slice(rows));
                storage::decode_plain(layers)?
            }
        };
        Ok(Arc::new(Self { layers, patterns: patterns.into() }))
    }

    fn body(&self) -> Vec<u8> {
        [bytemuck::bytes_of(&*self.layers), bytemuck::cast_slice(&self.patterns)].concat()
    }

    /// The layout of a body of version 1.
    fn narrow_parts() -> Vec<Part> {
        let half_row = Part::Repeated(NARROW_PRODUCTS * size_of::<i16>());
        let head = [
            Part::Padded(NARROW_PRODUCTS * SECOND),
            Part::Kept(size_of::<Head>() - offset_of!(Head, second_biases)),
        ];
        [vec![half_row; 2 * (INPUTS + 1)], head.repeat(PHASES)].concat()
    }

    /// The checksum of its weights. A network of an earlier version keeps that of its file, since
    /// the files of an unfinished round of training are named by it.
    pub(super) fn checksum(&self) -> u32 {
        if self.patterns.iter().any(|row| *row != [0; SECOND]) {
            return crc32fast::hash(&self.body());
        }
        let body = bytemuck::bytes_of(&*self.layers);
        crc32fast::hash(narrowed(body, &Self::narrow_parts()).as_deref().unwrap_or(body))
    }

    /// The network as a file of the newest version.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.seal(&self.body())
    }
}

impl Head {
    /// The output in hundredths of a man.
    ///
    /// Rust neither reorders nor fuses float operations, so every instruction set gives the same
    /// bits. For the same reason the sums are split by hand, to keep their chains short.
    #[inline(always)]
    pub(super) fn forward(
        &self,
        kernel: impl Kernel,
        accumulator: &Accumulator,
        lookup: &PatternLookup,
    ) -> i32 {
        let dots = kernel.second_layer(&kernel.products(accumulator), &self.second_weights);
        let pattern_sums = kernel.pattern_sums(lookup.rows());
        let mut second = [0.0; SECOND];
        for neuron in 0..SECOND {
            let patterns = i32::from(pattern_sums[neuron]) * (DOT_ONE / PATTERN_ONE) as i32;
            let sum = dots[neuron].wrapping_add(self.second_biases[neuron].wrapping_add(patterns));
            second[neuron] = sum.max(0) as f32 / DOT_ONE;
        }
        // Left to itself, the compiler converts these one at a time, each where it is used.
        let second = std::hint::black_box(&second);

        let mut even = self.third_biases;
        let mut odd = [0.0; THIRD];
        for input in (0..SECOND).step_by(2) {
            for neuron in 0..THIRD {
                even[neuron] += second[input] * self.third_weights[input][neuron];
                odd[neuron] += second[input + 1] * self.third_weights[input + 1][neuron];
            }
        }

        let mut lanes = [0; THIRD];
        for neuron in 0..THIRD {
            let term = rectify(even[neuron] + odd[neuron]) * self.output_weights[neuron];
            lanes[neuron] = to_fixed_point(term);
        }
        let total = lanes.into_iter().fold(to_fixed_point(self.output_bias), i32::wrapping_add);
        total / FIXED_POINT_ONE as i32
    }
}

/// The fixed-point steps in a hundredth of a man.
pub(super) const FIXED_POINT_ONE: f32 = 256.0;
/// Adding this pushes the fraction out of the mantissa. Unlike `as i32`, that vectorises.
pub(super) const ROUNDING_SHIFT: f32 = (3 << 22) as f32;
pub(super) const ROUNDING_LIMIT: f32 = (1 << 22) as f32;

/// Rounds a term of the output to an integer, since integers may be summed in any order.
#[inline(always)]
pub(super) fn to_fixed_point(term: f32) -> i32 {
    let scaled = term * (OUTPUT_UNIT * FIXED_POINT_ONE);
    // Written so that a NaN, whose bits differ between processors, also ends up at a limit.
    let scaled = if scaled > -ROUNDING_LIMIT { scaled } else { -ROUNDING_LIMIT };
    let scaled = if scaled < ROUNDING_LIMIT { scaled } else { ROUNDING_LIMIT };
    (scaled + ROUNDING_SHIFT).to_bits() as i32 - ROUNDING_SHIFT.to_bits() as i32
}

#[inline(always)]
fn rectify(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nnue::{Evaluation, Evaluator};
    use whilter_sys::cpu::Scalar;

    #[test]
    fn the_first_format_keeps_its_scores_and_its_checksum() {
        let file = include_bytes!("../../../../tests/data/version-1.net");
        let network = Network::from_file_bytes(file).unwrap();
        assert_eq!(network.checksum().to_le_bytes(), file[12..16]);
        let mut evaluator = Evaluator::new(Evaluation::Network(network));
        let one_of_each_phase = [
            "W:WK10,19,K23:B12,K28",
            "W:WK6,19,21,22,28:B3,9,11,12,K31",
            "B:W19,23,26,29,30,31,32:B1,4,5,8,9,11,20",
            "B:W21-32:B1-12",
        ];
        let scores =
            one_of_each_phase.map(|fen| evaluator.evaluate(Scalar, &fen.parse().unwrap()).0);
        assert_eq!(scores, [131, -15, -38, -1]);
    }

    /// A fixture is zeros but for a marker in each part, so that it compresses to nothing.
    fn fixture(packed: &[u8]) -> Arc<Network> {
        let network = Network::from_file_bytes(&zstd::decode_all(packed).unwrap()).unwrap();
        let layers = &network.layers;
        let head = &layers.heads[3];
        assert_eq!((layers.first_weights[1].0[511], layers.first_biases.0[0]), (-5, 6));
        assert_eq!((head.second_weights[63][15][3], head.output_bias), (7, 0.5));
        network
    }

    #[test]
    fn the_later_formats_still_open() {
        let second = fixture(include_bytes!("../../../../tests/data/version-2.net.zst"));
        assert_eq!(second.checksum(), crc32fast::hash(bytemuck::bytes_of(&*second.layers)));
        let third = fixture(include_bytes!("../../../../tests/data/version-3.net.zst"));
        assert_eq!(third.patterns[PATTERNS - 2][3], -9);
    }

    /// The program itself does not check it, which would slow the start.
    #[test]
    fn the_built_in_file_is_whole_and_of_the_present_version() {
        let file = whilter_network::FILE;
        assert!(FORMAT.seal(&Network::built_in().body()) == file);
    }
}
