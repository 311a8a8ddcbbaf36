//! Answers for people and scripts: what is proven, test suites, reviewed games, pictures.

mod departure;
pub mod json;
pub mod judge;
mod notes;
mod opening;
mod ownership;
pub mod proof;
pub mod review;
pub mod study;
pub mod suite;
mod svg;
mod trail;
pub mod turning;

pub use judge::{Judgement, Verdict};
pub use proof::Assessment;
pub use review::{Review, SideSummary, Summary};
pub use study::Effort;
pub use svg::Svg;
pub use turning::Certainty;
