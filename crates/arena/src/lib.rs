//! Matches between engines: the players, a referee that trusts none of them, and statistics.
//!
//! [`Tournament::play`] enters the engines, which completes the [`Setup`] that says what plays
//! what. The runner hands the games to threads, on each of which the referee seats two players and
//! returns a [`GameRecord`]. Everything after that is a function of those records: the [`Archive`]
//! stores them, the [`Standings`] add them up, and [`report`] prints the sums. Resuming and
//! [`merge()`] only read the records again.

mod adjudication;
mod archive;
mod check;
mod clock;
mod entrant;
mod event;
mod merge;
mod openings;
mod player;
mod provenance;
pub mod rating;
mod record;
mod referee;
pub mod report;
mod runner;
mod setup;
mod standings;
pub mod stats;
mod tournament;

pub use adjudication::{Adjudication, ScoreRule};
pub use archive::{Archive, MatchFiles};
pub use check::check;
pub use clock::{MoveLimits, Seconds, TimeControl};
pub use entrant::{Entrant, OptionValue};
pub use event::{MatchError, MatchEvent};
pub use merge::{journal_of, merge};
pub use openings::Openings;
pub use player::{engine_log::EngineLog, host, process::Supervision, watchdog};
pub use record::GameRecord;
pub use setup::Setup;
pub use standings::Standings;
pub use tournament::Tournament;
