//! Answers for people and scripts: what is proven, test suites, reviewed games, pictures.

mod answer;
mod checksums;
mod departure;
mod evaluated;
pub(crate) mod evaluations;
pub mod json;
mod judge;
mod notes;
mod opening;
mod puzzle;
mod review;
mod schedule;
pub mod suite;
mod svg;
mod turning;

pub use answer::{AnalysedLine, Analysis};
pub use judge::{DrawByRule, Judgement, Verdict};
pub use puzzle::{PrintedPuzzle, Puzzle};
pub use review::{Review, SideSummary, Summary};
pub use schedule::Effort;
pub use svg::Svg;
pub use turning::Certainty;
pub use whilter_game::score::Assessment;
