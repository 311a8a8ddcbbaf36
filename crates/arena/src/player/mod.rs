//! Players: other programs, each behind the same small interface.

pub mod engine_log;
mod failure;
pub mod host;
mod hub;
pub(super) mod library;
mod options;
pub mod process;
pub(super) mod program;
mod uci;
pub mod watchdog;

use std::{collections::BTreeMap, time::Duration};

use super::{
    clock::{MoveLimits, TimeGiven},
    entrant::{Entrant, Interface},
    record::SearchInfo,
};
pub(crate) use failure::{EngineFailure, PlayerFault};
use library::LibraryPlayer;
use process::Supervision;
use program::{Program, Protocol};
use whilter_game::rules::{Game, Move};

/// A running engine. After any failure it is dropped, which ends it, and a new one is started.
pub(super) enum Player {
    Program(Program),
    Library(LibraryPlayer),
}

/// A request for a move.
#[derive(Clone, Copy)]
pub(super) struct MoveRequest<'a> {
    pub(super) game: &'a Game,
    pub(super) limits: MoveLimits,
    pub(super) time: Option<TimeGiven>,
    pub(super) opponents_time: Option<TimeGiven>,
    /// How long to wait for the answer.
    pub(super) patience: Duration,
}

/// The answer to a [`MoveRequest`].
pub(super) struct ChosenMove {
    /// A legal move.
    pub(super) mv: Move,
    /// The reply that the engine would ponder on.
    pub(super) expected: Option<Move>,
    pub(super) claims: SearchInfo,
    /// From asking to hearing the answer.
    pub(super) elapsed: Duration,
}

/// What an engine revealed while it started.
#[derive(Default)]
pub(super) struct Handshake {
    pub(super) name: Option<String>,
    /// The options that it was not given, with their values.
    pub(super) defaults: BTreeMap<String, String>,
    /// Options that it was given and does not seem to have.
    pub(super) unknown_options: Vec<String>,
    /// Whether it is a library whose scores may be for either side.
    pub(super) has_unknown_scores: bool,
}

impl Player {
    /// Starts an engine and sets its options.
    pub(super) fn start(
        entrant: &Entrant,
        supervision: &Supervision,
    ) -> Result<(Self, Handshake), PlayerFault> {
        let protocol: Box<dyn Protocol> = match entrant.dialect {
            Interface::Uci => Box::new(uci::UCI),
            Interface::Ugi => Box::new(uci::UGI),
            Interface::Hub => Box::<hub::Hub>::default(),
            Interface::Checkerboard => {
                let (library, handshake) = LibraryPlayer::start(entrant, supervision)?;
                return Ok((Self::Library(library), handshake));
            }
        };
        let (program, handshake) = Program::start(entrant, supervision, protocol)?;
        Ok((Self::Program(program), handshake))
    }

    /// Forgets the last game.
    pub(super) fn new_game(&mut self) -> Result<(), PlayerFault> {
        match self {
            Self::Program(program) => program.new_game(),
            Self::Library(library) => library.new_game(),
        }
    }

    pub(super) fn choose(&mut self, turn: &MoveRequest<'_>) -> Result<ChosenMove, PlayerFault> {
        match self {
            Self::Program(program) => program.choose(turn),
            Self::Library(library) => library.choose(turn),
        }
    }

    /// Lets it think about the turn that it expects, until it is given one.
    pub(super) fn ponder(&mut self, turn: &MoveRequest<'_>) {
        if let Self::Program(program) = self {
            program.ponder(turn);
        }
    }

    pub(super) fn stop_pondering(&mut self) -> Result<(), PlayerFault> {
        if let Self::Program(program) = self { program.stop_pondering() } else { Ok(()) }
    }
}
