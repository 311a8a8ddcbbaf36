//! What is built on the engine's searches: reviews, proofs and opening books.

pub mod analysis;
#[cfg(not(target_family = "wasm"))]
pub mod batch;
pub mod board;
#[cfg(not(target_family = "wasm"))]
pub mod bookgen;
mod html;
pub mod prove;
#[cfg(feature = "typescript")]
pub mod typescript;
pub mod unbalanced;
