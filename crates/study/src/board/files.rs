//! The files of games that pages have open, each read and indexed once.
//!
//! This is only a cache: a page keeps its file and its edits, and sends the file again if need be.

use std::{collections::BTreeSet, fmt::Write, ops::RangeInclusive, sync::Mutex};

use whilter_game::{
    collection::Collection,
    input::{Reader, Unit, decode},
    notation::pdn::{Item, Record},
    rules::Game,
};

use super::{Answer, Refusal, RefusalKind::Gone, engines::locked};

/// The limit on a file, and on all open files together. Their games take about ten times as much.
pub const MOST_FILE_MEBIBYTES: usize = 256;
const MOST_BYTES: usize = MOST_FILE_MEBIBYTES << 20;
const MOST_FILES: usize = 32;
const MOST_WARNINGS: usize = 2;

/// The file that was used last comes last.
#[derive(Default)]
pub(super) struct Cache(Mutex<Vec<GameFile>>);

/// The games of a file, with a page's edits. Games are numbered from 1, faulty ones included.
pub(super) struct GameFile {
    bytes: Vec<u8>,
    pub(super) id: String,
    pub(super) games: Collection,
    /// The number of each of `games`.
    pub(super) numbers: Vec<usize>,
    pub(super) faults: Vec<Unread>,
    pub(super) edited: BTreeSet<usize>,
    /// Whether it lists positions, whose moves only lead up to them.
    has_positions: bool,
    /// The first few doubts about the text.
    pub(super) warnings: Vec<String>,
}

/// A game that could not be read.
pub(super) struct Unread {
    pub(super) number: usize,
    pub(super) cause: String,
    lines: RangeInclusive<u64>,
    /// Whether another game stands on its first or last line too.
    shares_a_line: bool,
}

impl Cache {
    pub(super) fn put(&self, file: GameFile) {
        let mut files = locked(&self.0);
        files.retain(|other| other.id != file.id);
        files.push(file);
        let bytes = |files: &[GameFile]| files.iter().map(|it| it.bytes.len()).sum::<usize>();
        while files.len() > MOST_FILES || bytes(&files) > MOST_BYTES {
            files.remove(0);
        }
    }

    /// Lends a file to `work`, with exactly these edits.
    pub(super) fn lend<T>(
        &self,
        id: &str,
        edits: Vec<(usize, Record)>,
        work: impl FnOnce(&GameFile) -> T,
    ) -> Answer<T> {
        let mut files = locked(&self.0);
        files.sort_by_key(|file| file.id == id);
        let file = files.last_mut().filter(|file| file.id == id);
        let file = file.ok_or_else(|| Gone.because("send the file again"))?;
        file.take_edits(edits)?;
        Ok(work(file))
    }
}

impl GameFile {
    /// Fails unless there is a game that can be read.
    pub(super) fn read(bytes: &[u8]) -> Answer<Self> {
        if bytes.len() > MOST_BYTES {
            return Err(Refusal::bad(format!("it is larger than {MOST_FILE_MEBIBYTES} MiB")));
        }
        let mut reader = Reader::new(bytes, Unit::Game);
        let mut numbers = Vec::new();
        let mut faults: Vec<Unread> = Vec::new();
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
                    faults.push(Unread {
                        number,
                        cause: failure.to_string(),
                        lines,
                        shares_a_line,
                    });
                }
            }
        }
        if records.is_empty() {
            let first = faults.first().map(|fault| fault.cause.as_str());
            return Err(Refusal::bad(first.unwrap_or("there is no game or position in that")));
        }
        let id = format!("{}-{:08x}", bytes.len(), crc32fast::hash(bytes));
        let games = records.into_iter().collect();
        let (bytes, edited) = (bytes.to_vec(), BTreeSet::new());
        Ok(Self { bytes, id, games, numbers, faults, edited, has_positions, warnings })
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

    fn take_edits(&mut self, mut edits: Vec<(usize, Record)>) -> Answer<()> {
        let numbers = edits.iter().map(|edit| edit.0).collect();
        if !self.edited.is_subset(&numbers) {
            // Another browser has the same file open, with other edits.
            *self = Self::read(&self.bytes)?;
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

impl Unread {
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
