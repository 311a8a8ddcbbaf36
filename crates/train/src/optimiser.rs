//! Adam with decoupled weight decay, and the checkpoint that holds its state.

use std::{mem::offset_of, path::Path};

use bytemuck::{Pod, Zeroable};

use super::{model::Model, patterns::Patterns};
use whilter_engine::nnue::widen::{Part, widened};
use whilter_sys::storage::{self, Fault, FileError, Format};

const FORMAT: Format = Format { name: "checkpoint", magic: *b"WHILTCKP", version: 3 };
const MOMENTUM: f32 = 0.9;
const SQUARE_MOMENTUM: f32 = 0.995;
const WEIGHT_DECAY: f32 = 0.02;
/// Keeps the averages of idle weights from decaying into slow subnormal floats.
pub(super) const FLOOR: f32 = 1e-12;

/// A model in training, laid out as in a checkpoint file. The patterns follow it there.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Optimiser {
    pub(super) model: Model,
    mean_gradient: Model,
    mean_square: Model,
    pub(super) epochs_done: u32,
    padding: [u32; 15],
}

impl Optimiser {
    pub(super) fn new(model: &Model) -> Box<Self> {
        let mut optimiser = bytemuck::zeroed_box::<Self>();
        optimiser.model = *model;
        optimiser
    }

    pub(super) fn load(path: &Path) -> Result<(Box<Self>, Patterns), FileError> {
        FORMAT.load(path, |version, body| match version {
            1 => {
                let mut parts = Model::narrow_parts().repeat(3);
                parts.push(Part::Kept(size_of::<Self>() - offset_of!(Self, epochs_done)));
                Ok((storage::decode_plain(&widened(body, &parts)?)?, Patterns::zeroed()))
            }
            2 => Ok((storage::decode_plain(body)?, Patterns::zeroed())),
            _ => {
                let parts = body.split_at_checked(size_of::<Self>());
                let (own, patterns) = parts.ok_or(Fault::WRONG_LENGTH)?;
                Ok((storage::decode_plain(own)?, Patterns::from_bytes(patterns)?))
            }
        })
    }

    pub(super) fn save(&self, patterns: &Patterns, path: &Path) -> Result<(), FileError> {
        FORMAT.save(path, &[bytemuck::bytes_of(self), &patterns.to_bytes()].concat())
    }

    /// One step against `gradient`. The caller's warm-up stands in for Adam's bias correction.
    #[inline(always)]
    pub(super) fn step(&mut self, gradient: &Model, rate: f32) {
        let averages =
            self.mean_gradient.floats_mut().iter_mut().zip(self.mean_square.floats_mut());
        let weights = self.model.floats_mut().iter_mut().zip(gradient.floats());
        for ((weight, slope), (mean, square)) in weights.zip(averages) {
            let slope = slope + FLOOR;
            *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope;
            *square = SQUARE_MOMENTUM * *square + (1.0 - SQUARE_MOMENTUM) * slope * slope;
            *weight -= rate * (*mean / (square.sqrt() + 1e-5) + WEIGHT_DECAY * *weight);
        }
        self.model.clamp_weights();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A fixture is zeros but for a marker in each part, so that it compresses to nothing.
    #[test]
    fn every_format_still_opens() {
        let fixtures: [(&[u8], i8); 3] = [
            (include_bytes!("../../../tests/data/version-1.checkpoint.zst"), 0),
            (include_bytes!("../../../tests/data/version-2.checkpoint.zst"), 0),
            (include_bytes!("../../../tests/data/version-3.checkpoint.zst"), 32),
        ];
        for (packed, pattern_marker) in fixtures {
            let file = tempfile::NamedTempFile::new().unwrap();
            zstd::stream::copy_decode(packed, &file).unwrap();
            let (optimiser, patterns) = Optimiser::load(file.path()).unwrap();
            assert_eq!(patterns.quantised()[1][2], pattern_marker);
            let markers = [
                optimiser.model.first_weights[0][0],
                optimiser.model.heads[0].second_biases[0],
                optimiser.mean_gradient.first_weights[0][0],
                optimiser.mean_square.first_weights[0][1],
            ];
            assert_eq!((markers, optimiser.epochs_done), ([0.25, 0.5, -1.0, 2.0], 7));
        }
    }
}
