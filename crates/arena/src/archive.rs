//! The files of a match: its journal, its PDN and its page.
//!
//! The journal is the truth and is written first. The PDN follows from it, so a resumed match only
//! has to check that the PDN is a beginning of what the journal gives, and write the rest.

use std::{
    fs::File,
    io::{self, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{
    entrant::Entrant,
    event::MatchError,
    record::GameRecord,
    report::{html, pdn},
    setup::Setup,
    standings::Standings,
};
use whilter_sys::{
    job::Shard,
    journal::{Header, Journal, Origin, Records, fingerprint},
    storage::{Fault, FileError, Lock, Output, OutputError, Outputs, beside, has_content},
};

/// The first line of a match's journal.
#[derive(Serialize, Deserialize)]
pub(crate) struct MatchHeader {
    /// Version 1 does not say.
    pub(crate) shard: Option<String>,
    pub(crate) setup: Setup,
}

impl Header for MatchHeader {
    const KIND: &str = "match";
    /// Version 2 added the shard and the engines' provenance, and 3 the origin and the pages.
    const VERSION: u32 = 3;

    fn difference(&self, begun: &Self) -> Option<String> {
        self.setup.difference(&begun.setup).or_else(|| {
            let (wanted, found) = (self.shard.as_ref()?, begun.shard.as_ref()?);
            (wanted != found).then(|| format!("share: shard {found}, not {wanted}"))
        })
    }
}

/// Any later line.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum JournalLine {
    Game(Box<GameRecord>),
    /// The fingerprint of a page that the match wrote, and so may write again.
    Page {
        page: String,
    },
}

/// Opens a match's journal, only to read it.
pub(crate) fn read(path: &Path) -> Result<Records<MatchHeader, JournalLine>, FileError> {
    let lines = Records::<MatchHeader, _>::open(path)?;
    let damaged = || Fault::DamagedHeader.in_file(path);
    if lines.header.setup.engines.len() < 2 { Err(damaged()) } else { Ok(lines) }
}

/// The journal that goes with a PDN file, unless the user names another.
pub(crate) fn journal_beside(pdn: &Path) -> PathBuf {
    let mut name = pdn.as_os_str().to_owned();
    name.push(".jsonl");
    name.into()
}

/// Takes charge of a file that is written as it comes. A pipe or a device needs no lock.
pub(crate) fn grow(path: &Path, outputs: &mut Outputs) -> Result<Option<Lock>, OutputError> {
    (!is_stream(path)).then(|| outputs.grow(path)).transpose()
}

/// Opens such a file, at its end if the run `resumes`, and otherwise emptied.
pub(crate) fn open_to_grow(path: &Path, resumes: bool) -> io::Result<File> {
    File::options().create(true).write(true).append(resumes).truncate(!resumes).open(path)
}

fn is_stream(path: &Path) -> bool {
    path.exists() && !path.is_file() && !path.is_dir()
}

/// The files that the user has named.
#[derive(Clone)]
pub struct MatchFiles {
    /// The games.
    pub pdn: Option<PathBuf>,
    /// By default it lies beside the PDN.
    pub journal: Option<PathBuf>,
    /// The report.
    pub html: Option<PathBuf>,
}

/// Where the results of a match go.
pub struct Archive {
    files: MatchFiles,
    resumes: bool,
    page: Option<Output>,
    journal: Option<Journal<MatchHeader, JournalLine>>,
    pdn: Option<PdnFile>,
    _locks: Vec<Option<Lock>>,
}

impl Archive {
    /// Refuses files that cannot be written or are in the way, and changes none. `resume` says
    /// whether to go on with the journal, and is `None` for work that cannot.
    pub fn claim(
        mut files: MatchFiles,
        resume: Option<bool>,
        outputs: &mut Outputs,
    ) -> Result<Self, MatchError> {
        let beside = files.pdn.as_deref().filter(|pdn| !is_stream(pdn)).map(journal_beside);
        files.journal = files.journal.or(beside);
        let games = || files.pdn.iter().chain(&files.journal);
        let _locks = games().map(|path| grow(path, outputs)).collect::<Result<_, _>>()?;
        let page = files.html.as_deref().map(|path| outputs.replace(path)).transpose()?;
        let earlier = files.journal.as_deref().filter(|it| resume == Some(true) && has_content(it));
        if resume == Some(true) && files.journal.is_none() && files.pdn.is_none() {
            return Err(MatchError::Misuse("--resume needs the match's --pdn or --journal".into()));
        }
        for path in games().filter(|_| earlier.is_none()) {
            outputs.check_vacant(path).map_err(|exists| match resume {
                Some(true) => MatchError::NoJournal(path.clone()),
                Some(false) => MatchError::Exists(path.clone()),
                None => exists.into(),
            })?;
        }
        let mut foreign =
            files.html.iter().filter(|page| !earlier.is_some_and(|it| wrote(it, page)));
        foreign.try_for_each(|page| outputs.check_vacant(page))?;
        Ok(Self { resumes: earlier.is_some(), files, page, journal: None, pdn: None, _locks })
    }

    /// Opens the files. On resuming, `replay` is given each game that was finished before.
    pub(super) fn open(
        &mut self,
        header: MatchHeader,
        origin: Option<&Origin>,
        mut replay: impl FnMut(&GameRecord),
    ) -> Result<(), MatchError> {
        let MatchFiles { journal, pdn, .. } = &self.files;
        let Some((path, origin)) = journal.as_ref().zip(origin).filter(|_| self.resumes) else {
            let begin = |path| Journal::begin(path, &header, origin);
            self.journal = journal.as_deref().map(begin).transpose()?;
            self.pdn =
                pdn.as_deref().map(|it| PdnFile::open(it, header.setup, false)).transpose()?;
            return Ok(());
        };
        let (journal, lines) = Journal::resume(path, &header, origin)?;
        // As the journal has it, since the PDN must follow from that.
        let setup = lines.header.setup.clone();
        let mut pdn = pdn.as_deref().map(|path| PdnFile::open(path, setup, true)).transpose()?;
        for line in lines {
            if let JournalLine::Game(record) = line? {
                pdn.iter_mut().try_for_each(|pdn| pdn.add(&record))?;
                replay(&record);
            }
        }
        if let Some(longer) = pdn.as_ref().filter(|pdn| pdn.unchecked.limit() > 0) {
            return Err(MatchError::Edited(longer.path.clone()));
        }
        (self.journal, self.pdn) = (Some(journal), pdn);
        Ok(())
    }

    /// If the match is resumed with more engines than it had, gives its games their numbers in the
    /// larger schedule. Engines are known by their names, and may come in any order.
    pub(super) fn admit_new_engines(
        &mut self,
        header: &MatchHeader,
        origin: &Origin,
    ) -> Result<(), MatchError> {
        let Some(path) = self.files.journal.clone().filter(|_| self.resumes) else { return Ok(()) };
        let (lines, engines) = (read(&path)?, &header.setup.engines);
        let seat = |old: &Entrant| engines.iter().position(|engine| engine.name == old.name);
        let seats: Option<Vec<_>> = lines.header.setup.engines.iter().map(seat).collect();
        let Some(seats) = seats.filter(|seats| seats.len() < engines.len()) else { return Ok(()) };
        if header.shard != Some(Shard::default().to_string()) {
            return Err(MatchError::Misuse("merge the shards before you add an engine".into()));
        } else if header.setup.gauntlet && seats[0] != 0 {
            return Err(MatchError::Misuse("a gauntlet's first engine must stay the first".into()));
        }

        // Resuming the smaller match shows that all else is the same, and that the PDN holds
        // nothing that the journal does not.
        let engines = seats.iter().map(|&seat| engines[seat].clone()).collect();
        let (old, new) = (Setup { engines, ..header.setup.clone() }, &header.setup);
        let unwritten = self.files.pdn.take_if(|pdn| !has_content(pdn));
        self.open(
            MatchHeader { shard: header.shard.clone(), setup: old.clone() },
            Some(origin),
            |_| {},
        )?;
        self.check_origin()?;
        (self.journal, self.pdn) = (None, None);
        // An empty PDN is a beginning of both journals, so a kill from here on does no harm.
        self.files
            .pdn
            .as_deref()
            .map(|pdn| PdnFile::open(pdn, header.setup.clone(), false))
            .transpose()?;
        self.files.pdn = self.files.pdn.take().or(unwritten);
        let renumber = |mut line: JournalLine| {
            if let JournalLine::Game(record) = &mut line {
                let players = old.seats(record.game).map(|engine| seats[engine]);
                record.game = new.game(old.round(record.game), players).unwrap_or(record.game);
            }
            line
        };
        Ok(Journal::rewrite(&path, header, origin, lines.map(|line| line.map(renumber)))?)
    }

    /// Where the settings that the match changes in libraries are kept while it runs.
    pub(super) fn settings_backup(&self) -> Option<PathBuf> {
        Some(beside(self.files.journal.as_deref().filter(|it| !is_stream(it))?, ".settings"))
    }

    /// Fails if the journal was begun by another program, or with other tables.
    pub(super) fn check_origin(&self) -> Result<(), FileError> {
        self.journal.iter().try_for_each(Journal::check_origin)
    }

    pub(super) fn add(&mut self, record: &GameRecord) -> Result<(), MatchError> {
        self.journal.iter().try_for_each(|it| it.add(&JournalLine::Game(record.clone().into())))?;
        self.pdn.iter_mut().try_for_each(|pdn| pdn.add(record))
    }

    /// Writes the page, if one was asked for.
    pub fn finish(self, standings: &Standings) -> Result<(), MatchError> {
        let Some(output) = self.page else { return Ok(()) };
        let path = output.path().map(Path::to_owned);
        output.fill(|out| out.write_all(html::report(standings).as_bytes()))?;
        if let Some((journal, path)) = self.journal.filter(|it| it.check_origin().is_ok()).zip(path)
        {
            journal.add(&JournalLine::Page { page: fingerprint(&path)? })?;
        }
        Ok(())
    }
}

/// Whether the file at `path` is a page just as the match of `journal` left it.
fn wrote(journal: &Path, path: &Path) -> bool {
    let found = has_content(path).then(|| fingerprint(path).ok()).flatten();
    found.zip(read(journal).ok()).is_some_and(|(found, lines)| {
        lines.flatten().any(|line| matches!(line, JournalLine::Page { page } if page == found))
    })
}

/// A PDN file, to which a game is written only as far as it is not there yet.
struct PdnFile {
    path: PathBuf,
    setup: Setup,
    out: File,
    /// The part of an earlier run's text that no game has been compared with.
    unchecked: io::Take<Box<dyn Read>>,
}

impl PdnFile {
    fn open(path: &Path, setup: Setup, resumes: bool) -> Result<Self, FileError> {
        let open = || {
            let out = open_to_grow(path, resumes)?;
            let (earlier, length): (Box<dyn Read>, _) = match has_content(path) {
                true => (Box::new(BufReader::new(File::open(path)?)), out.metadata()?.len()),
                false => (Box::new(io::empty()), 0),
            };
            Ok(Self { path: path.into(), setup, out, unchecked: earlier.take(length) })
        };
        open().map_err(|error| Fault::Io(error).in_file(path))
    }

    fn add(&mut self, record: &GameRecord) -> Result<(), MatchError> {
        let game = pdn::game(record, &self.setup).ok_or(MatchError::Forged(record.game.0.get()))?;
        let blame = |error| Fault::Io(error).in_file(&self.path);
        let mut found = Vec::new();
        self.unchecked.by_ref().take(game.len() as u64).read_to_end(&mut found).map_err(blame)?;
        let rest = game.as_bytes().strip_prefix(&found[..]);
        let rest = rest.ok_or_else(|| MatchError::Edited(self.path.clone()))?;
        Ok(self.out.write_all(rest).map_err(blame)?)
    }
}
