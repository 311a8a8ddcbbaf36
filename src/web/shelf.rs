//! The files of games that pages have open, each read and indexed once.
//!
//! This is only a cache: a page keeps its file and its edits, and sends the file again if need be.

use std::{
    collections::BTreeSet,
    fmt::Write,
    ops::RangeInclusive,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use axum::{body::Bytes, http::StatusCode};

use super::{
    call::{Question, Upload},
    refusal::Refusal,
};
use whilter_game::{
    collection::Collection,
    input::{Reader, Unit, decode},
    notation::pdn::{Item, Record},
    rules::Game,
};

/// A file's games take about ten times its size in memory.
const MOST_BYTES: usize = Upload::MOST_MEBIBYTES << 20;
const MOST_FILES: usize = 32;
const MOST_WARNINGS: usize = 2;

/// The file that was used last comes last.
pub(super) struct Shelf(Mutex<Vec<Shelved>>);

struct Shelved {
    id: String,
    size: usize,
    file: Arc<Mutex<GameFile>>,
}

/// A file that the command line names.
pub(crate) struct NamedFile {
    pub(super) name: String,
    pub(super) id: String,
    pub(super) games: usize,
    pub(super) bytes: Bytes,
    read: Option<GameFile>,
}

/// The games of a file, with a page's edits. Games are numbered from 1, faulty ones included.
pub(super) struct GameFile {
    bytes: Bytes,
    pub(super) id: String,
    pub(super) games: Collection,
    /// The number of each of `games`.
    pub(super) numbers: Vec<usize>,
    pub(super) faults: Vec<Fault>,
    pub(super) edited: BTreeSet<usize>,
    /// Whether it lists positions, whose moves only lead up to them.
    has_positions: bool,
    /// The first few doubts about the text.
    pub(super) warnings: Vec<String>,
}

/// A game that could not be read.
pub(super) struct Fault {
    pub(super) number: usize,
    pub(super) cause: String,
    lines: RangeInclusive<u64>,
    /// Whether another game stands on its first or last line too.
    shares_a_line: bool,
}

impl NamedFile {
    pub(crate) fn new(name: String, bytes: Vec<u8>) -> Result<Self, Refusal> {
        if bytes.len() > MOST_BYTES {
            let limit = Upload::MOST_MEBIBYTES;
            return Err(Refusal::bad(format!("it is larger than the limit of {limit} MiB")));
        }
        let file = GameFile::read(bytes.into())?;
        let id = file.id.clone();
        Ok(Self { name, id, games: file.len(), bytes: file.bytes.clone(), read: Some(file) })
    }
}

impl Shelf {
    pub(super) fn holding(named: Option<&mut NamedFile>) -> Self {
        let shelf = Self(Mutex::default());
        named.and_then(|named| named.read.take()).into_iter().for_each(|file| shelf.put(file));
        shelf
    }

    pub(super) fn put(&self, file: GameFile) {
        let mut files = locked(&self.0);
        files.retain(|other| other.id != file.id);
        let size = file.bytes.len();
        files.push(Shelved { id: file.id.clone(), size, file: Arc::new(Mutex::new(file)) });
        while files.len() > MOST_FILES || files.iter().map(|it| it.size).sum::<usize>() > MOST_BYTES
        {
            files.remove(0);
        }
    }

    /// Lends a file to `work`, with exactly these edits.
    pub(super) fn lend<T>(
        &self,
        id: &str,
        edits: Vec<(usize, Record)>,
        work: impl FnOnce(&GameFile) -> T,
    ) -> Result<T, Refusal> {
        let file = {
            let mut files = locked(&self.0);
            files.sort_by_key(|file| file.id == id);
            files.last().filter(|file| file.id == id).map(|shelved| Arc::clone(&shelved.file))
        };
        let file = file.ok_or_else(|| Refusal::new(StatusCode::GONE, "send the file again"))?;
        let mut file = locked(&file);
        file.take_edits(edits)?;
        Ok(work(&file))
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl GameFile {
    /// Fails unless there is a game that can be read.
    pub(super) fn read(bytes: Bytes) -> Result<Self, Refusal> {
        let mut reader = Reader::new(&bytes[..], Unit::Game);
        let mut numbers = Vec::new();
        let mut faults: Vec<Fault> = Vec::new();
        let mut warnings = Vec::new();
        let mut records = Vec::new();
        let mut last_line = 0;
        let mut has_positions = false;
        while let Some(entry) = reader.next() {
            let number = numbers.len() + faults.len() + 1;
            let lines = reader.lines();
            let shares_a_line = *lines.start() == last_line;
            last_line = *lines.end();
            if let Some(fault) = faults.last_mut().filter(|fault| fault.number + 1 == number) {
                fault.shares_a_line |= shares_a_line;
            }
            let room = MOST_WARNINGS - warnings.len();
            warnings.extend(reader.warnings().iter().take(room).map(|it| format!("{it}.")));
            match entry {
                Ok(entry) => {
                    has_positions = !entry.is_game();
                    numbers.push(number);
                    records.push(entry.into_record());
                }
                Err(failure) => {
                    faults.push(Fault { number, cause: failure.to_string(), lines, shares_a_line });
                }
            }
        }
        if records.is_empty() {
            let first = faults.first().map(|fault| fault.cause.as_str());
            return Err(Refusal::bad(first.unwrap_or("there is no game or position in that")));
        }
        let id = format!("{}-{:08x}", bytes.len(), crc32fast::hash(&bytes));
        let games = records.into_iter().collect();
        Ok(Self {
            bytes,
            id,
            games,
            numbers,
            faults,
            edited: BTreeSet::new(),
            has_positions,
            warnings,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len() + self.faults.len()
    }

    pub(super) fn game(&self, number: usize) -> Option<&Record> {
        self.games.get(self.numbers.binary_search(&number).ok()?)
    }

    /// The ply at which one of its games is first shown.
    pub(super) fn first_ply(&self, record: &Record) -> usize {
        if self.has_positions { record.moves().count() } else { 0 }
    }

    fn take_edits(&mut self, mut edits: Vec<(usize, Record)>) -> Result<(), Refusal> {
        let numbers = edits.iter().map(|edit| edit.0).collect();
        if !self.edited.is_subset(&numbers) {
            // Another browser has the same file open, with other edits.
            *self = Self::read(self.bytes.clone())?;
        }
        edits.sort_by_key(|edit| edit.0);
        for (number, record) in edits {
            match self.numbers.binary_search(&number) {
                Ok(index) if self.games.get(index) == Some(&record) => {}
                Ok(index) => drop(self.games.replace(index, record)),
                Err(_) if number == self.len() + 1 => {
                    self.numbers.push(number);
                    self.games.push(record);
                }
                Err(_) => return Err(Refusal::bad(format!("there is no game {number} to edit"))),
            }
            self.edited.insert(number);
        }
        Ok(())
    }

    /// Every game as PDN, and each faulty one as it was written.
    pub(super) fn to_pdn(&self) -> String {
        let text = if self.faults.is_empty() { String::new() } else { decode(&self.bytes) };
        let lines: Vec<_> = text.lines().collect();
        let mut faults = self.faults.iter();
        let mut pdn = String::new();
        for number in 1..=self.len() {
            let written = match self.game(number) {
                Some(record) => writeln!(pdn, "{record}"),
                None => faults.next().map_or(Ok(()), |it| writeln!(pdn, "{}", it.to_pdn(&lines))),
            };
            written.expect("writing to a string cannot fail");
        }
        pdn
    }
}

impl Fault {
    /// Its own text if that stands alone as a game, and otherwise a comment that holds it.
    fn to_pdn(&self, file: &[&str]) -> String {
        let own = file.iter().zip(1..).skip(self.lines.start().saturating_sub(1) as usize);
        let own = own.take_while(|(_, number)| self.lines.contains(number));
        let text: String = own.flat_map(|(line, _)| [line, "\n"]).collect();
        if text.trim_start().starts_with('[') && !self.shares_a_line {
            return text;
        }
        let mut record = Record::from(&Game::default());
        record.set_tag("Event", format!("Not read: {}", self.cause));
        record.main.items.push(Item::Comment(text.trim().replace('{', "(")));
        record.to_string()
    }
}
