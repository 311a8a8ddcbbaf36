//! What limits a player's thinking, and the clock that the referee keeps for it.

use std::{
    fmt,
    num::{NonZeroU32, NonZeroU64},
    str::FromStr,
    time::Duration,
};

use serde::{Deserialize, Serialize};

use whilter_game::{
    notation::excerpt,
    rules::{Position, laws},
};

/// Why a text is no time or no clock.
#[derive(Debug, thiserror::Error)]
pub enum ClockError {
    #[error("'{0}' is not a number of seconds from 0 to {most}", most = Seconds::LONGEST)]
    NoTime(String),
    #[error("the time must be at least 0.001 seconds")]
    TooShort,
    #[error("MOVES must be 1 or more")]
    NoMoves,
    #[error("{0}; a clock is BASE+INC, MOVES/BASE+INC or laws")]
    InClock(Box<Self>),
}

/// A length of time as users write it. It is finite, and short enough to add to any instant.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Seconds(f64);

impl Seconds {
    const LONGEST: f64 = 1e7;

    /// Reads a time that must be at least a millisecond, the unit of the protocols.
    pub fn positive(text: &str) -> Result<Self, ClockError> {
        let seconds: Self = text.parse()?;
        if seconds.0 < 0.001 { Err(ClockError::TooShort) } else { Ok(seconds) }
    }

    /// The same time, in the standard type.
    pub fn duration(self) -> Duration {
        duration(self.0)
    }
}

impl FromStr for Seconds {
    type Err = ClockError;

    fn from_str(text: &str) -> Result<Self, ClockError> {
        // In lower case, since `3M` would be three months.
        let with_unit =
            || Some(humantime::parse_duration(&text.to_lowercase()).ok()?.as_secs_f64());
        let seconds = text.trim().parse().ok().or_else(with_unit);
        let seconds = seconds.filter(|seconds| (0.0..=Self::LONGEST).contains(seconds));
        seconds.map(Self).ok_or_else(|| ClockError::NoTime(excerpt(text)))
    }
}

/// A debt counts as no time.
fn duration(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds.clamp(0.0, 1e9))
}

/// How a clock is filled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimeControl {
    /// `base` for the game, or for every `moves` moves, and `increment` after each move.
    #[allow(missing_docs, reason = "the line above says it")]
    Periods { moves: Option<NonZeroU32>, base: Seconds, increment: Seconds },
    /// The same time for each move.
    PerMove(Seconds),
    /// Six minutes for each move, or two when there is only one way to capture.
    StandardLaws,
}

impl FromStr for TimeControl {
    type Err = ClockError;

    fn from_str(text: &str) -> Result<Self, ClockError> {
        if text.eq_ignore_ascii_case("laws") {
            return Ok(Self::StandardLaws);
        }
        let periods = || {
            let (moves, times) = match text.split_once('/') {
                Some((moves, times)) => {
                    (Some(moves.trim().parse().or(Err(ClockError::NoMoves))?), times)
                }
                None => (None, text),
            };
            let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
            Ok(Self::Periods {
                moves,
                base: Seconds::positive(base)?,
                increment: increment.parse()?,
            })
        };
        periods().map_err(|cause| ClockError::InClock(Box::new(cause)))
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Periods { moves, base, increment } => {
                let period = moves.map(|moves| format!("{moves}/")).unwrap_or_default();
                write!(f, "tc={period}{}+{}", base.0, increment.0)
            }
            Self::PerMove(time) => write!(f, "st={}", time.0),
            Self::StandardLaws => f.write_str("tc=laws"),
        }
    }
}

/// One player's limits. A search ends at the first that it reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MoveLimits {
    /// The clock.
    pub time: Option<TimeControl>,
    /// The nodes for each move.
    pub nodes: Option<NonZeroU64>,
    /// The depth for each move.
    pub depth: Option<NonZeroU32>,
}

impl MoveLimits {
    /// The clock of an engine that is given no limit at all.
    pub(crate) fn usual() -> Self {
        Self { time: "1+0.02".parse().ok(), ..Self::default() }
    }

    /// These limits, or `others` if none is set here.
    pub(crate) fn or(self, others: Self) -> Self {
        if self == Self::default() { others } else { self }
    }
}

impl fmt::Display for MoveLimits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.time.map(|time| time.to_string()),
            self.nodes.map(|nodes| format!("nodes={nodes}")),
            self.depth.map(|depth| format!("depth={depth}")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

/// What a player is told about its time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeGiven {
    /// Time to share among moves as it likes.
    Clock { left: Duration, increment: Duration, moves_to_go: Option<u32> },
    /// Time to spend on this move.
    Fixed(Duration),
}

/// One player's clock in one game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GameClock {
    control: TimeControl,
    /// Seconds. An overrun that did not forfeit leaves a debt, so that it is never a gain.
    balance: f64,
    moves_made: u32,
}

impl GameClock {
    pub(crate) fn new(control: TimeControl) -> Self {
        let balance = match control {
            TimeControl::Periods { base, .. } => base.0,
            TimeControl::PerMove(_) | TimeControl::StandardLaws => 0.0,
        };
        Self { control, balance, moves_made: 0 }
    }

    pub(crate) fn allowance(&self, position: &Position) -> TimeGiven {
        let left = duration(self.available(position));
        match self.control {
            TimeControl::Periods { moves, increment, .. } => TimeGiven::Clock {
                left,
                increment: increment.duration(),
                moves_to_go: moves.map(|moves| moves.get() - self.moves_made % moves),
            },
            TimeControl::PerMove(_) => TimeGiven::Fixed(left),
            TimeControl::StandardLaws => {
                TimeGiven::Clock { left, increment: Duration::ZERO, moves_to_go: Some(1) }
            }
        }
    }

    /// The longest that the move from `position` may take, if the clock may run `margin` over.
    pub(crate) fn flag_falls_after(&self, position: &Position, margin: Duration) -> Duration {
        duration(self.available(position) + margin.as_secs_f64())
    }

    /// Accounts for a move that took `used`.
    pub(crate) fn charge(&mut self, used: Duration) {
        self.moves_made += 1;
        if let TimeControl::Periods { moves, base, increment } = self.control {
            self.balance += increment.0 - used.as_secs_f64();
            if moves.is_some_and(|moves| self.moves_made % moves == 0) {
                self.balance += base.0;
            }
        }
    }

    fn available(&self, position: &Position) -> f64 {
        match self.control {
            TimeControl::Periods { .. } => self.balance,
            TimeControl::PerMove(time) => time.0,
            TimeControl::StandardLaws => {
                (laws::time_to_choose(&position.legal_moves()) + laws::GRACE).as_secs_f64()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock_after(control: &str, moves: &[u64]) -> GameClock {
        let mut clock = GameClock::new(control.parse().unwrap());
        moves.iter().for_each(|&used| clock.charge(Duration::from_secs(used)));
        clock
    }

    fn told(left: u64, increment: u64, moves_to_go: Option<u32>) -> TimeGiven {
        let [left, increment] = [left, increment].map(Duration::from_secs);
        TimeGiven::Clock { left, increment, moves_to_go }
    }

    #[test]
    fn increments_and_periods_refill_the_clock() {
        let allowance = |control, moves| clock_after(control, moves).allowance(&Position::START);
        assert_eq!(allowance("10+1", &[4, 2]), told(6, 1, None));
        assert_eq!(allowance("3/60", &[10, 10]), told(40, 0, Some(1)));
        assert_eq!(allowance("3/1m+2s", &[10]), told(52, 2, Some(2)));
        assert_eq!(allowance("3M+2S", &[]), told(180, 2, None));
        assert_eq!(allowance("3/60", &[10, 10, 10]), told(90, 0, Some(3)));
    }

    #[test]
    fn an_overrun_is_a_debt_that_uses_up_the_margin() {
        let clock = clock_after("10+1", &[13]);
        assert_eq!(clock.allowance(&Position::START), told(0, 1, None));
        assert_eq!(clock.flag_falls_after(&Position::START, Duration::from_secs(5)).as_secs(), 3);
        assert_eq!(
            clock_after("10+1", &[13, 0, 0, 0]).allowance(&Position::START),
            told(1, 1, None)
        );
    }

    #[test]
    fn the_standard_laws_hurry_only_a_single_capture() {
        let clock = clock_after("laws", &[300]);
        for (fen, seconds) in
            [("B:W32:B1", 360), ("B:W6,32:B1", 120), ("B:W6,7:B2", 360), ("B:W32:B4", 360)]
        {
            assert_eq!(clock.allowance(&fen.parse().unwrap()), told(seconds, 0, Some(1)), "{fen}");
        }
    }

    #[test]
    fn impossible_clocks_are_refused() {
        for text in ["", "0", "-1+1", "1+-1", "nan", "inf+1", "1e300", "0/10", "x/10", "1+2+3"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
