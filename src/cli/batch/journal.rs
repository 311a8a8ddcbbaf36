//! What a batch has finished, kept beside its output until all is done.
//!
//! The file has a JSON object on each line: the command, and then the pieces as they are finished.
//! A kill can cut only the last line short.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, BufRead, BufReader, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use serde::{Deserialize, Serialize};

use super::Piece;
use whilter_sys::storage::{Fault, FileError, Lock};

pub(super) const ENDING: &str = ".unfinished";
const VERSION: u32 = 1;

/// A task's place in the input, and a checksum of it that notices if the input was edited.
pub(super) type Key = (u64, u32);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry<P> {
    Whilter {
        version: u32,
        command: String,
    },
    Piece(Key, P),
    /// The checksum of an output that an interrupted run left, and so may replace.
    Wrote(u32),
}

#[derive(Debug, thiserror::Error)]
pub(super) enum JournalError {
    #[error("{} was begun by `whilter {command}`; resume it with the same flags and files", path.display())]
    OtherCommand { path: PathBuf, command: String },
    #[error(transparent)]
    File(#[from] FileError),
}

pub(super) struct Journal {
    path: PathBuf,
    /// Opened for appending.
    file: Mutex<File>,
    /// Where the pieces of earlier runs are.
    offsets: HashMap<Key, u64>,
    outputs: Vec<u32>,
    _lock: Lock,
}

impl Journal {
    /// Goes on with the journal at `path`, or starts it if there is none.
    pub(super) fn open(path: &Path, lock: Lock, command: &str) -> Result<Self, JournalError> {
        let file = File::options().read(true).append(true).create(true).open(path);
        let file = Mutex::new(file.map_err(|error| Fault::Io(error).in_file(path))?);
        let mut journal = Self {
            path: path.to_owned(),
            file,
            offsets: HashMap::new(),
            outputs: Vec::new(),
            _lock: lock,
        };
        match journal.read().map_err(|fault| fault.in_file(path))? {
            None => {
                journal.append(&Entry::Whilter { version: VERSION, command: command.into() })?
            }
            Some(begun) if begun == command => {}
            Some(command) => return Err(JournalError::OtherCommand { path: path.into(), command }),
        }
        Ok(journal)
    }

    /// Takes in what earlier runs wrote, and gives their command.
    fn read(&mut self) -> Result<Option<String>, Fault> {
        let mut reader = BufReader::new(File::open(&self.path)?);
        let mut begun = None;
        let mut offset = 0;
        let mut line = Vec::new();
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            match serde_json::from_slice::<Entry<Piece>>(&line) {
                Ok(Entry::Whilter { version, .. }) if version > VERSION => {
                    return Err(Fault::TooNew { found: version, newest: VERSION });
                }
                Ok(Entry::Whilter { command, .. }) => begun = Some(command),
                _ if begun.is_none() => return Err(Fault::WrongKind("journal")),
                Ok(Entry::Piece(key, _)) => drop(self.offsets.insert(key, offset)),
                Ok(Entry::Wrote(checksum)) => self.outputs.push(checksum),
                // Its task is simply done again.
                Err(_) => {}
            }
            offset += line.len() as u64;
            line.clear();
        }
        File::options().write(true).open(&self.path)?.set_len(offset)?;
        Ok(begun)
    }

    fn with_file<T>(&self, act: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T, FileError> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        act(&mut file).map_err(|error| Fault::Io(error).in_file(&self.path))
    }

    fn append(&self, entry: &Entry<&Piece>) -> Result<(), FileError> {
        self.with_file(|file| file.write_all((serde_json::to_string(entry)? + "\n").as_bytes()))
    }

    pub(super) fn add(&self, key: Key, piece: &Piece) -> Result<(), FileError> {
        self.append(&Entry::Piece(key, piece))
    }

    /// The piece that an earlier run made of this task.
    pub(super) fn get(&self, key: Key) -> Result<Option<Piece>, FileError> {
        let Some(&offset) = self.offsets.get(&key) else { return Ok(None) };
        self.with_file(|file| {
            file.seek(SeekFrom::Start(offset))?;
            let mut line = String::new();
            BufReader::new(file).read_line(&mut line)?;
            Ok(if let Entry::Piece(_, piece) = serde_json::from_str(&line)? {
                Some(piece)
            } else {
                None
            })
        })
    }

    pub(super) fn note_output(&self, output: &Path) -> Result<(), FileError> {
        let checksum = checksum(output).map_err(|error| Fault::Io(error).in_file(output))?;
        self.append(&Entry::Wrote(checksum))
    }

    /// Whether `output` is just as an interrupted run left it.
    pub(super) fn wrote(&self, output: &Path) -> bool {
        !self.outputs.is_empty() && checksum(output).is_ok_and(|it| self.outputs.contains(&it))
    }

    /// Whether it holds any work, of this run or an earlier one.
    pub(super) fn has_pieces(&self) -> bool {
        File::open(&self.path).is_ok_and(|file| BufReader::new(file).lines().nth(1).is_some())
    }

    pub(super) fn remove(&self) {
        // A journal that stays is only in the way of the next run, which says so.
        let _ = fs::remove_file(&self.path);
    }
}

pub(super) fn checksum(path: &Path) -> io::Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    for line in BufReader::new(File::open(path)?).split(b'\n') {
        hasher.update(&line?);
    }
    Ok(hasher.finalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_version_that_a_kill_cut_short_goes_on() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.unfinished");
        let open = |command| Journal::open(&path, Lock::acquire(&path).unwrap(), command);
        let saved = r#"{"whilter":{"version":1,"command":"analyse"}}
{"piece":[[0,7],{"text":"first\n","page":"","counts":["solved"]}]}
{"piece":[[1,8],{"text":"sec"#;
        fs::write(&path, saved).unwrap();
        let second = Piece { text: "second".into(), ..Piece::default() };
        open("analyse").unwrap().add((1, 8), &second).unwrap();
        assert!(matches!(open("annotate"), Err(JournalError::OtherCommand { .. })));

        let journal = open("analyse").unwrap();
        let text = |key| journal.get(key).unwrap().map(|piece| piece.text);
        assert_eq!(
            [(0, 7), (1, 8), (1, 9)].map(text),
            [Some("first\n".into()), Some("second".into()), None]
        );
    }
}
