//! The running totals of a match, in memory that does not grow with its length.

use std::collections::{BTreeMap, HashMap};

use super::{
    record::{GameRecord, Usage},
    setup::{Schedule, Setup},
    stats::{Estimate, Hypothesis, Pentanomial},
};
use crate::rules::Color;

/// A curve is thinned out when it reaches this many points.
const CURVE_POINTS: usize = 512;

/// Results from one engine's side of the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    /// Games lost, drawn and won.
    pub(crate) games: [u64; 3],
    /// Games that either side forfeited.
    pub(crate) forfeits: u64,
    /// Only the pairs that are complete.
    pub(crate) pairs: Pentanomial,
}

impl Tally {
    pub(crate) fn played(self) -> u64 {
        self.games.iter().sum()
    }

    pub(crate) fn points(self) -> f64 {
        self.games[2] as f64 + self.games[1] as f64 / 2.0
    }

    fn reversed(mut self) -> Self {
        self.games.reverse();
        Self { pairs: self.pairs.reversed(), ..self }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            games: std::array::from_fn(|result| self.games[result] + other.games[result]),
            forfeits: self.forfeits + other.forfeits,
            pairs: self.pairs + other.pairs,
        }
    }
}

/// How one engine behaved.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Conduct {
    pub(crate) used: Usage,
    /// Games that it forfeited itself.
    pub(crate) forfeited: u64,
}

/// The first engine's standing after some number of its pairs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CurvePoint {
    pub(crate) pairs: u64,
    pub(crate) estimate: Estimate,
    pub(crate) llr: f64,
}

pub(crate) struct Standings {
    pub(crate) setup: Setup,
    schedule: Schedule,
    /// For each pairing, from its first engine's side.
    tallies: Vec<Tally>,
    /// For each engine.
    pub(crate) conduct: Vec<Conduct>,
    /// The half-points from the one game that has been played of each incomplete pair.
    half_pairs: HashMap<u64, usize>,
    /// The first engine's pairs, by the name of their ballot.
    pub(crate) openings: BTreeMap<String, Pentanomial>,
    curve: Vec<CurvePoint>,
    pairs_per_point: u64,
    /// Whether the test may reach a verdict. A shard sees too few of the pairs for that.
    judges: bool,
    /// The first bound that was crossed. Pairs that were then in play do not undo it.
    pub(crate) verdict: Option<Hypothesis>,
}

impl Standings {
    pub(crate) fn new(setup: Setup, judges: bool) -> Self {
        let schedule = setup.schedule();
        Self {
            tallies: vec![Tally::default(); schedule.pairings.len()],
            conduct: vec![Conduct::default(); setup.engines.len()],
            half_pairs: HashMap::new(),
            openings: BTreeMap::new(),
            curve: Vec::new(),
            pairs_per_point: 1,
            verdict: None,
            judges,
            schedule,
            setup,
        }
    }

    pub(crate) fn add(&mut self, record: &GameRecord) {
        let forfeit = record.ending.is_forfeit();
        for (color, engine) in Color::ALL.into_iter().zip(self.schedule.seats(record.game)) {
            let (conduct, used) = (&mut self.conduct[engine], record.used[color.index()]);
            conduct.used.moves = conduct.used.moves.saturating_add(used.moves);
            conduct.used.seconds += used.seconds;
            conduct.forfeited += u64::from(forfeit && record.result == (!color).into());
        }

        let pairing = self.schedule.pairing(record.game);
        let color = if record.game.opens_pair() { Color::Black } else { Color::White };
        let (tally, half_points) = (&mut self.tallies[pairing], record.result.half_points(color));
        tally.games[half_points] += 1;
        tally.forfeits += u64::from(forfeit);
        let Some(other_game) = self.half_pairs.remove(&record.game.pair()) else {
            self.half_pairs.insert(record.game.pair(), half_points);
            return;
        };
        tally.pairs.0[half_points + other_game] += 1;
        if self.schedule.pairings[pairing][0] == 0 {
            self.openings.entry(record.opening.clone()).or_default().0[half_points + other_game] +=
                1;
            self.follow_first_engine();
        }
    }

    fn follow_first_engine(&mut self) {
        let Some(point) = self.latest_point() else { return };
        if self.judges {
            self.verdict = self.verdict.or_else(|| self.setup.sprt?.verdict(point.llr));
        }
        if point.pairs.is_multiple_of(self.pairs_per_point) {
            self.curve.push(point);
        }
        if self.curve.len() == CURVE_POINTS {
            self.pairs_per_point *= 2;
            self.curve.retain(|point| point.pairs.is_multiple_of(self.pairs_per_point));
        }
    }

    fn latest_point(&self) -> Option<CurvePoint> {
        let pairs = self.total(0).pairs;
        Some(CurvePoint { pairs: pairs.pairs(), estimate: pairs.elo()?, llr: self.llr() })
    }

    /// The first engine's progress, up to its latest pair.
    pub(crate) fn curve(&self) -> Vec<CurvePoint> {
        let mut curve: Vec<_> = self.curve.iter().copied().chain(self.latest_point()).collect();
        curve.dedup_by_key(|point| point.pairs);
        curve
    }

    /// The test's log-likelihood ratio, or 0 if there is no test.
    pub(crate) fn llr(&self) -> f64 {
        self.setup.sprt.map_or(0.0, |sprt| sprt.llr(self.total(0).pairs))
    }

    /// `engine`'s results against `opponent`, if the two meet.
    pub(crate) fn between(&self, engine: usize, opponent: usize) -> Option<Tally> {
        let pairing = [engine.min(opponent), engine.max(opponent)];
        let tally = self.tallies[self.schedule.pairings.binary_search(&pairing).ok()?];
        Some(if engine < opponent { tally } else { tally.reversed() })
    }

    /// `engine`'s results against all its opponents.
    pub(crate) fn total(&self, engine: usize) -> Tally {
        let opponents = 0..self.conduct.len();
        opponents
            .filter_map(|other| self.between(engine, other))
            .fold(Tally::default(), Tally::plus)
    }

    /// The engines, from the greatest share of points to the least.
    pub(crate) fn ranking(&self) -> Vec<usize> {
        let share =
            |engine| self.total(engine).points() / self.total(engine).played().max(1) as f64;
        let mut engines: Vec<_> = (0..self.conduct.len()).collect();
        engines.sort_by(|&a, &b| share(b).total_cmp(&share(a)));
        engines
    }

    /// The pair after the last that lacks a game.
    pub(crate) fn end_of_begun_pairs(&self) -> u64 {
        self.half_pairs.keys().max().map_or(0, |pair| pair + 1)
    }

    pub(crate) fn games_played(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.played()).sum()
    }
}
