//! Which games are wanted.

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
    ops::RangeInclusive,
};

use unicode_normalization::UnicodeNormalization;

use crate::{
    ballots::Opening,
    input::{Entry, Failure},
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
    /// For each of these, another player's name has all its words, whatever their case and accents.
    pub players: Vec<String>,
    /// The game ended so.
    pub result: Option<GameResult>,
    /// Each of these words is in a tag or a comment, whatever its case and accents.
    pub text: Option<String>,
    /// The game reaches the three-move ballot of this number.
    pub ballot: Option<usize>,
    /// Its number in its file, from 1, lies in one of these.
    pub numbers: Vec<RangeInclusive<u64>>,
    /// No game that was kept before has the same start and moves, or if it has none, players.
    pub unique: bool,
}

/// A [`Filter`] at work on one stream of games.
#[derive(Clone, Debug)]
pub struct Selector {
    filter: Filter,
    positions: HashSet<Position>,
    players: Vec<Vec<String>>,
    words: Vec<String>,
    ballot: Option<Position>,
    /// A hash of each game kept, if they must be unique.
    kept: HashSet<(u64, u64)>,
    count: u64,
}

impl Filter {
    /// Prepares to judge games.
    pub fn selector(&self) -> Selector {
        let mirrored = self.reaching.iter().filter(|_| self.either_colour).map(Position::mirrored);
        Selector {
            filter: self.clone(),
            positions: self.reaching.iter().copied().chain(mirrored).collect(),
            players: self.players.iter().map(|name| words(name)).collect(),
            words: plain(self.text.as_deref().unwrap_or_default())
                .split([' ', ','])
                .filter(|word| !word.is_empty())
                .map(String::from)
                .collect(),
            ballot: self.ballot.and_then(Opening::numbered).map(|ballot| *ballot.position()),
            kept: HashSet::new(),
            count: 0,
        }
    }
}

impl Selector {
    /// Whether the next thing that was read is wanted: an entry that fits, or a failure that might.
    pub fn wants(&mut self, read: &Result<Entry, Failure>) -> bool {
        self.count += u64::from(!read.as_ref().is_err_and(|failure| failure.skipped));
        match read {
            Ok(entry) if entry.is_game() || self.words.is_empty() => {
                self.keeps(entry.place.game.unwrap_or(self.count), &entry.record)
            }
            Ok(entry) => {
                self.keeps(entry.place.game.unwrap_or(self.count), &entry.clone().into_record())
            }
            Err(failure) => failure.place.game.is_none_or(|game| self.wants_number(game)),
        }
    }

    /// Whether a game of this number could be wanted.
    pub fn wants_number(&self, number: u64) -> bool {
        let numbers = &self.filter.numbers;
        numbers.is_empty() || numbers.iter().any(|range| range.contains(&number))
    }

    /// Whether the game is wanted. It is then remembered, to know its duplicates by.
    pub fn keeps(&mut self, number: u64, record: &Record) -> bool {
        self.wants_number(number)
            && self.filter.result.is_none_or(|result| record.result() == result)
            && self.has_players(record)
            && (self.filter.ballot.is_none()
                || record.positions().any(|at| Some(at) == self.ballot))
            && (self.positions.is_empty()
                || record.positions().any(|at| self.positions.contains(&at)))
            && (self.words.is_empty() || self.has_words(record))
            && (!self.filter.unique || self.kept.insert(fingerprint(record)))
    }

    fn has_players(&self, record: &Record) -> bool {
        let plays = |side: &str, name: &Vec<String>| {
            let tag = words(record.tag(side).unwrap_or_default());
            !name.is_empty() && name.iter().all(|word| tag.contains(word))
        };
        let fit = |sides: [&str; 2]| {
            sides.into_iter().zip(&self.players).all(|(side, name)| plays(side, name))
        };
        self.players.len() <= 2 && (fit(["Black", "White"]) || fit(["White", "Black"]))
    }

    fn has_words(&self, record: &Record) -> bool {
        let text = plain(&all_text(record));
        self.words.iter().all(|word| text.contains(word))
    }
}

/// Text as it is typed in a hurry: in lower case, with no accent and no apostrophe.
fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.to_lowercase().nfd() {
        // Unicode does not take these few letters apart.
        match letter {
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ı' => plain.push('i'),
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            '\'' | '`' | '´' | '‘' | '’' | 'ʼ' | '\u{300}'..='\u{36F}' => {}
            _ => plain.push(letter),
        }
    }
    plain
}

fn words(text: &str) -> Vec<String> {
    let text = plain(text);
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect()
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
    // A result with no moves is known by its tags, and a bare position by who reached it.
    if record.moves().next().is_none() {
        let tells =
            |name: &str| *record.start() == Position::START || ["Black", "White"].contains(&name);
        record.tags().filter(|tag| tells(tag.0)).for_each(|tag| tag.hash(&mut hasher));
    }
    let first = hasher.finish();
    hasher.write_u8(0);
    (first, hasher.finish())
}
