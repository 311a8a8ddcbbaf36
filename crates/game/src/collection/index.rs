//! Games in memory, with what it takes to find a position among them at once.

use super::{Exploration, Filter, Visit};
use crate::{
    notation::pdn::{GameResult, Record},
    rules::Position,
};

/// Games that can be searched by position without replaying each.
#[derive(Clone, Debug, Default)]
pub struct Collection {
    games: Vec<Indexed>,
}

/// Each game has its own part of the index, so that an edit costs nothing more.
#[derive(Clone, Debug)]
struct Indexed {
    record: Record,
    result: GameResult,
    /// A short hash of each position. A game that matches is replayed, to be sure.
    keys: Box<[u32]>,
}

impl From<Record> for Indexed {
    fn from(mut record: Record) -> Self {
        record.main.items.shrink_to_fit();
        let keys = record.positions().map(|position| key(&position)).collect();
        Self { result: record.result(), keys, record }
    }
}

fn key(position: &Position) -> u32 {
    position.key() as u32
}

impl Collection {
    /// The number of games.
    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// Whether there is no game.
    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// The game at an index, from 0.
    pub fn get(&self, index: usize) -> Option<&Record> {
        self.games.get(index).map(|game| &game.record)
    }

    /// The games in their order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Record> {
        self.games.iter().map(|game| &game.record)
    }

    /// Adds a game at the end.
    pub fn push(&mut self, record: Record) {
        self.games.push(record.into());
    }

    /// Puts `record` in the place of a game, and gives that game. `None` if there is no such place.
    pub fn replace(&mut self, index: usize, record: Record) -> Option<Record> {
        Some(std::mem::replace(self.games.get_mut(index)?, record.into()).record)
    }

    /// The index of each game that `filter` keeps. A game's number is its index plus 1.
    pub fn select(&self, filter: &Filter) -> Vec<usize> {
        let mut selector = filter.selector();
        let candidates: Vec<usize> = match &filter.reaching[..] {
            [position] => {
                self.visits(position, filter.either_colour).map(|visit| visit.game).collect()
            }
            _ => (0..self.len()).collect(),
        };
        let keeps = |&index: &usize| selector.keeps(index as u64 + 1, &self.games[index].record);
        candidates.into_iter().filter(keeps).collect()
    }

    /// Each game whose main line reaches `position`, or its mirror image if `either_colour`.
    pub fn reaching(&self, position: &Position, either_colour: bool) -> Vec<Visit> {
        self.visits(position, either_colour).collect()
    }

    /// The moves played from `position`, with the results of their games.
    pub fn explore(&self, position: &Position, either_colour: bool) -> Exploration {
        let mut found = Exploration::default();
        for visit in self.visits(position, either_colour) {
            found.add(&visit, self.games[visit.game].result);
        }
        found
    }

    fn visits(&self, position: &Position, either_colour: bool) -> impl Iterator<Item = Visit> {
        let own = key(position);
        let other = either_colour.then(|| key(&position.mirrored()));
        let may_reach = move |game: &Indexed| {
            game.keys.contains(&own) || other.is_some_and(|key| game.keys.contains(&key))
        };
        self.games.iter().enumerate().filter(move |(_, game)| may_reach(game)).filter_map(
            move |(index, game)| {
                Some(Visit { game: index, ..Visit::find(&game.record, position, either_colour)? })
            },
        )
    }
}

impl FromIterator<Record> for Collection {
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        Self { games: records.into_iter().map(Indexed::from).collect() }
    }
}
