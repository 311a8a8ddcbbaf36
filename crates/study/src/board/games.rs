//! A collection: its list of games, the moves played in a position, and its file with the edits.

use std::{cmp::Reverse, collections::HashMap};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};

use super::{
    Answer, Call, GameTree, Played, Refusal,
    files::{GameFile, Unread},
};
use whilter_game::{
    collection::{Filter, Results},
    notation::pdn::{GameResult, Record},
    rules::Position,
};

/// A file that the board has been sent, and what the page has made of it since.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct CollectionRef {
    id: String,
    edits: Vec<Edit>,
}

/// A game that replaces the one of its number, or is added if the file has no such number.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Edit {
    number: usize,
    game: GameTree,
}

impl CollectionRef {
    fn lend<T>(self, call: &Call, work: impl FnOnce(&GameFile) -> T) -> Answer<T> {
        let read = |Edit { number, game }| Ok((number, game.into_record()?));
        let edits = self.edits.into_iter().map(read).collect::<Answer<_>>()?;
        call.board.files.lend(&self.id, edits, work)
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Collected {
    id: String,
    games: usize,
    /// The game, if there is just one.
    only: Option<GameTree>,
    /// Where that game is first shown.
    ply: usize,
    warnings: Vec<String>,
}

pub(super) fn collect(call: &Call, bytes: &[u8]) -> Answer<Collected> {
    let file = GameFile::read(bytes)?;
    let collected = Collected {
        id: file.id.clone(),
        games: file.len(),
        only: file.game(1).filter(|_| file.len() == 1).cloned().map(GameTree::new),
        ply: file.first_ply(1),
        warnings: file.warnings.clone(),
    };
    call.board.files.put(file);
    Ok(collected)
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Exported {
    /// The file keeps its encoding, which JSON cannot.
    base64: String,
    pdn: bool,
}

pub(super) fn export(call: &Call, collection: CollectionRef) -> Answer<Exported> {
    let exported = |file: &GameFile| Exported {
        base64: BASE64_STANDARD.encode(file.export()),
        pdn: file.exports_pdn(),
    };
    collection.lend(call, exported)
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct GameRef {
    collection: CollectionRef,
    pub(super) number: usize,
}

impl GameRef {
    pub(super) fn lend<T>(
        self,
        call: &Call,
        work: impl FnOnce(&GameFile, &Record) -> T,
    ) -> Answer<T> {
        let Self { collection, number } = self;
        let done = collection.lend(call, |file| Some(work(file, file.game(number)?)))?;
        done.ok_or_else(|| Refusal::bad(format!("there is no game {number}")))
    }
}

/// A game as the file has it. The page itself has those that it edited.
pub(super) fn game(call: &Call, wanted: GameRef) -> Answer<GameTree> {
    let number = wanted.number;
    wanted.lend(call, |file, record| {
        GameTree::new(file.originals.get(&number).unwrap_or(record).clone())
    })
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Exploring {
    collection: CollectionRef,
    fen: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Explored {
    total: Tally,
    /// The most played first.
    moves: Vec<TalliedMove>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct TalliedMove {
    #[serde(flatten)]
    played: Played,
    tally: Tally,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Tally {
    games: u64,
    black: u64,
    draw: u64,
    white: u64,
}

impl From<Results> for Tally {
    fn from(Results { games, black, draw, white, .. }: Results) -> Self {
        Self { games, black, draw, white }
    }
}

pub(super) fn explore(call: &Call, question: Exploring) -> Answer<Explored> {
    let position = question.fen.parse()?;
    let found = question.collection.lend(call, |file| file.games.explore(&position, false))?;
    let tallied = |(mv, results): (_, Results)| TalliedMove {
        played: Played::new(&position, mv),
        tally: results.into(),
    };
    Ok(Explored {
        total: found.total.into(),
        moves: found.moves.into_iter().map(tallied).collect(),
    })
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Selecting {
    collection: CollectionRef,
    selection: Selection,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Selection {
    /// Words of the tags and comments, or a game's number.
    words: String,
    result: Option<String>,
    reaching: Option<String>,
    either_colour: bool,
    unique: bool,
    /// Only the games that start from a set-up position.
    problems: bool,
    order: Order,
    skip: usize,
    count: usize,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum Order {
    Number,
    Newest,
    Oldest,
    Black,
    White,
    Event,
    Shortest,
    Longest,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Listing {
    total: usize,
    rows: Vec<Row>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Row {
    number: usize,
    black: String,
    white: String,
    event: String,
    date: String,
    result: String,
    plies: usize,
    /// Where it reaches the position that was asked for.
    ply: usize,
    edited: bool,
    /// Why it could not be read.
    fault: Option<String>,
}

pub(super) fn list(call: &Call, question: Selecting) -> Answer<Listing> {
    let Selecting { collection, selection } = question;
    let filter = Filter {
        reaching: selection.reaching.iter().map(|fen| fen.parse()).collect::<Result<_, _>>()?,
        either_colour: selection.either_colour,
        result: selection.result.as_deref().and_then(GameResult::parse),
        text: Some(selection.words.clone()).filter(|words| !words.trim().is_empty()),
        unique: selection.unique,
        ..Filter::default()
    };
    collection.lend(call, |file| selection.list(file, &filter))
}

impl Selection {
    fn list(&self, file: &GameFile, filter: &Filter) -> Listing {
        let record = |index: usize| file.games.get(index).expect("the index was just selected");
        let mut found = file.games.select(filter);
        found.retain(|&index| !self.problems || *record(index).start() != Position::START);
        self.order.sort(&mut found, record);
        let numbered = self.words.trim().parse().ok();
        if let Some(index) = numbered.and_then(|number| file.numbers.binary_search(&number).ok()) {
            found.retain(|&other| other != index);
            found.insert(0, index);
        }

        let visits =
            filter.reaching.iter().flat_map(|it| file.games.reaching(it, self.either_colour));
        let plies: HashMap<_, _> = visits.map(|visit| (visit.game, visit.ply)).collect();
        let row = |&index: &usize| Row {
            number: file.numbers[index],
            ply: plies.get(&index).copied().unwrap_or_else(|| file.first_ply(file.numbers[index])),
            edited: file.edited.contains(&file.numbers[index]),
            ..Row::from(record(index))
        };
        // Faulty games head the whole list, so that none goes unseen.
        let faults =
            if *filter == Filter::default() && !self.problems { &file.faults[..] } else { &[] };
        let rows = faults.iter().map(Row::from).chain(found.iter().map(row));
        let rows = rows.skip(self.skip).take(self.count).collect();
        Listing { total: faults.len() + found.len(), rows }
    }
}

impl Order {
    /// Games that lack the tag come last.
    fn sort<'a>(self, games: &mut [usize], record: impl Fn(usize) -> &'a Record) {
        let by_tag = |record, name| {
            let text = known_tag(record, name).to_lowercase();
            (!text.is_empty()).then_some(SortKey::Text(text))
        };
        let key = |record: &'a Record| match self {
            Self::Number => None,
            Self::Black => by_tag(record, "Black"),
            Self::White => by_tag(record, "White"),
            Self::Event => by_tag(record, "Event"),
            Self::Oldest => date_of(record).map(SortKey::Oldest),
            Self::Newest => date_of(record).map(|date| SortKey::Newest(Reverse(date))),
            Self::Shortest => Some(SortKey::Shortest(record.moves().count())),
            Self::Longest => Some(SortKey::Longest(Reverse(record.moves().count()))),
        };
        if !matches!(self, Self::Number) {
            games.sort_by_cached_key(|&index| {
                let key = key(record(index));
                (key.is_none(), key)
            });
        }
    }
}

/// One type for every order, since each sort that is compiled adds to the site's download.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SortKey {
    Text(String),
    Oldest(Vec<u32>),
    Newest(Reverse<Vec<u32>>),
    Shortest(usize),
    Longest(Reverse<usize>),
}

/// The year, then the month and the day if they follow it. Old collections have it only in `Event`.
fn date_of(record: &Record) -> Option<Vec<u32>> {
    ["Date", "EventDate", "Event", "Site"].into_iter().find_map(|name| {
        let numbers = record.tag(name)?.split(|c: char| !c.is_ascii_digit());
        let numbers = numbers.filter_map(|digits| digits.parse().ok());
        let date = numbers.skip_while(|year| !(1500..2500).contains(year));
        let parts = if name.ends_with("Date") { 3 } else { 1 };
        Some(Vec::from_iter(date.take(parts))).filter(|date| !date.is_empty())
    })
}

/// A tag without the `?` that stands for what is unknown.
fn known_tag<'a>(record: &'a Record, name: &str) -> &'a str {
    let value = record.tag(name).unwrap_or_default();
    let known = value.trim_end_matches(['?', '.', '*']);
    if known.is_empty() || name == "Date" { known } else { value }
}

impl From<&Record> for Row {
    fn from(record: &Record) -> Self {
        let tag = |name| known_tag(record, name).to_owned();
        Self {
            black: tag("Black"),
            white: tag("White"),
            event: tag("Event"),
            date: tag("Date"),
            result: tag("Result"),
            plies: record.moves().count(),
            ..Self::default()
        }
    }
}

impl From<&Unread> for Row {
    fn from(fault: &Unread) -> Self {
        Self { number: fault.number, fault: Some(fault.cause.clone()), ..Self::default() }
    }
}
