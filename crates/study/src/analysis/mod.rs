//! Answers for people and scripts: what is proven, test suites, reviewed games, pictures.

mod answer;
mod departure;
pub mod json;
pub mod judge;
mod notes;
mod opening;
mod ownership;
pub mod review;
pub mod study;
pub mod suite;
mod svg;
mod trail;
pub mod turning;

pub use answer::{AnalysedLine, Analysis};
pub use judge::{Judgement, Verdict};
pub use review::{Review, SideSummary, Summary};
pub use study::Effort;
pub use svg::Svg;
pub use turning::Certainty;
pub use whilter_game::score::Assessment;
