//! Matches between engines: the players, a referee that trusts none of them, and statistics.
//!
//! A [`setup::Setup`] says who plays whom. The [`runner`] hands its games to threads, on each of
//! which the [`referee`] seats two [`player`]s and returns a [`record::GameRecord`]. Everything
//! after that is a function of those records: the [`journal`] stores them, the [`standings`] add
//! them up, and [`report`] prints the sums. Resuming and merging only read the records again.

pub(crate) mod adjudication;
pub(crate) mod archive;
pub(crate) mod clock;
pub(crate) mod entrant;
pub(crate) mod journal;
pub(crate) mod player;
pub(crate) mod record;
pub(crate) mod referee;
pub(crate) mod report;
pub(crate) mod runner;
pub(crate) mod setup;
pub(crate) mod standings;
pub(crate) mod stats;
pub(crate) mod unbalanced;
