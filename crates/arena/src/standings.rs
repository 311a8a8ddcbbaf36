//! The running totals of a match. Of each pair of games, only a hash is kept.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
};

use super::{
    rating::{Crosstable, Encounter, RatingList},
    record::{GameRecord, Usage, replay},
    setup::{Pairings, Setup},
    stats::{EloEstimate, Hypothesis, Pentanomial},
};
use whilter_game::rules::Color;

/// A curve is thinned out when it reaches this many points.
const CURVE_POINTS: usize = 512;

/// Results from one engine's side of the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MatchScore {
    /// Games lost, drawn and won.
    pub(crate) games: [u64; 3],
    /// Games that either side forfeited.
    pub(crate) forfeits: u64,
    /// Only the pairs that are complete.
    pub(crate) pairs: Pentanomial,
    /// Those of them that repeat no other move for move, and so are the evidence.
    pub(crate) distinct: Pentanomial,
}

impl MatchScore {
    pub(crate) fn played(self) -> u64 {
        self.games.iter().sum()
    }

    pub(crate) fn is_all_forfeits(self) -> bool {
        self.forfeits > 0 && self.forfeits == self.played()
    }

    /// The pairs that tell of strength. If every game was forfeited, none does.
    pub(crate) fn evidence(self) -> Pentanomial {
        if self.is_all_forfeits() { Pentanomial::default() } else { self.distinct }
    }

    fn reversed(mut self) -> Self {
        self.games.reverse();
        Self { pairs: self.pairs.reversed(), distinct: self.distinct.reversed(), ..self }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            games: std::array::from_fn(|result| self.games[result] + other.games[result]),
            forfeits: self.forfeits + other.forfeits,
            pairs: self.pairs + other.pairs,
            distinct: self.distinct + other.distinct,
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
    pub(crate) estimate: EloEstimate,
    pub(crate) llr: f64,
}

/// The results of a match so far.
pub struct Standings {
    pub(crate) setup: Setup,
    schedule: Pairings,
    /// For each pairing, from its first engine's side.
    tallies: Vec<MatchScore>,
    /// The complete pairs, for the joint fit.
    crosstable: Crosstable,
    /// For each engine.
    pub(crate) conduct: Vec<Conduct>,
    /// The one game that has been played of each incomplete pair.
    half_pairs: HashMap<u64, HalfPair>,
    /// The hashes of the distinct pairs.
    seen: HashSet<u64>,
    /// How many of the latest pairs were repeats.
    pub(super) repeats_in_a_row: u64,
    pub(super) machines: BTreeSet<String>,
    /// The first engine's pairs, by the name of their ballot.
    pub(crate) openings: BTreeMap<String, Pentanomial>,
    curve: Vec<CurvePoint>,
    pairs_per_point: u64,
    /// Whether the test may reach a verdict. A shard sees too few of the pairs for that.
    judges: bool,
    /// The first bound that was crossed. Pairs that were then in play do not undo it.
    verdict: Option<Hypothesis>,
}

struct HalfPair {
    game: Encounter,
    hash: u64,
}

/// What makes two games the same: the seats, the position after the ballot, the moves and the result.
fn game_hash(record: &GameRecord, seats: [usize; 2]) -> u64 {
    let mut hasher = DefaultHasher::new();
    let opening = replay(&record.start, &record.ballot).map(|game| *game.position());
    (seats, opening, record.result).hash(&mut hasher);
    record.moves.iter().for_each(|played| played.text.hash(&mut hasher));
    hasher.finish()
}

impl Standings {
    pub(crate) fn new(setup: Setup, judges: bool) -> Self {
        let schedule = setup.schedule();
        Self {
            tallies: vec![MatchScore::default(); schedule.pairings.len()],
            conduct: vec![Conduct::default(); setup.engines.len()],
            crosstable: Crosstable::default(),
            half_pairs: HashMap::new(),
            seen: HashSet::new(),
            repeats_in_a_row: 0,
            machines: BTreeSet::new(),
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
        let seats = self.schedule.seats(record.game);
        let is_forfeit = record.ending.is_forfeit();
        for (color, engine) in Color::ALL.into_iter().zip(seats) {
            let conduct = &mut self.conduct[engine];
            let used = record.used[color.index()];
            conduct.used.moves = conduct.used.moves.saturating_add(used.moves);
            conduct.used.overruns = conduct.used.overruns.saturating_add(used.overruns);
            conduct.used.seconds += used.seconds;
            conduct.forfeited += u64::from(is_forfeit && record.result == (!color).into());
        }
        self.machines.extend(record.machine.clone());

        let color = if record.game.opens_pair() { Color::Black } else { Color::White };
        let half_points = record.result.half_points(color);
        let tally = &mut self.tallies[self.schedule.pairing(record.game)];
        tally.games[half_points] += 1;
        tally.forfeits += u64::from(is_forfeit);
        let hash = game_hash(record, seats);
        let game = Encounter { seats, half_points: record.result.half_points(Color::Black) };
        if let Some(other) = self.half_pairs.remove(&record.game.pair()) {
            let is_repeat = !self.seen.insert(hash ^ other.hash);
            self.crosstable.add_pair([game, other.game], is_repeat);
            // In the other game, the first engine had the other colour.
            let other = if record.game.opens_pair() {
                2 - other.game.half_points
            } else {
                other.game.half_points
            };
            self.add_pair(record, half_points + other, is_repeat);
        } else {
            self.half_pairs.insert(record.game.pair(), HalfPair { game, hash });
        }
    }

    /// Counts the pair that `record` completes.
    fn add_pair(&mut self, record: &GameRecord, half_points: usize, is_repeat: bool) {
        let pairing = self.schedule.pairing(record.game);
        self.tallies[pairing].pairs.0[half_points] += 1;
        if is_repeat {
            self.repeats_in_a_row += 1;
            return;
        }
        self.repeats_in_a_row = 0;
        self.tallies[pairing].distinct.0[half_points] += 1;
        if self.schedule.pairings[pairing][0] == 0 {
            self.openings.entry(record.opening.clone()).or_default().0[half_points] += 1;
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
        let pairs = self.total(0).distinct;
        Some(CurvePoint { pairs: pairs.pairs(), estimate: pairs.elo()?, llr: self.llr() })
    }

    /// The first engine's progress, up to its latest pair.
    pub(crate) fn curve(&self) -> Vec<CurvePoint> {
        if self.total(0).is_all_forfeits() {
            return Vec::new();
        }
        let mut curve: Vec<_> = self.curve.iter().copied().chain(self.latest_point()).collect();
        curve.dedup_by_key(|point| point.pairs);
        curve
    }

    /// Whether the test has ended.
    pub(super) fn has_crossed_a_bound(&self) -> bool {
        self.verdict.is_some()
    }

    /// What the test accepts. Forfeits alone end it, but prove nothing.
    pub(super) fn verdict(&self) -> Option<Hypothesis> {
        self.verdict.filter(|_| !self.is_all_forfeits())
    }

    /// Whether there are games, and none was played to its end.
    pub fn is_all_forfeits(&self) -> bool {
        self.tallies.iter().copied().fold(MatchScore::default(), MatchScore::plus).is_all_forfeits()
    }

    /// The test's log-likelihood ratio, or 0 if there is no test.
    pub(crate) fn llr(&self) -> f64 {
        self.setup.sprt.map_or(0.0, |sprt| sprt.llr(self.total(0).distinct))
    }

    /// `engine`'s results against `opponent`, if the two meet.
    pub(crate) fn between(&self, engine: usize, opponent: usize) -> Option<MatchScore> {
        let pairing = [engine.min(opponent), engine.max(opponent)];
        let tally = self.tallies[self.schedule.pairings.binary_search(&pairing).ok()?];
        Some(if engine < opponent { tally } else { tally.reversed() })
    }

    /// `engine`'s results against all its opponents.
    pub(crate) fn total(&self, engine: usize) -> MatchScore {
        let opponents = 0..self.conduct.len();
        opponents
            .filter_map(|other| self.between(engine, other))
            .fold(MatchScore::default(), MatchScore::plus)
    }

    /// The joint fit, as `match rate` would give it. Forfeits alone give none.
    pub(crate) fn ratings(&self) -> RatingList {
        let mut crosstable = self.crosstable.clone();
        self.half_pairs.values().for_each(|half| crosstable.add_single(half.game));
        let names = Vec::from_iter(self.setup.engines.iter().map(|engine| engine.name.clone()));
        let mut list = crosstable.rate(&names, None).expect("there is no anchor to be absent");
        for player in list.players.iter_mut().filter(|_| self.is_all_forfeits()) {
            (player.elo, player.margin, player.advantage, player.advantage_margin) =
                (None, None, None, None);
        }
        list
    }

    /// The pair after the last that lacks a game.
    pub(crate) fn end_of_begun_pairs(&self) -> u64 {
        self.half_pairs.keys().max().map_or(0, |pair| pair + 1)
    }

    pub(crate) fn games_played(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.played()).sum()
    }
}
