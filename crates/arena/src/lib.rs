//! Matches between engines: the players, a referee that trusts none of them, and statistics.
//!
//! [`tournament::play`] enters the engines, which gives a [`setup::Setup`] that says what plays
//! what. The [`runner`] hands the games to threads, on each of which the [`referee`] seats two
//! [`player`]s and returns a [`record::GameRecord`]. Everything after that is a function of those
//! records: the [`journal`] stores them, the [`standings`] add them up, and [`report`] prints the
//! sums. Resuming and [`merge`] only read the records again.

#![allow(missing_docs, reason = "only the program uses this crate")]

pub mod adjudication;
pub mod archive;
pub mod check;
pub mod clock;
pub mod entrant;
pub mod event;
pub mod journal;
pub mod merge;
pub mod player;
pub mod provenance;
pub mod rating;
pub mod record;
mod referee;
pub mod report;
mod runner;
pub mod setup;
pub mod standings;
pub mod stats;
pub mod tournament;
