//! The evaluation: an NNUE, a small quantised network whose first layer is updated incrementally.
//!
//! ```text
//! 128 piece-squares -> accumulator of 512 -> 256 products of pairs -> 16 -> 32 -> 1, plus material
//!                                      16 local patterns of the board -^
//! ```
//!
//! The board is always seen from the side to move. The layers after the first exist once for
//! each phase of the game.

#![cfg_attr(target_feature = "simd128", allow(dead_code, reason = "`simd128` has its own pass"))]

mod evaluator;
mod features;
mod kernel;
mod network;
mod patterns;
#[cfg(target_feature = "simd128")]
mod simd128;
mod simple;
pub mod widen;

pub use evaluator::{Evaluation, Evaluator};
pub use features::{Features, INPUTS, PHASES, material, phase};
pub(crate) use kernel::Kernel;
pub use network::{
    ACCUMULATOR_ONE, ACCUMULATOR_WIDTH, DOT_ONE, Layers, Network, OUTPUT_UNIT, PRODUCTS, SECOND,
    THIRD, WEIGHT_ONE,
};
pub use patterns::{PATTERN_ONE, PATTERNS, PatternRow, patterns};
