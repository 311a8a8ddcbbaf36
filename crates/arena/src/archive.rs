//! The files that a running match adds to: its journal and its PDN.
//!
//! The journal is the truth and is written first. The PDN follows from it, so a resumed match only
//! has to check that the PDN is a beginning of what the journal gives, and write the rest.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom, Take, Write},
    path::{Path, PathBuf},
};

use super::{
    event,
    journal::{self, Reader},
    record::GameRecord,
    report::pdn,
    setup::{Difference, Setup},
};
use whilter_sys::job::Shard;

/// Why a file cannot take a match's games.
#[derive(Debug, thiserror::Error)]
#[error("{} {fault}", path.display())]
pub struct Error {
    path: PathBuf,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("cannot be written: {0}")]
    Io(#[from] io::Error),
    #[error("exists; add --resume to go on with it, or --overwrite")]
    Exists,
    #[error("cannot be resumed without its journal")]
    NoJournal,
    #[error("is of a match with another {0}")]
    OtherMatch(Difference),
    #[error("is of shard {found}, not {wanted}")]
    OtherShard { found: Shard, wanted: Shard },
    #[error("holds games that are not of shard {0}")]
    ForeignGames(Shard),
    #[error("differs from its journal; move it away, and --resume writes it again")]
    Edited,
    #[error("cannot take game {0}, whose moves are not legal")]
    Forged(u64),
}

impl Fault {
    fn at(self, path: &Path) -> Error {
        Error { path: path.into(), fault: self }
    }
}

/// What to do about files that already hold games.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    Resume,
    Overwrite,
}

/// The files that the user has named.
pub struct Files {
    pub pdn: Option<PathBuf>,
    pub journal: Option<PathBuf>,
    pub existing: Existing,
}

impl Files {
    /// The journal, named or not. A pipe has none beside it.
    pub fn journal(&self) -> Option<PathBuf> {
        let beside = self.pdn.as_deref().filter(|pdn| is_plain(pdn)).map(journal_beside);
        self.journal.clone().or(beside)
    }

    /// The file whose games a new match would destroy. Deleting the PDN is enough to start again,
    /// since few users know of the journal beside it; an empty one may be an accident.
    fn in_the_way(&self) -> Option<PathBuf> {
        let is_given_up =
            self.journal.is_none() && self.pdn.as_ref().is_some_and(|pdn| !pdn.exists());
        let has_no_game =
            |path: &Path| Reader::open(path).is_ok_and(|mut games| games.next().is_none());
        let journal =
            self.journal().filter(|path| !is_given_up && is_filled(path) && !has_no_game(path));
        self.pdn.clone().filter(|pdn| is_filled(pdn)).or(journal)
    }
}

/// The journal that goes with a PDN file, unless the user names another.
pub(crate) fn journal_beside(pdn: &Path) -> PathBuf {
    let mut name = pdn.as_os_str().to_owned();
    name.push(".jsonl");
    name.into()
}

/// Whether it is, or will be, no pipe or device.
pub fn is_plain(path: &Path) -> bool {
    path.is_file() || !path.exists()
}

fn is_filled(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

/// Where a match's games go.
pub(super) struct Archive {
    /// As the journal has it, since the PDN must follow from that.
    pub(super) setup: Setup,
    journal: Option<Log>,
    pdn: Option<Log>,
}

impl Archive {
    /// Opens the files. On resuming, `replay` is given each game that was finished before.
    pub(super) fn open(
        files: &Files,
        setup: &Setup,
        shard: Shard,
        replay: impl FnMut(&GameRecord),
    ) -> Result<Self, event::Error> {
        let earlier = files.journal().filter(|journal| is_filled(journal));
        match (files.existing, earlier, files.in_the_way()) {
            (Existing::Resume, Some(journal), _) => {
                Self::resume(files, &journal, setup, shard, replay)
            }
            (Existing::Resume, None, Some(pdn)) => Err(Fault::NoJournal.at(&pdn).into()),
            (Existing::Refuse, _, Some(file)) => Err(Fault::Exists.at(&file).into()),
            _ => Ok(Self::begin(files, setup, shard)?),
        }
    }

    pub(super) fn add(&self, record: &GameRecord) -> Result<(), Error> {
        if let Some(log) = &self.journal {
            log.with(|file| Ok(journal::write_game(&mut &*file, record)?))?;
        }
        if let Some(log) = &self.pdn {
            log.with(|mut file| Ok(file.write_all(self.pdn_of(record)?.as_bytes())?))?;
        }
        Ok(())
    }

    fn pdn_of(&self, record: &GameRecord) -> Result<String, Fault> {
        pdn::game(record, &self.setup).ok_or(Fault::Forged(record.game.0.get()))
    }

    fn new(files: &Files, setup: Setup) -> Result<Self, Error> {
        let journal = files.journal().as_deref().map(Log::open).transpose()?;
        Ok(Self { setup, journal, pdn: files.pdn.as_deref().map(Log::open).transpose()? })
    }

    fn begin(files: &Files, setup: &Setup, shard: Shard) -> Result<Self, Error> {
        let archive = Self::new(files, setup.clone())?;
        archive.pdn.iter().chain(&archive.journal).try_for_each(|log| log.cut_to(0))?;
        if let Some(log) = &archive.journal {
            log.with(|file| Ok(journal::write_setup(&mut &*file, setup, shard)?))?;
        }
        Ok(archive)
    }

    fn resume(
        files: &Files,
        path: &Path,
        setup: &Setup,
        shard: Shard,
        mut replay: impl FnMut(&GameRecord),
    ) -> Result<Self, event::Error> {
        let mut reader = Reader::open(path)?;
        if let Some(what) = reader.setup.difference(setup) {
            return Err(Fault::OtherMatch(what).at(path).into());
        } else if let Some(found) = reader.shard.filter(|&found| found != shard) {
            return Err(Fault::OtherShard { found, wanted: shard }.at(path).into());
        }
        let archive = Self::new(files, reader.setup.clone())?;
        let mut catch_up = archive.pdn.as_ref().map(CatchUp::new).transpose()?;
        for record in reader.by_ref() {
            let record = record?;
            if !shard.owns(record.game.pair()) {
                return Err(Fault::ForeignGames(shard).at(path).into());
            }
            if let Some(catch_up) = &mut catch_up {
                catch_up.expect(archive.pdn_of(&record))?;
            }
            replay(&record);
        }
        if let Some(CatchUp { log, .. }) = catch_up.filter(|it| it.unread.limit() > 0) {
            return Err(Fault::Edited.at(&log.path).into());
        }
        if let Some(log) = &archive.journal {
            log.cut_to(reader.bytes_read())?;
            log.with(|mut file| {
                Ok(file.write_all(if reader.is_ended() { b"" } else { b"\n" })?)
            })?;
        }
        Ok(archive)
    }
}

/// A file that only grows.
struct Log {
    file: File,
    path: PathBuf,
}

impl Log {
    fn open(path: &Path) -> Result<Self, Error> {
        // Not in append mode, in which Windows would not let it be cut.
        let file = File::options()
            .read(is_plain(path))
            .write(true)
            .create(true)
            .truncate(false)
            .open(path);
        Ok(Self { file: file.map_err(|error| Fault::Io(error).at(path))?, path: path.into() })
    }

    /// Names the file in the error of `work`.
    fn with<T>(&self, work: impl FnOnce(&File) -> Result<T, Fault>) -> Result<T, Error> {
        work(&self.file).map_err(|fault| fault.at(&self.path))
    }

    /// Drops all after `length`, and goes on writing there.
    fn cut_to(&self, length: u64) -> Result<(), Error> {
        self.with(|mut file| {
            if is_plain(&self.path) {
                file.set_len(length)?;
                file.seek(SeekFrom::Start(length))?;
            }
            Ok(())
        })
    }
}

/// Reads through a PDN file while it matches the journal, and writes once it has ended.
struct CatchUp<'a> {
    log: &'a Log,
    unread: Take<BufReader<&'a File>>,
}

impl<'a> CatchUp<'a> {
    fn new(log: &'a Log) -> Result<Self, Error> {
        let length =
            if is_plain(&log.path) { log.with(|file| Ok(file.metadata()?.len()))? } else { 0 };
        Ok(Self { log, unread: BufReader::new(&log.file).take(length) })
    }

    fn expect(&mut self, game: Result<String, Fault>) -> Result<(), Error> {
        self.log.with(|mut file| {
            let game = game?.into_bytes();
            let mut found = Vec::new();
            self.unread.by_ref().take(game.len() as u64).read_to_end(&mut found)?;
            Ok(file.write_all(game.strip_prefix(&found[..]).ok_or(Fault::Edited)?)?)
        })
    }
}
