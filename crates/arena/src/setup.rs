//! The terms of a match, and the schedule that follows from them.

use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use super::{
    adjudication::Adjudication, entrant::Entrant, event::MatchError, openings::Openings,
    stats::Sprt,
};

/// Everything that must be the same for two runs' games to be added together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    /// Two or more.
    pub engines: Vec<Entrant>,
    /// Whether only the first engine meets the others.
    pub gauntlet: bool,
    /// What the games start from.
    pub openings: Openings,
    /// What ends them early.
    pub adjudication: Adjudication,
    /// The test that ends a match of two engines, if one does.
    pub sprt: Option<Sprt>,
}

/// A game's place in the schedule, from 1. Games 1 and 2 are a pair, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct GameNumber(pub(crate) NonZeroU64);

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

/// In each round every pairing plays one pair of games from the same ballot, so a game's number
/// means the same however long the match is, and a match can be extended.
impl Setup {
    /// Who meets whom: indices of engines, the lower first.
    pub(crate) fn pairings(&self) -> Vec<[usize; 2]> {
        let engines = self.engines.len();
        let hosts = if self.gauntlet { 1 } else { engines };
        let meetings = |first| (first + 1..engines).map(move |second| [first, second]);
        (0..hosts).flat_map(meetings).collect()
    }

    /// The round of a game, from 0.
    pub(crate) fn round(&self, game: GameNumber) -> u64 {
        game.pair() / self.pairings().len() as u64
    }

    /// The game of a round in which these engines play Black and White, if they meet.
    pub(crate) fn game(&self, round: u64, [black, white]: [usize; 2]) -> Option<GameNumber> {
        let pairings = self.pairings();
        let pairing = pairings.binary_search(&[black.min(white), black.max(white)]).ok()?;
        let pair = round.saturating_mul(pairings.len() as u64).checked_add(pairing as u64)?;
        (pair < u64::MAX / 2).then(|| GameNumber::both_of_pair(pair)[usize::from(black > white)])
    }

    /// The engines that play Black and White.
    pub(crate) fn seats(&self, game: GameNumber) -> [usize; 2] {
        let pairings = self.pairings();
        let [first, second] = pairings[(game.pair() % pairings.len() as u64) as usize];
        if game.opens_pair() { [first, second] } else { [second, first] }
    }

    /// Refuses terms under which no match can be played.
    pub(super) fn check(&self) -> Result<(), MatchError> {
        let most = self.sprt.map_or(0.0, |sprt| sprt.model.greatest_elo());
        let untimed = self.engines.iter().find(|engine| {
            engine.is_library() && (engine.limits.nodes.is_some() || engine.limits.depth.is_some())
        });
        Err(MatchError::Misuse(match (self.engines.len(), self.sprt, untimed) {
            (0 | 1, ..) => "a match needs at least two --engine".into(),
            (3.., Some(_), _) => "--sprt compares exactly two engines".into(),
            (_, Some(sprt), _)
                if !(-most <= sprt.elo0 && sprt.elo0 < sprt.elo1 && sprt.elo1 <= most) =>
            {
                format!("--sprt takes two numbers from -{most} to {most}, the smaller first")
            }
            (.., Some(it)) => {
                format!("{}: a library obeys only time; give it tc= or st=", it.label())
            }
            _ => return Ok(()),
        }))
    }

    /// The first thing that differs from `other`, as the end of "a match with another ...".
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let mut seats = self.engines.iter().zip(&other.engines);
        first_change([
            ("number of engines", self.engines.len() != other.engines.len()),
            ("schedule", self.gauntlet != other.gauntlet),
            ("list or order of openings", self.openings.checksum != other.openings.checksum),
            ("adjudication", self.adjudication != other.adjudication),
            ("SPRT", self.sprt != other.sprt),
        ])
        .or_else(|| seats.find_map(|(ours, theirs)| ours.difference(theirs)))
    }
}

/// The first of the terms that has changed.
pub(super) fn first_change<const N: usize>(terms: [(&str, bool); N]) -> Option<String> {
    terms.into_iter().find_map(|(term, has_changed)| has_changed.then(|| term.into()))
}
