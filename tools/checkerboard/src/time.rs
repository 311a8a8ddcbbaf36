//! CheckerBoard's ways to give time, as limits for the engine.

use std::{ffi::c_int, time::Duration};

use whilter::engine::{Clock, Limits};

const EXACT_TIME: c_int = 2;
/// CheckerBoard's level "infinite" is 100 days, and the next is half an hour.
const ENDLESS: Duration = Duration::from_secs(24 * 60 * 60);
/// An average time becomes a clock for this many moves, of which the engine takes at most a third.
const AVERAGED_MOVES: u32 = 6;

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Allowance {
    /// About this much: more for a hard choice, and none for a forced move.
    Average(Duration),
    Exact(Duration),
    Incremental(Clock),
    /// Until the user asks for the move.
    Infinite,
}

impl Allowance {
    /// Reads the arguments of `getmove`. A time that is negative or no number counts as zero.
    pub(crate) fn decode(max_time: f64, info: c_int, more_info: c_int) -> Self {
        let time = Duration::from_secs_f64(max_time.max(0.0).min(ENDLESS.as_secs_f64()));
        let unit = Duration::from_millis([0, 1, 10, 100][(info >> 2 & 3) as usize]);
        if !unit.is_zero() {
            let packed = more_info.cast_unsigned();
            let remaining = unit * (packed >> 16);
            let increment = unit * (packed & 0xFFFF);
            Self::Incremental(Clock { remaining, increment, moves_to_go: None })
        } else if time == ENDLESS {
            Self::Infinite
        } else if info & EXACT_TIME != 0 {
            Self::Exact(time)
        } else {
            Self::Average(time)
        }
    }

    /// The limits for a search that starts when `spent` of the time has gone.
    pub(crate) fn limits(self, spent: Duration) -> Limits {
        match self {
            Self::Average(time) => Limits::clock(Clock {
                remaining: time * AVERAGED_MOVES,
                increment: Duration::ZERO,
                moves_to_go: Some(AVERAGED_MOVES),
            }),
            Self::Exact(time) => Limits::move_time(time.saturating_sub(spent)),
            Self::Incremental(clock) => {
                Limits::clock(Clock { remaining: clock.remaining.saturating_sub(spent), ..clock })
            }
            Self::Infinite => Limits::default(),
        }
    }

    /// The engine's `MoveOverhead`. Only a real clock can run out.
    pub(crate) fn overhead(self) -> Duration {
        Duration::from_millis(if matches!(self, Self::Incremental(_)) { 10 } else { 0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_unsigned_and_has_three_units() {
        let packed = (60_000u32 << 16 | 40_000).cast_signed();
        for (bits, seconds) in [(0b0100, 1), (0b1001, 10), (0b1110, 100)] {
            let [remaining, increment] = [60, 40].map(|n| Duration::from_secs(n * seconds));
            let clock = Clock { remaining, increment, moves_to_go: None };
            assert_eq!(Allowance::decode(1.0, bits, packed), Allowance::Incremental(clock));
        }
    }

    #[test]
    fn any_number_is_a_time() {
        for (max_time, info, allowance) in [
            (0.5, 1, Allowance::Average(Duration::from_millis(500))),
            (1800.0, 2, Allowance::Exact(Duration::from_secs(1800))),
            (8_600_000.0, 2, Allowance::Infinite),
            (f64::INFINITY, 0, Allowance::Infinite),
            (f64::NAN, 0, Allowance::Average(Duration::ZERO)),
            (-1.0, 2, Allowance::Exact(Duration::ZERO)),
        ] {
            assert_eq!(Allowance::decode(max_time, info, -1), allowance);
        }
    }

    #[test]
    fn time_spent_in_setting_up_comes_off_a_hard_limit() {
        let [spent, left] = [300, 700].map(Duration::from_millis);
        assert_eq!(Allowance::decode(1.0, 2, 0).limits(spent), Limits::move_time(left));
        let clock = Allowance::decode(1.0, 4, 1000 << 16).limits(spent).clock;
        assert_eq!(clock.map(|clock| clock.remaining), Some(left));
    }
}
