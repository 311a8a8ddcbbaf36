//! Answers for people and scripts: what is proven, test suites, reviewed games, pictures.

mod departure;
pub(crate) mod json;
pub(crate) mod judge;
mod notes;
mod opening;
mod ownership;
pub(crate) mod proof;
#[cfg(feature = "cli")]
pub(crate) mod report;
pub(crate) mod review;
pub(crate) mod study;
pub(crate) mod suite;
mod svg;
mod trail;
pub(crate) mod turning;

pub use judge::{Judgement, Verdict};
pub use proof::Assessment;
pub use review::{Review, SideSummary, Summary};
pub use study::Effort;
pub use svg::Svg;
pub use turning::Certainty;
