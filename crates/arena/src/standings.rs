//! The running totals of a match. Of each pair of games, only a hash and the outcome are kept.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
};

use super::{
    rating::{Crosstable, Encounter, RatingList},
    record::{GameRecord, Usage, replay},
    setup::Setup,
    stats::{EloEstimate, Hypothesis, Pentanomial},
};
use whilter_game::rules::Color;

/// A curve has at most this many points.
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
}

/// One engine's results, and how it behaved.
#[derive(Clone, Debug, Default)]
pub(crate) struct EngineStanding {
    pub(crate) total: MatchScore,
    /// By the number of each engine that it is to meet.
    pub(crate) against: BTreeMap<usize, MatchScore>,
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
    /// In the order of the setup.
    pub(crate) engines: Vec<EngineStanding>,
    /// The complete pairs, for the joint fit.
    crosstable: Crosstable,
    /// The one game that has been played of each incomplete pair, with its hash.
    half_pairs: HashMap<u64, (Encounter, u64)>,
    /// The hashes of the distinct pairs.
    seen: HashSet<u64>,
    /// How many of the latest pairs were repeats.
    pub(super) repeats_in_a_row: u64,
    pub(super) machines: BTreeSet<String>,
    /// The first engine's pairs, by the name of their ballot.
    pub(crate) openings: BTreeMap<String, Pentanomial>,
    /// Its half-points in each distinct pair, in their order.
    outcomes: Vec<u8>,
    /// Whether the test may reach a verdict. A shard sees too few of the pairs for that.
    judges: bool,
    /// The first bound that was crossed. Pairs that were then in play do not undo it.
    verdict: Option<Hypothesis>,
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
        let mut engines = vec![EngineStanding::default(); setup.engines.len()];
        for (engine, opponent) in setup.pairings().into_iter().flat_map(|[a, b]| [(a, b), (b, a)]) {
            engines[engine].against.insert(opponent, MatchScore::default());
        }
        Self {
            engines,
            crosstable: Crosstable::default(),
            half_pairs: HashMap::new(),
            seen: HashSet::new(),
            repeats_in_a_row: 0,
            machines: BTreeSet::new(),
            openings: BTreeMap::new(),
            outcomes: Vec::new(),
            verdict: None,
            judges,
            setup,
        }
    }

    pub(crate) fn add(&mut self, record: &GameRecord) {
        self.machines.extend(record.machine.clone());
        let seats = self.setup.seats(record.game);
        let game = Encounter { seats, half_points: record.result.half_points(Color::Black) };
        let hash = game_hash(record, seats);
        let pair = self.half_pairs.remove(&record.game.pair()).map(|(other, its_hash)| {
            let is_repeat = !self.seen.insert(hash ^ its_hash);
            self.repeats_in_a_row = if is_repeat { self.repeats_in_a_row + 1 } else { 0 };
            self.crosstable.add_pair([game, other], is_repeat);
            // This game's Black had White in the other.
            let outcome = game.half_points + 2 - other.half_points;
            ([outcome, 4 - outcome], is_repeat)
        });
        if pair.is_none() {
            self.half_pairs.insert(record.game.pair(), (game, hash));
        }

        let is_forfeit = record.ending.is_forfeit();
        for (side, color) in Color::ALL.into_iter().enumerate() {
            let (engine, used) = (&mut self.engines[seats[side]], record.used[side]);
            let half_points = record.result.half_points(color);
            engine.used.moves = engine.used.moves.saturating_add(used.moves);
            engine.used.overruns = engine.used.overruns.saturating_add(used.overruns);
            engine.used.seconds += used.seconds;
            engine.forfeited += u64::from(is_forfeit && half_points == 0);
            for score in [&mut engine.total, engine.against.entry(seats[1 - side]).or_default()] {
                score.games[half_points] += 1;
                score.forfeits += u64::from(is_forfeit);
                if let Some((outcomes, is_repeat)) = pair {
                    score.pairs.0[outcomes[side]] += 1;
                    score.distinct.0[outcomes[side]] += u64::from(!is_repeat);
                }
            }
            if let (0, Some((outcomes, false))) = (seats[side], pair) {
                self.openings.entry(record.opening.clone()).or_default().0[outcomes[side]] += 1;
                self.outcomes.push(outcomes[side] as u8);
                let test = self.setup.sprt.filter(|_| self.judges);
                self.verdict = self.verdict.or_else(|| test?.verdict(self.llr()));
            }
        }
    }

    /// The first engine's progress, up to its latest pair.
    pub(crate) fn curve(&self) -> Vec<CurvePoint> {
        let mut pairs = Pentanomial::default();
        let point = |outcomes: &[u8]| {
            outcomes.iter().for_each(|&outcome| pairs.0[usize::from(outcome)] += 1);
            let llr = self.setup.sprt.map_or(0.0, |sprt| sprt.llr(pairs));
            Some(CurvePoint { pairs: pairs.pairs(), estimate: pairs.elo()?, llr })
        };
        let runs = self.outcomes.chunks(self.outcomes.len() / CURVE_POINTS + 1);
        runs.filter(|_| !self.engines[0].total.is_all_forfeits()).filter_map(point).collect()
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
        self.games_played() > 0
            && self.engines.iter().all(|it| it.total.forfeits == it.total.played())
    }

    /// The test's log-likelihood ratio, or 0 if there is no test.
    pub(crate) fn llr(&self) -> f64 {
        self.setup.sprt.map_or(0.0, |sprt| sprt.llr(self.engines[0].total.distinct))
    }

    /// The joint fit, as `match rate` would give it. Forfeits alone give none.
    pub(crate) fn ratings(&self) -> RatingList {
        let mut crosstable = self.crosstable.clone();
        self.half_pairs.values().for_each(|&(game, _)| crosstable.add_single(game));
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
        self.engines.iter().map(|engine| engine.total.played()).sum::<u64>() / 2
    }
}
