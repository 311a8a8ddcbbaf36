//! How long to think.

use std::time::Duration;

use super::{Clock, Control, Limits, Report, control::Mode};
use whilter_sys::host::Instant;

/// The moves over which a clock is spread. Games last longer, but they are decided early.
const HORIZON: u32 = 18;

/// The same where an increment will pay for the rest of the game.
const HORIZON_WITH_INCREMENT: u32 = 10;

/// The overheads that a long game leaves on the clock, against a stall of the whole machine.
const RESERVE: u32 = 4;

/// A move gets at least this part of the clock, since a search of one ply loses any game.
const LEAST_SHARE: u32 = 64;

/// The time for one move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    start: Instant,
    /// No new iteration starts after this, give or take how hard the choice looks.
    target: Option<Duration>,
    /// The search is cut off here.
    ceiling: Option<Duration>,
}

impl Budget {
    pub(crate) fn new(limits: &Limits, overhead: Duration) -> Self {
        let shares = limits.clock.map(|clock| share_out(clock, overhead));
        // The overhead never takes more than half of a fixed time, however short that is.
        let fixed = limits.move_time.map(|time| time - overhead.min(time / 2));
        let ceiling = shares.map(|(_, ceiling)| ceiling).into_iter().chain(fixed).min();
        Self { start: Instant::now(), target: shares.map(|(target, _)| target), ceiling }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// The time that a move usually gets, if time is limited.
    pub(crate) fn usual(&self) -> Option<Duration> {
        self.target.into_iter().chain(self.ceiling).min()
    }

    /// The first `quarters` of this budget.
    pub(crate) fn part(&self, quarters: u32) -> Self {
        let part = |time: Option<Duration>| time.map(|time| time / 4 * quarters);
        Self { target: part(self.target), ceiling: part(self.ceiling), ..*self }
    }

    /// The same, for a search that must go on although it has no choice to make.
    pub(crate) fn without_target(self) -> Self {
        Self { target: None, ..self }
    }

    /// When our own clock began to run, if it has.
    fn running_since(&self, control: &Control) -> Option<Instant> {
        match *control.mode() {
            Mode::Normal => Some(self.start),
            Mode::PonderHit(instant) => Some(instant),
            Mode::Infinite | Mode::Pondering => None,
        }
    }

    /// Whether the search must stop now.
    pub(crate) fn is_spent(&self, control: &Control) -> bool {
        !self.has_time_for(Duration::ZERO, control)
    }

    /// Whether work that takes `time` would end before the search must.
    pub(crate) fn has_time_for(&self, time: Duration, control: &Control) -> bool {
        self.ceiling.is_none_or(|ceiling| {
            self.running_since(control).is_none_or(|since| since.elapsed() + time < ceiling)
        })
    }

    pub(super) fn is_timed(&self) -> bool {
        self.ceiling.is_some()
    }

    /// Whether `effort` times the usual time for a move has passed. Time spent pondering counts.
    pub(super) fn has_thought_enough(&self, effort: f64) -> bool {
        self.target
            .is_some_and(|target| self.elapsed().as_secs_f64() >= target.as_secs_f64() * effort)
    }
}

/// The target and the ceiling for one move.
fn share_out(clock: Clock, overhead: Duration) -> (Duration, Duration) {
    let usable = clock.remaining.saturating_sub(overhead);
    // An increment of less than a hundredth of the clock pays for little.
    let horizon = if clock.increment > usable / 100 { HORIZON_WITH_INCREMENT } else { HORIZON };
    let moves = clock.moves_to_go.map_or(horizon, |moves| moves.clamp(1, 2 * HORIZON));
    // The iteration that passes the target runs on, so the target is short of the fair share.
    let spendable = usable.saturating_sub(overhead * RESERVE.min(moves - 1));
    let share = (spendable / moves).saturating_add(clock.increment / 8 * 7) / 4 * 3;
    let target = share.max(usable / LEAST_SHARE);
    let most = if moves == 1 { usable / 10 * 8 } else { usable / 3 };
    (target.min(most), target.saturating_mul(5).min(most))
}

/// How the last iterations changed the search's mind.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trend {
    score_drop: i32,
    /// The changes of the best move, of which the older count for less.
    changes: f64,
}

impl Trend {
    pub(super) fn note(&mut self, before: &Report, after: &Report) {
        self.score_drop = before.score().0 - after.score().0;
        self.changes = 0.6 * self.changes + f64::from(before.best_move() != after.best_move());
    }

    /// How much of the usual time a move deserves. It gets less when the best move took nearly
    /// all the nodes, since the others were refuted quickly, and more when the score is falling
    /// or the best move keeps changing.
    pub(super) fn effort(self, best_move_share: f64) -> f64 {
        let doubt = 1.9 - 1.4 * best_move_share;
        let fall = 1.0 + 0.08 * f64::from(self.score_drop.clamp(-4, 20));
        let instability = 0.85 + 0.6 * self.changes.min(1.5);
        doubt * fall * instability
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Line;
    use whilter_game::{rules::Position, score::Score};

    #[test]
    fn a_new_best_move_or_a_falling_score_gets_more_time() {
        let report = |index: usize, score| {
            let pv = vec![Position::START.legal_moves()[index]];
            Report { lines: vec![Line::new(Score(score), pv)], ..Report::default() }
        };
        let effort = |after| {
            let mut trend = Trend::default();
            trend.note(&report(0, 0), &after);
            trend.effort(0.7)
        };
        let steady = effort(report(0, 0));
        assert!(effort(report(1, 0)) > steady && effort(report(0, -10)) > steady);
    }

    #[test]
    fn a_low_clock_is_left_to_refill() {
        let [remaining, increment, overhead] = [50, 5, 10].map(Duration::from_millis);
        let (target, _) = share_out(Clock { remaining, increment, moves_to_go: None }, overhead);
        assert!(!target.is_zero() && target < increment * 2 / 3);
    }

    #[test]
    fn nothing_is_kept_back_from_the_last_move_of_a_period() {
        let [remaining, overhead] = [32, 10].map(Duration::from_millis);
        let clock = Clock { remaining, increment: Duration::ZERO, moves_to_go: Some(1) };
        assert!(share_out(clock, overhead).0 > remaining / 2);
    }

    #[test]
    fn an_increment_frees_more_of_the_clock() {
        let beyond_increment = |increment| {
            let [remaining, increment] = [60_000, increment].map(Duration::from_millis);
            let clock = Clock { remaining, increment, moves_to_go: None };
            share_out(clock, Duration::ZERO).0 - increment
        };
        assert!(beyond_increment(1000) > beyond_increment(0));
    }

    #[test]
    fn never_plans_to_use_the_whole_clock() {
        let times = [0, 1, 9, 11, 100, 60_000, u64::MAX].map(Duration::from_millis);
        let overhead = Duration::from_millis(10);
        for remaining in times {
            for increment in times {
                for moves_to_go in [None, Some(0), Some(1), Some(2), Some(u32::MAX)] {
                    let (target, ceiling) =
                        share_out(Clock { remaining, increment, moves_to_go }, overhead);
                    assert!(target <= ceiling && ceiling <= remaining.saturating_sub(overhead));
                    assert!(!target.is_zero() || remaining <= overhead);
                }
            }
        }
    }
}
