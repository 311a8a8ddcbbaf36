//! The journal: a match's setup and its finished games, which resuming and merging read back.
//!
//! It is JSON lines, so that a game is added by one write and any tool can read it. The last key
//! of each line, `crc`, is the CRC-32 of the line's bytes before `,"crc":`.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};

use super::{
    record::GameRecord,
    setup::{GameNumber, Setup},
};
use whilter_sys::job::Shard;

const FORMAT: &str = "whilter-match";
/// Version 2 added the shard, each engine's provenance and each game's machine.
const VERSION: u32 = 2;
const CRC_KEY: &str = r#","crc":"#;
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
/// Far more than the longest game that the rules allow.
const LONGEST_LINE: u64 = 16 << 20;

/// What is wrong with a journal.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct Error {
    path: PathBuf,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("not the journal of a Whilter match")]
    WrongKind,
    #[error("format version {0} needs a newer Whilter; this one reads up to {VERSION}")]
    TooNew(u32),
    #[error("line {0} is damaged; delete it, and --resume plays that game again")]
    DamagedGame(u64),
    #[error("its first line is damaged")]
    DamagedSetup,
}

#[derive(Serialize, Deserialize)]
struct Header<S> {
    format: String,
    version: u32,
    shard: Option<String>,
    setup: S,
}

/// Begins a journal.
pub(crate) fn write_setup(out: &mut dyn Write, setup: &Setup, shard: Shard) -> io::Result<()> {
    let shard = Some(shard.to_string());
    write_line(out, &Header { format: FORMAT.into(), version: VERSION, shard, setup })
}

pub(crate) fn write_game(out: &mut dyn Write, record: &GameRecord) -> io::Result<()> {
    write_line(out, record)
}

fn write_line(out: &mut dyn Write, object: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(object)?;
    line.pop();
    let crc = crc32fast::hash(&line);
    writeln!(line, "{CRC_KEY}{crc}}}")?;
    out.write_all(&line)
}

fn checked<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    let (content, crc) = str::from_utf8(line).ok()?.rsplit_once(CRC_KEY)?;
    let crc: u32 = crc.trim_end().strip_suffix('}')?.parse().ok()?;
    serde_json::from_slice(line).ok().filter(|_| crc32fast::hash(content.as_bytes()) == crc)
}

/// The games of a journal, one at a time. A last line that a kill cut short is not one of them.
pub struct Reader {
    path: PathBuf,
    lines: Lines,
    pub(crate) setup: Setup,
    /// The share that it was begun for. Version 1 does not say.
    pub(crate) shard: Option<Shard>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let read = || {
            let file = BufReader::new(File::open(path)?);
            let mut lines = Lines { file, count: 0, bytes: 0, is_ended: true };
            let Header { setup, shard, .. } = read_header(&mut lines)?;
            let shard = shard.map(|text| text.parse().or(Err(Fault::DamagedSetup))).transpose()?;
            Ok(Self { path: path.into(), lines, setup, shard })
        };
        read().map_err(|fault| Error { path: path.into(), fault })
    }

    /// The length of the whole lines read so far.
    pub(crate) fn bytes_read(&self) -> u64 {
        self.lines.bytes
    }

    /// Whether the last of those has its line end.
    pub(crate) fn is_ended(&self) -> bool {
        self.lines.is_ended
    }
}

fn read_header(lines: &mut Lines) -> Result<Header<Setup>, Fault> {
    let line = lines.next().ok().flatten().ok_or(Fault::WrongKind)?;
    let header = serde_json::from_slice::<Header<IgnoredAny>>(&line).ok();
    match header.filter(|header| header.format == FORMAT).ok_or(Fault::WrongKind)?.version {
        version if version > VERSION => Err(Fault::TooNew(version)),
        _ => checked::<Header<Setup>>(&line)
            .filter(|header| header.setup.engines.len() >= 2)
            .ok_or(Fault::DamagedSetup),
    }
}

impl Iterator for Reader {
    type Item = Result<GameRecord, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.lines.next().transpose()?;
        let record =
            line.and_then(|line| checked(&line).ok_or(Fault::DamagedGame(self.lines.count)));
        Some(record.map_err(|fault| Error { path: self.path.clone(), fault }))
    }
}

struct Lines {
    file: BufReader<File>,
    count: u64,
    bytes: u64,
    is_ended: bool,
}

impl Lines {
    /// The next whole line that is not blank.
    fn next(&mut self) -> Result<Option<Vec<u8>>, Fault> {
        loop {
            let mut line = Vec::new();
            let length = self.file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64;
            self.count += 1;
            if length == LONGEST_LINE {
                return Err(Fault::DamagedGame(self.count));
            }
            // An editor may have added a byte order mark, or dropped the last line's end.
            let content = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&line).trim_ascii();
            let is_ended = line.ends_with(b"\n");
            if !is_ended && checked::<IgnoredAny>(content).is_none() {
                return Ok(None);
            }
            self.bytes += length;
            self.is_ended = is_ended;
            if !content.is_empty() {
                return Ok(Some(content.to_vec()));
            }
        }
    }
}

/// Game numbers, in about a bit each.
#[derive(Default)]
pub(crate) struct GameSet(BTreeMap<u64, u64>);

impl GameSet {
    /// Adds a game, and says whether it is new.
    pub(crate) fn insert(&mut self, game: GameNumber) -> bool {
        let is_new = !self.contains(game);
        *self.0.entry(game.0.get() / 64).or_default() |= 1 << (game.0.get() % 64);
        is_new
    }

    pub(crate) fn contains(&self, game: GameNumber) -> bool {
        self.0.get(&(game.0.get() / 64)).is_some_and(|word| word >> (game.0.get() % 64) & 1 == 1)
    }
}
