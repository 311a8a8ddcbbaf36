//! What a client can ask for, once its words have been parsed.

use std::time::Duration;

use crate::{
    engine::{Clock, Control, Limits},
    notation::parse_move,
    rules::{Color, Game, Position},
};

/// One request. A `String` in place of a value is the cause of its refusal.
#[derive(Debug)]
pub(crate) enum Command {
    Identify,
    Initialise,
    IsReady,
    SetOption { name: String, value: String },
    NewGame,
    SetPosition(Result<Game, String>),
    Go(Result<Box<Go>, String>),
    Perft { depth: u32, control: Control },
    Stop,
    PonderHit,
    Show,
    Query(Query),
    Help(&'static str),
    Quit,
    Nothing,
    Invalid(String),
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
    pub(super) control: Control,
}

impl Go {
    /// The limits for a search of `position`.
    pub(super) fn limits_for(&self, position: &Position) -> Result<Limits, String> {
        let moves = self.search_moves.iter().map(|text| parse_move(position, text));
        let search_moves =
            moves.collect::<Result<_, _>>().map_err(|error| format!("searchmoves: {error}"))?;
        Ok(Limits {
            search_moves,
            clock: self.clock_of(position.turn()).or(self.limits.clock),
            ..self.limits.clone()
        })
    }

    /// A side whose time is left out of a timed game has none, rather than all it likes.
    fn clock_of(&self, side: Color) -> Option<Clock> {
        let timed = self.times.iter().chain(&self.increments).any(Option::is_some);
        timed.then(|| Clock {
            remaining: self.times[side.index()].unwrap_or_default(),
            increment: self.increments[side.index()].unwrap_or_default(),
            moves_to_go: self.moves_to_go,
        })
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
            Self::Go(Ok(go)) => Some(Pending {
                control: go.control.clone(),
                has_limit: go.limits.is_bounded() || go.clock_of(Color::Black).is_some(),
            }),
            Self::Perft { control, .. } => {
                Some(Pending { control: control.clone(), has_limit: true })
            }
            _ => None,
        }
    }
}
