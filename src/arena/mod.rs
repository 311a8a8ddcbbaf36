//! Matches between engines: the players, a referee that trusts none of them, and statistics.
//!
//! [`tournament::play`] enters the engines, which gives a [`setup::Setup`] that says what plays
//! what. The [`runner`] hands the games to threads, on each of which the [`referee`] seats two
//! [`player`]s and returns a [`record::GameRecord`]. Everything after that is a function of those
//! records: the [`journal`] stores them, the [`standings`] add them up, and [`report`] prints the
//! sums. Resuming and [`merge`] only read the records again.

pub(crate) mod adjudication;
pub(crate) mod archive;
pub(crate) mod check;
pub(crate) mod clock;
pub(crate) mod entrant;
pub(crate) mod event;
pub(crate) mod journal;
pub(crate) mod merge;
pub(crate) mod player;
pub(crate) mod provenance;
pub(crate) mod record;
mod referee;
pub(crate) mod report;
mod runner;
pub(crate) mod setup;
pub(crate) mod standings;
pub(crate) mod stats;
pub(crate) mod tournament;
pub(crate) mod unbalanced;
