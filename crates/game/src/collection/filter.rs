//! Which games are wanted.

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
    ops::RangeInclusive,
};

use crate::{
    ballots::Opening,
    notation::pdn::{GameResult, Record},
    rules::Position,
};

/// What a game must meet. The default takes every game.
///
/// ```
/// use whilter_game::{collection::Filter, notation::pdn::Reader};
///
/// let file = "[Black \"Tinsley, Marion\"] 1. 11-15 *  [Black \"Long, Asa\"] 1. 9-14 *";
/// let filter = Filter { players: vec!["marion tinsley".into()], ..Filter::default() };
/// let mut selector = filter.selector();
/// let games = Reader::new(file.as_bytes()).flatten().zip(1..);
/// assert_eq!(games.filter(|(game, number)| selector.keeps(*number, game)).count(), 1);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// The main line reaches one of these, by any order of moves.
    pub reaching: Vec<Position>,
    /// It may reach them with the colours reversed.
    pub either_colour: bool,
    /// For each of these, one player's name has all its words, in any letter case.
    pub players: Vec<String>,
    /// The game ended so.
    pub result: Option<GameResult>,
    /// Each of these words is in a tag or a comment, in any letter case.
    pub text: Option<String>,
    /// The game reaches the three-move ballot of this number.
    pub ballot: Option<usize>,
    /// Its number in its file, from 1, lies in one of these.
    pub numbers: Vec<RangeInclusive<u64>>,
    /// No game that was kept before has the same start and moves.
    pub unique: bool,
}

/// A [`Filter`] at work on one stream of games.
#[derive(Clone, Debug)]
pub struct Selector {
    filter: Filter,
    positions: Vec<Position>,
    players: Vec<Vec<String>>,
    words: Vec<String>,
    ballot: Option<Position>,
    /// A hash of each game kept, if they must be unique.
    kept: HashSet<(u64, u64)>,
}

impl Filter {
    /// Prepares to judge games.
    pub fn selector(&self) -> Selector {
        let mirrored = self.reaching.iter().filter(|_| self.either_colour).map(Position::mirrored);
        let mut positions = Vec::from_iter(self.reaching.iter().copied().chain(mirrored));
        positions.sort_by_key(Position::key);
        Selector {
            filter: self.clone(),
            positions,
            players: self.players.iter().map(|name| words(name)).collect(),
            words: words(self.text.as_deref().unwrap_or_default()),
            ballot: self.ballot.and_then(Opening::numbered).map(|ballot| *ballot.position()),
            kept: HashSet::new(),
        }
    }
}

impl Selector {
    /// Whether a game of this number could be wanted.
    pub fn wants_number(&self, number: u64) -> bool {
        let numbers = &self.filter.numbers;
        numbers.is_empty() || numbers.iter().any(|range| range.contains(&number))
    }

    /// Whether the game is wanted. It is then remembered, to know its duplicates by.
    pub fn keeps(&mut self, number: u64, record: &Record) -> bool {
        self.wants_number(number)
            && self.filter.result.is_none_or(|result| record.result() == result)
            && self.players.iter().all(|name| has_player(record, name))
            && (self.filter.ballot.is_none()
                || record.positions().any(|at| Some(at) == self.ballot))
            && (self.positions.is_empty() || record.positions().any(|at| self.looks_for(&at)))
            && (self.words.is_empty() || has_words(&all_text(record), &self.words))
            && (!self.filter.unique || self.kept.insert(fingerprint(record)))
    }

    fn looks_for(&self, position: &Position) -> bool {
        let key = position.key();
        let first = self.positions.partition_point(|other| other.key() < key);
        self.positions[first..]
            .iter()
            .take_while(|other| other.key() == key)
            .any(|other| other == position)
    }
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || c == ',');
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn has_words(text: &str, words: &[String]) -> bool {
    let text = text.to_lowercase();
    words.iter().all(|word| text.contains(word))
}

fn has_player(record: &Record, name: &[String]) -> bool {
    ["Black", "White"]
        .into_iter()
        .filter_map(|side| record.tag(side))
        .any(|tag| has_words(tag, name))
}

/// What a reader of the game sees. The numbers in other tags would match almost any search.
fn all_text(record: &Record) -> String {
    const HIDDEN: [&str; 5] = ["FEN", "Setup", "GameType", "Evaluations", "WhilterNotes"];
    let is_shown = |name: &str| !HIDDEN.iter().any(|hidden| hidden.eq_ignore_ascii_case(name));
    let tags = record.tags().filter(|tag| is_shown(tag.0)).map(|tag| tag.1);
    Vec::from_iter(tags.chain(record.main_line().comments())).join("\n")
}

/// 128 bits, so that two different games never meet by chance.
fn fingerprint(record: &Record) -> (u64, u64) {
    let mut hasher = DefaultHasher::new();
    record.positions().for_each(|position| position.hash(&mut hasher));
    let first = hasher.finish();
    hasher.write_u8(0);
    (first, hasher.finish())
}
