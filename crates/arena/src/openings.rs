//! The ballots that a match's games start from.

use serde::{Deserialize, Serialize};

use super::event::MatchError;
use whilter_game::{
    ballots::{self, Deck},
    input::{self, Entry, Place},
    notation::join_moves,
    rules::Game,
};

/// A list of ballots in their order of play. A journal keeps only what identifies it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Openings {
    /// The deck or file, as the user named it.
    pub(crate) source: String,
    pub(crate) checksum: u32,
    /// What shuffled them, if anything did. Journals before version 3 do not say.
    pub(crate) seed: Option<u64>,
    /// There is at least one, and none is over.
    #[serde(skip)]
    pub ballots: Vec<Game>,
}

impl Openings {
    /// Neighbours in a deck are alike, so a part of one is a fair sample only if it is shuffled.
    /// The seed is fixed, since every shard and every resumed run must find the same order.
    pub fn usual_seed(source: &str) -> Option<u64> {
        Deck::named(source).map(|_| 1)
    }

    /// The deck that `source` names, or else its `entries`, each cut to at most `plies`. Those that
    /// cannot be played are given to `refuse`. A seed shuffles them.
    pub fn new(
        source: &str,
        entries: impl Iterator<Item = Result<Entry, input::Failure>>,
        plies: Option<usize>,
        seed: Option<u64>,
        mut refuse: impl FnMut(input::Failure),
    ) -> Result<Self, MatchError> {
        let found: Vec<_> = match Deck::named(source) {
            Some(deck) => deck
                .ballots()
                .into_iter()
                .map(|game| playable(Place::default(), game, plies))
                .collect(),
            None => entries
                .map(|read| read.and_then(|it| playable(it.place, it.record.game(), plies)))
                .collect(),
        };
        let mut ballots =
            Vec::from_iter(found.into_iter().filter_map(|it| it.map_err(&mut refuse).ok()));
        seed.inspect(|&seed| ballots::shuffle(&mut ballots, seed));
        let line =
            |ballot: &Game| format!("{} {}\n", ballot.start(), join_moves(ballot.moves(), " "));
        let checksum = crc32fast::hash(String::from_iter(ballots.iter().map(line)).as_bytes());
        match ballots.is_empty() {
            true => Err(MatchError::NoOpenings(source.into())),
            false => Ok(Self { source: source.into(), checksum, seed, ballots }),
        }
    }
}

fn playable(place: Place, mut game: Game, plies: Option<usize>) -> Result<Game, input::Failure> {
    while plies.is_some_and(|plies| game.moves().len() > plies) {
        game.undo();
    }
    match game.outcome() {
        None => Ok(game),
        Some(_) => Err(input::Failure::new(place, "the game is already over")),
    }
}
