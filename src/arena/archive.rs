//! The files that a running match adds to: its journal and its PDN.
//!
//! The journal is the truth and is written first. The PDN follows from it, so a resumed match only
//! has to check that the PDN is a beginning of what the journal gives, and write the rest.

use std::{
    fs::{File, TryLockError},
    io::{BufReader, Read, Seek, SeekFrom, Take, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    journal::{self, Reader},
    record::GameRecord,
    report::pdn,
    setup::Setup,
};

/// What to do about files that already hold games.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Existing {
    Refuse,
    Resume,
    Overwrite,
}

/// Where a match's games go.
pub(crate) struct Archive<'a> {
    setup: &'a Setup,
    journal: Option<Log>,
    pdn: Option<Log>,
}

/// The journal that goes with a PDN file, unless the user names another.
pub(crate) fn journal_beside(pdn: &Path) -> PathBuf {
    let mut name = pdn.as_os_str().to_owned();
    name.push(".jsonl");
    name.into()
}

impl<'a> Archive<'a> {
    /// Opens the files. On resuming, `replay` is given each game that was finished before.
    pub(crate) fn open(
        setup: &'a Setup,
        journal_path: Option<&Path>,
        pdn_path: Option<&Path>,
        existing: Existing,
        replay: impl FnMut(&GameRecord),
    ) -> Result<Self> {
        let pdn = pdn_path.map(Log::open).transpose()?;
        let beside = pdn.as_ref().filter(|pdn| pdn.is_file).map(|pdn| journal_beside(&pdn.path));
        let journal = journal_path.or(beside.as_deref()).map(Log::open).transpose()?;
        let archive = Self { setup, journal, pdn };

        let has_games = |log: &&Log| log.length > 0;
        let (old_journal, old_pdn) =
            (archive.journal.iter().find(has_games), archive.pdn.iter().find(has_games));
        // Deleting the PDN is enough to start again: few users know of the journal beside it.
        let in_the_way = old_pdn.or(old_journal.filter(|_| journal_path.is_some()));
        match (existing, in_the_way) {
            (Existing::Resume, _) if old_journal.is_some() => archive.resume(replay)?,
            (Existing::Resume, Some(log)) => {
                bail!("{} cannot be resumed without its journal", log.path.display())
            }
            (Existing::Refuse, Some(log)) => {
                bail!(
                    "{} exists; add --resume to go on with it, or --overwrite",
                    log.path.display()
                )
            }
            _ => archive.begin()?,
        }
        Ok(archive)
    }

    pub(crate) fn add(&self, record: &GameRecord) -> Result<()> {
        if let Some(log) = &self.journal {
            journal::write_game(&mut &log.file, record).with_context(|| log.cannot_write())?;
        }
        self.pdn.iter().try_for_each(|log| log.append(pdn::game(record, self.setup)?.as_bytes()))
    }

    fn begin(&self) -> Result<()> {
        self.pdn.iter().chain(&self.journal).try_for_each(|log| log.cut_to(0))?;
        self.journal.iter().try_for_each(|log| {
            journal::write_setup(&mut &log.file, self.setup).with_context(|| log.cannot_write())
        })
    }

    fn resume(&self, mut replay: impl FnMut(&GameRecord)) -> Result<()> {
        let Some(log) = &self.journal else { return Ok(()) };
        let mut reader = Reader::new(log.file.try_clone()?, &log.path)?;
        if let Some(what) = reader.setup.difference(self.setup) {
            bail!("{} is of a match with another {what}", log.path.display());
        }
        let mut catch_up = self.pdn.as_ref().map(CatchUp::new);
        for record in reader.by_ref() {
            let record = record?;
            if let Some(catch_up) = &mut catch_up {
                catch_up.expect(pdn::game(&record, self.setup)?.as_bytes())?;
            }
            replay(&record);
        }
        catch_up.map(CatchUp::finish).transpose()?;
        log.cut_to(reader.bytes_read())?;
        if reader.is_ended() { Ok(()) } else { log.append(b"\n") }
    }
}

/// A file that only grows, locked against a second runner.
struct Log {
    file: File,
    path: PathBuf,
    /// Not a pipe or a device.
    is_file: bool,
    /// When it was opened.
    length: u64,
}

impl Log {
    fn open(path: &Path) -> Result<Self> {
        let name = path.display();
        let is_file = path.metadata().map_or(true, |metadata| metadata.is_file());
        // Not in append mode, in which Windows would not let it be cut.
        let file =
            File::options().read(is_file).write(true).create(true).truncate(false).open(path);
        let file = file.with_context(|| format!("cannot open {name}"))?;
        // Some network file systems have no locks, which is no reason to stop.
        let is_taken = is_file && matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        ensure!(!is_taken, "{name} is in use by a match");
        let length = if is_file { file.metadata()?.len() } else { 0 };
        Ok(Self { file, path: path.into(), is_file, length })
    }

    fn append(&self, bytes: &[u8]) -> Result<()> {
        (&self.file).write_all(bytes).with_context(|| self.cannot_write())
    }

    /// Drops all after `length`, and goes on writing there.
    fn cut_to(&self, length: u64) -> Result<()> {
        if self.is_file {
            self.file.set_len(length).with_context(|| self.cannot_write())?;
            (&self.file).seek(SeekFrom::Start(length))?;
        }
        Ok(())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write to {}", self.path.display())
    }
}

/// Reads through a PDN file while it matches the journal, and writes once it has ended.
struct CatchUp<'a> {
    log: &'a Log,
    unread: Take<BufReader<&'a File>>,
}

impl<'a> CatchUp<'a> {
    fn new(log: &'a Log) -> Self {
        Self { log, unread: BufReader::new(&log.file).take(log.length) }
    }

    fn expect(&mut self, game: &[u8]) -> Result<()> {
        let mut found = Vec::new();
        self.unread.by_ref().take(game.len() as u64).read_to_end(&mut found)?;
        self.log.append(game.strip_prefix(&found[..]).with_context(|| self.differs())?)
    }

    fn finish(self) -> Result<()> {
        ensure!(self.unread.limit() == 0, self.differs());
        Ok(())
    }

    fn differs(&self) -> String {
        let name = self.log.path.display();
        format!("{name} differs from its journal; move it away, and --resume writes it again")
    }
}
