//! The files of games that pages have open, each read and indexed once.
//!
//! This is only a cache: a page keeps its file and its edits, and sends the file again if need be.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
    sync::Mutex,
};

use whilter_game::{
    collection::Collection,
    input::{Claim, ClaimError, Reader, Unit},
    notation::pdn::Record,
    rules::Position,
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
    pub(super) bytes: Vec<u8>,
    /// The lines that each of the file's own games stands on.
    pub(super) lines: Vec<RangeInclusive<u64>>,
    pub(super) id: String,
    pub(super) games: Collection,
    /// The number of each of `games`.
    pub(super) numbers: Vec<usize>,
    pub(super) faults: Vec<Unread>,
    pub(super) edited: BTreeSet<usize>,
    /// The games that edits have replaced, as the file has them.
    pub(super) originals: BTreeMap<usize, Record>,
    /// The games that are rows of a list: the position that each leads to, and its claim.
    pub(super) rows: BTreeMap<usize, Result<(Position, Claim), ClaimError>>,
    /// The first few doubts about the text.
    pub(super) warnings: Vec<String>,
}

/// A game that could not be read.
pub(super) struct Unread {
    pub(super) number: usize,
    pub(super) cause: String,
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
        let at = files.iter().position(|file| file.id == id);
        let at = at.ok_or_else(|| Gone.because("send the file again"))?;
        // The last is the last to be dropped.
        files[at..].rotate_left(1);
        let file = files.last_mut().expect("it has just been found");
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
        let mut faults = Vec::new();
        let mut warnings = Vec::new();
        let mut records = Vec::new();
        let mut lines = Vec::new();
        let mut rows = BTreeMap::new();
        while let Some(entry) = reader.next() {
            lines.push(reader.lines());
            let number = lines.len();
            let room = MOST_WARNINGS - warnings.len();
            warnings.extend(reader.warnings().iter().take(room).map(|it| format!("{it}.")));
            match entry {
                Ok(entry) => {
                    if !entry.is_game() {
                        let problem = entry.problem();
                        rows.insert(
                            number,
                            problem.map(|it| (*it.query.game.position(), it.claim)),
                        );
                    }
                    numbers.push(number);
                    records.push(entry.into_record());
                }
                Err(failure) => faults.push(Unread { number, cause: failure.to_string() }),
            }
        }
        if records.is_empty() {
            let first = faults.first().map(|fault| fault.cause.as_str());
            return Err(Refusal::bad(first.unwrap_or("there is no game or position in that")));
        }
        let id = format!("{}-{:08x}", bytes.len(), crc32fast::hash(bytes));
        let games = records.into_iter().collect();
        let (bytes, edited, originals) = (bytes.to_vec(), BTreeSet::new(), BTreeMap::new());
        Ok(Self { bytes, lines, id, games, numbers, faults, edited, originals, rows, warnings })
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len() + self.faults.len()
    }

    pub(super) fn game(&self, number: usize) -> Option<&Record> {
        self.games.get(self.numbers.binary_search(&number).ok()?)
    }

    /// The ply at which a game is first shown. A row's moves only lead up to its position.
    pub(super) fn first_ply(&self, number: usize) -> usize {
        let row = self.game(number).filter(|_| self.rows.contains_key(&number));
        row.map_or(0, |record| record.moves().count())
    }

    pub(super) fn take_edits(&mut self, mut edits: Vec<(usize, Record)>) -> Answer<()> {
        let numbers: BTreeSet<_> = edits.iter().map(|edit| edit.0).collect();
        let in_file = self.lines.len();
        let added =
            |numbers: &BTreeSet<usize>| Vec::from_iter(numbers.range(in_file + 1..).copied());
        if !added(&numbers).starts_with(&added(&self.edited)) {
            // An added game was taken out, and the index cannot shrink.
            *self = Self::read(&self.bytes)?;
        }
        let taken_back = self.originals.iter().filter(|(number, _)| !numbers.contains(number));
        edits.extend(taken_back.map(|(&number, original)| (number, original.clone())));
        edits.sort_by_key(|edit| edit.0);
        for (number, record) in edits {
            match self.numbers.binary_search(&number) {
                Ok(index) if self.games.get(index) == Some(&record) => {}
                Ok(index) => {
                    let replaced = self.games.replace(index, record);
                    self.originals.extend(
                        replaced
                            .filter(|_| number <= in_file && !self.originals.contains_key(&number))
                            .map(|it| (number, it)),
                    );
                }
                Err(_) if number > in_file => {
                    self.numbers.push(number);
                    self.games.push(record);
                }
                Err(_) => return Err(Refusal::bad(format!("there is no game {number} to edit"))),
            }
            self.edited.insert(number);
        }
        self.edited = numbers;
        Ok(())
    }
}
