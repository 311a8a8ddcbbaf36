//! The terms of a match, and the schedule that follows from them.

use std::{collections::BTreeMap, num::NonZeroU64, path::Path};

use serde::{Deserialize, Serialize};

use super::{adjudication::Adjudication, entrant::Entrant, provenance::PROGRAM, stats::Sprt};
use whilter_game::{notation::join_moves, rules::Game};

/// Everything that must be the same for two runs' games to be added together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub engines: Vec<Entrant>,
    /// Whether only the first engine meets the others.
    pub gauntlet: bool,
    pub openings: Openings,
    pub adjudication: Adjudication,
    pub sprt: Option<Sprt>,
}

/// A way in which two setups differ. It reads as the end of "a match with another ...".
#[derive(Debug, thiserror::Error)]
pub enum Difference {
    #[error("{0}")]
    Term(&'static str),
    #[error("file for {0}")]
    File(String),
    #[error("setting of {0}")]
    Default(String),
}

/// Identifies a list of ballots and its order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Openings {
    /// The deck or file, as the user named it.
    pub(crate) source: String,
    pub(crate) checksum: u32,
}

impl Openings {
    pub fn new(source: String, ballots: &[Game]) -> Self {
        let mut checksum = crc32fast::Hasher::new();
        for ballot in ballots {
            let line = format!("{} {}\n", ballot.start(), join_moves(ballot.moves(), " "));
            checksum.update(line.as_bytes());
        }
        Self { source, checksum: checksum.finalize() }
    }
}

/// A game's place in the schedule, from 1. Games 1 and 2 are a pair, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GameNumber(pub NonZeroU64);

impl GameNumber {
    pub(crate) fn both_of_pair(pair: u64) -> [Self; 2] {
        [0, 1].map(|second| Self(NonZeroU64::MIN.saturating_add(2 * pair + second)))
    }

    /// Its pair, from 0.
    pub(crate) fn pair(self) -> u64 {
        (self.0.get() - 1) / 2
    }

    pub(crate) fn opens_pair(self) -> bool {
        self.0.get() % 2 == 1
    }
}

/// Who meets whom. In each round every pairing plays one pair of games from the same ballot, so a
/// game's number means the same however long the match is, and a match can be extended.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    /// Indices of engines, the lower first.
    pub(crate) pairings: Vec<[usize; 2]>,
}

impl Schedule {
    /// The round of a game, from 0.
    pub(crate) fn round(&self, game: GameNumber) -> u64 {
        game.pair() / self.pairings.len() as u64
    }

    /// An index into `pairings`.
    pub(crate) fn pairing(&self, game: GameNumber) -> usize {
        (game.pair() % self.pairings.len() as u64) as usize
    }

    /// The engines that play Black and White.
    pub(crate) fn seats(&self, game: GameNumber) -> [usize; 2] {
        let [first, second] = self.pairings[self.pairing(game)];
        if game.opens_pair() { [first, second] } else { [second, first] }
    }
}

impl Setup {
    pub(crate) fn schedule(&self) -> Schedule {
        let engines = self.engines.len();
        let hosts = if self.gauntlet { 1 } else { engines };
        let meetings = |first| (first + 1..engines).map(move |second| [first, second]);
        Schedule { pairings: (0..hosts).flat_map(meetings).collect() }
    }

    /// The first thing that differs from `other`, if any does. Where files are kept is not one.
    pub(super) fn difference(&self, other: &Self) -> Option<Difference> {
        let seats = || self.engines.iter().zip(&other.engines);
        let engines_differ =
            |same: &dyn Fn(&Entrant, &Entrant) -> bool| !seats().all(|(a, b)| same(a, b));
        let checks = [
            ("number of engines", self.engines.len() != other.engines.len()),
            ("program", engines_differ(&|a, b| self.has_same_program(a, b))),
            ("engine name", engines_differ(&|a, b| a.name == b.name)),
            ("protocol", engines_differ(&|a, b| a.dialect == b.dialect)),
            ("limit", engines_differ(&|a, b| a.limits == b.limits)),
            ("ponder=", engines_differ(&|a, b| a.ponders == b.ponders)),
            ("scores=", engines_differ(&|a, b| a.scores == b.scores)),
            ("option", engines_differ(&|a, b| a.options == b.options)),
            ("argument", engines_differ(&|a, b| a.arguments == b.arguments)),
            ("schedule", self.gauntlet != other.gauntlet),
            ("list or order of openings", self.openings.checksum != other.openings.checksum),
            ("adjudication", self.adjudication != other.adjudication),
            ("SPRT", self.sprt != other.sprt),
        ];
        let term = checks
            .into_iter()
            .find_map(|(what, differs)| differs.then_some(Difference::Term(what)));
        term.or_else(|| seats().find_map(|(ours, theirs)| hidden_difference(ours, theirs)))
    }

    /// Without checksums, the file's name must do, unless it is that of another of our engines.
    fn has_same_program(&self, ours: &Entrant, theirs: &Entrant) -> bool {
        let checksum =
            |engine: &Entrant| engine.provenance.as_ref()?.checksums.get(PROGRAM).cloned();
        if let (Some(ours), Some(theirs)) = (checksum(ours), checksum(theirs)) {
            return ours == theirs;
        }
        let is_swapped =
            ours.path != theirs.path && self.engines.iter().any(|it| it.path == theirs.path);
        Path::new(&ours.path).file_name() == Path::new(&theirs.path).file_name() && !is_swapped
    }
}

/// What differs between engines that were entered in the same words. A file that only one of them
/// found is one that the engine itself makes.
fn hidden_difference(ours: &Entrant, theirs: &Entrant) -> Option<Difference> {
    let [ours, theirs] = [ours.provenance.as_ref()?, theirs.provenance.as_ref()?];
    let first_change = |ours: &BTreeMap<String, String>, theirs: &BTreeMap<String, String>| {
        let changed =
            ours.iter().find(|(key, ours)| theirs.get(*key).is_some_and(|it| it != *ours));
        changed.map(|(key, _)| key.clone())
    };
    let file = first_change(&ours.checksums, &theirs.checksums).map(Difference::File);
    file.or_else(|| first_change(&ours.defaults, &theirs.defaults).map(Difference::Default))
}
