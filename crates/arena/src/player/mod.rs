//! Players: other programs, each behind the same small interface.

mod failure;
pub mod host;
mod hub;
pub(super) mod library;
pub mod process;
pub(super) mod program;
pub mod tether;
pub mod traffic;
mod uci;

use std::{collections::BTreeMap, time::Duration};

use super::{
    clock::{Allowance, Limits},
    entrant::{Dialect, Entrant},
    record::Claims,
};
pub(crate) use failure::{Failure, Unfit};
use library::Library;
use process::Supervision;
use program::Program;
use whilter_game::rules::{Game, Move};

/// A running engine. After any failure it is dropped, which ends it, and a new one is started.
pub(super) enum Player {
    Program(Program),
    Library(Library),
}

/// A request for a move.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub(super) game: &'a Game,
    pub(super) limits: Limits,
    pub(super) time: Option<Allowance>,
    pub(super) opponents_time: Option<Allowance>,
    /// How long to wait for the answer.
    pub(super) patience: Duration,
}

/// The answer to a [`Turn`].
pub(super) struct Choice {
    /// A legal move.
    pub(super) mv: Move,
    /// The reply that the engine would ponder on.
    pub(super) expected: Option<Move>,
    pub(super) claims: Claims,
    /// From asking to hearing the answer.
    pub(super) elapsed: Duration,
}

/// What an engine revealed while it started.
#[derive(Default)]
pub(super) struct Introduction {
    pub(super) name: Option<String>,
    /// The options that it was not given, with their values.
    pub(super) defaults: BTreeMap<String, String>,
    /// Options that it was given and does not seem to have.
    pub(super) unknown_options: Vec<String>,
}

impl Player {
    /// Starts an engine and sets its options.
    pub(super) fn start(
        entrant: &Entrant,
        supervision: &Supervision,
    ) -> Result<(Self, Introduction), Failure> {
        let (program, introduction) = match entrant.dialect {
            Dialect::Uci => uci::start(entrant, supervision, uci::UCI)?,
            Dialect::Ugi => uci::start(entrant, supervision, uci::UGI)?,
            Dialect::Hub => hub::start(entrant, supervision)?,
            Dialect::Checkerboard => {
                let (library, introduction) = Library::start(entrant, supervision)?;
                return Ok((Self::Library(library), introduction));
            }
        };
        Ok((Self::Program(program), introduction))
    }

    /// Forgets the last game.
    pub(super) fn new_game(&mut self) -> Result<(), Failure> {
        match self {
            Self::Program(program) => program.new_game(),
            Self::Library(library) => library.new_game(),
        }
    }

    pub(super) fn choose(&mut self, turn: &Turn<'_>) -> Result<Choice, Failure> {
        match self {
            Self::Program(program) => program.choose(turn),
            Self::Library(library) => library.choose(turn),
        }
    }

    /// Lets it think about the turn that it expects, until it is given one.
    pub(super) fn ponder(&mut self, turn: &Turn<'_>) {
        if let Self::Program(program) = self {
            program.ponder(turn);
        }
    }

    pub(super) fn stop_pondering(&mut self) -> Result<(), Failure> {
        if let Self::Program(program) = self { program.stop_pondering() } else { Ok(()) }
    }
}
