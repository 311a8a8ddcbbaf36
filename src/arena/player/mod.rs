//! Players: other programs, each behind the same small interface.

pub(crate) mod host;
mod hub;
mod library;
pub(crate) mod process;
mod program;
pub(crate) mod tether;
mod uci;

use std::time::Duration;

use super::{
    clock::{Allowance, Limits},
    entrant::{Dialect, Entrant},
    record::Claims,
};
use crate::rules::{Game, Move};
use process::Supervision;

/// A running engine. After any failure it is dropped, which ends it, and a new one is started.
pub(crate) trait Player {
    /// Forgets the last game.
    fn new_game(&mut self) -> Result<(), Failure>;

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Choice, Failure>;

    /// Whether it manages its own time, and so can lose on time.
    fn keeps_its_clock(&self) -> bool;
}

/// A request for a move.
pub(crate) struct Turn<'a> {
    pub(crate) game: &'a Game,
    pub(crate) limits: &'a Limits,
    pub(crate) time: Option<Allowance>,
    pub(crate) opponents_time: Option<Allowance>,
    /// How long to wait for the answer.
    pub(crate) patience: Duration,
}

/// The answer to a [`Turn`].
pub(crate) struct Choice {
    pub(crate) mv: Move,
    pub(crate) claims: Claims,
    /// From asking to hearing the answer.
    pub(crate) elapsed: Duration,
}

/// Why a player gave no answer that can be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("could not be started: {0}")]
    Start(String),
    #[error("crashed: {0}")]
    Crash(String),
    #[error("gave no {awaited} within {:.3} s", waited.as_secs_f64())]
    Silence { awaited: &'static str, waited: Duration },
    #[error("lost on time: no move within {:.3} s", .0.as_secs_f64())]
    Time(Duration),
    #[error("made an illegal move: {0}")]
    IllegalMove(String),
    /// No fault of the player's: the match is stopping.
    #[error("was interrupted")]
    Interrupted,
}

/// What an engine revealed while it started.
#[derive(Default)]
pub(crate) struct Introduction {
    pub(crate) name: Option<String>,
    /// Options that it was given and does not seem to have.
    pub(crate) unknown_options: Vec<String>,
}

/// Starts an engine and sets its options.
pub(crate) fn start(
    entrant: &Entrant,
    supervision: &Supervision,
) -> Result<(Box<dyn Player>, Introduction), Failure> {
    match entrant.dialect {
        Dialect::Uci => uci::start(entrant, supervision, &uci::UCI),
        Dialect::Ugi => uci::start(entrant, supervision, &uci::UGI),
        Dialect::Hub => hub::start(entrant, supervision),
        Dialect::Checkerboard => library::start(entrant, supervision),
    }
}
