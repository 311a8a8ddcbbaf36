//! What a client can ask for, once its words have been parsed.

use std::time::Duration;

use super::refusal::Refusal;
use crate::engine::{Clock, Control, Limits, Purpose};
use whilter_game::{
    notation::parse_move,
    rules::{Color, Game, Position},
};

/// What a line asks for.
pub struct Parsed {
    pub(super) command: Command,
    /// The first fault that was passed over to find it.
    pub(super) complaint: Option<Refusal>,
}

impl From<Command> for Parsed {
    fn from(command: Command) -> Self {
        Self { command, complaint: None }
    }
}

/// One request.
#[derive(Debug)]
pub(crate) enum Command {
    Identify,
    Initialise,
    IsReady,
    SetOption { name: String, value: String },
    NewGame,
    SetPosition(Result<Game, Refusal>),
    Go(Result<Box<Go>, Refusal>),
    Perft { depth: u32, control: Control },
    Stop,
    PonderHit,
    Show,
    Query(Query),
    Help(&'static str),
    Quit,
    Nothing,
    Invalid(Refusal),
}

/// A question from a runner that knows no rules.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Query {
    Turn,
    GameOver,
    Result,
}

/// A search as requested, before the position that it will apply to is known.
#[derive(Debug, Default)]
pub(crate) struct Go {
    pub(super) limits: Limits,
    /// By colour, as is `increments`.
    pub(super) times: [Option<Duration>; 2],
    pub(super) increments: [Option<Duration>; 2],
    pub(super) moves_to_go: Option<u32>,
    pub(super) search_moves: Vec<String>,
    /// Whether a word was passed over, which may have been meant as a limit.
    pub(super) has_fault: bool,
    /// Whether the client said that it wants analysis, whatever the limits.
    pub(super) is_analysis: bool,
    pub(super) control: Control,
}

impl Go {
    /// The limits for a search of `position`. If one was meant and none is left, it ends at once.
    pub(super) fn limits_for(&self, position: &Position) -> Result<Limits, Refusal> {
        let moves = self.search_moves.iter().map(|text| parse_move(position, text));
        let mut limits = self.limits.clone();
        limits.search_moves = moves.collect::<Result<_, _>>().map_err(Refusal::SearchMove)?;
        limits.clock = self.clock_of(position.turn()).or(limits.clock);
        if self.is_meant_to_end() && !limits.is_bounded() {
            limits.move_time = Some(Duration::ZERO);
        }
        // UCI has no word for play: a client that gives the engine time wants a move.
        let is_play = limits.is_timed() && limits.mate.is_none() && !self.is_analysis;
        limits.purpose = if is_play { Purpose::Play } else { Purpose::Analysis };
        Ok(limits)
    }

    fn clock_of(&self, side: Color) -> Option<Clock> {
        Some(Clock {
            remaining: self.times[side.index()]?,
            increment: self.increments[side.index()].unwrap_or_default(),
            moves_to_go: self.moves_to_go,
        })
    }

    fn is_meant_to_end(&self) -> bool {
        let names_a_clock = self.times.iter().chain(&self.increments).any(Option::is_some);
        self.limits.is_bounded() || names_a_clock || self.has_fault
    }
}

/// A search that has been asked for and not yet answered.
#[derive(Clone)]
pub(super) struct Pending {
    pub(super) control: Control,
    has_limit: bool,
}

impl Pending {
    /// Whether it would go on until the client says otherwise.
    pub(super) fn is_endless(&self) -> bool {
        !self.control.is_stopped() && (!self.has_limit || self.control.is_holding())
    }
}

impl Command {
    /// The search that this command starts, if any.
    pub(super) fn search(&self) -> Option<Pending> {
        match self {
            Self::Go(Ok(go)) => {
                Some(Pending { control: go.control.clone(), has_limit: go.is_meant_to_end() })
            }
            Self::Perft { control, .. } => {
                Some(Pending { control: control.clone(), has_limit: true })
            }
            _ => None,
        }
    }
}
