//! The ways in which an engine can fail. Each reads as the end of a sentence about the engine.

use std::{io, time::Duration};

use crate::entrant::Entrant;
use whilter_game::{
    notation::{MoveError, hub::HubError},
    rules::Position,
};

/// Why a player gave no answer that can be used.
#[derive(Debug, thiserror::Error)]
pub enum PlayerFault {
    #[error("could not be started: {0}")]
    Start(StartError),
    /// With its exit status and its last words.
    #[error("crashed: {0}")]
    Crash(String),
    #[error("gave no {awaited} within {:.3} s", waited.as_secs_f64())]
    Silence { awaited: &'static str, waited: Duration },
    #[error("lost on time: no move within {:.3} s", .0.as_secs_f64())]
    Time(Duration),
    #[error("made an illegal move: {fault}{}", after_saying(complaint.as_deref()))]
    IllegalMove { fault: MoveFault, complaint: Option<String> },
    /// No fault of the player's: the match is stopping.
    #[error("was interrupted")]
    Interrupted,
}

pub(super) fn after_saying(words: Option<&str>) -> String {
    words.map(|words| format!(", after saying: {words}")).unwrap_or_default()
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("{path}: {error}{hint}")]
    Spawn { path: String, error: io::Error, hint: String },
    /// In the engine's own words.
    #[error("{0}")]
    Refused(String),
    #[error("{0} must be true or false")]
    NoSwitch(String),
    #[error("it plays game type {0}, not English checkers")]
    GameType(u32),
    #[error("its variants are {0}; if one is English checkers, name it with option.variant=")]
    Variants(String),
    #[error("Hub cannot send the quotation mark in {0}")]
    Quote(String),
    #[error("an option is over {0} bytes long")]
    LongOption(usize),
}

impl From<StartError> for PlayerFault {
    fn from(error: StartError) -> Self {
        Self::Start(error)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum MoveFault {
    #[error(transparent)]
    Notation(#[from] MoveError),
    #[error(transparent)]
    Hub(#[from] HubError),
    #[error("no move from {0} gives its board")]
    Board(Position),
}

/// An engine that cannot take part.
#[derive(Debug, thiserror::Error)]
#[error("{engine} {failure}")]
pub struct EngineFailure {
    engine: String,
    failure: Box<PlayerFault>,
}

impl EngineFailure {
    pub(crate) fn of(engine: &Entrant) -> impl Fn(PlayerFault) -> Self {
        |failure| Self { engine: engine.label().into(), failure: Box::new(failure) }
    }
}
