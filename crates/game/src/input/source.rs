//! A command's arguments: which are files and which are typed positions, and reading each in turn.

use std::{
    collections::VecDeque,
    ffi::OsStr,
    fs::{self, File},
    io::{self, Cursor, Read},
    path::{Path, PathBuf},
};

use super::{
    Entry, Error, Failure, Place, Reader, Unit, Warning,
    phrase::{Form, Phrase, Setting, begins_with_move},
};
use crate::notation::{excerpt, find_fen, pdn::leading_tag};

/// The positions, games, files and folders that a user names.
///
/// ```
/// use whilter_game::input::{Input, Unit};
///
/// // The shell has cut the moves apart, and they are one position.
/// assert_eq!(Input::new(["11-15", "23-19"]).read(Unit::Position).count(), 1);
/// assert_eq!(Input::new(["Octopus", "B:W32:B1", "120"]).read(Unit::Position).count(), 3);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Input {
    sources: Vec<Source>,
}

#[derive(Clone, Debug)]
enum Source {
    /// `-` is stdin. A folder is left here only if it has no files to stand for.
    File(PathBuf),
    Typed(String),
    /// Bare numbers that are both ballots and moves.
    Ambiguous(String),
}

impl Input {
    /// Sorts the arguments of a command. A file that exists comes before a position of its name.
    pub fn new(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let mut sources = Vec::new();
        let mut typed_words = Vec::new();
        for word in words {
            let path = Path::new(&word);
            if is_file_name(path) {
                sources.extend(typed(std::mem::take(&mut typed_words)));
                sources.extend(files(path).into_iter().map(Source::File));
            } else {
                typed_words.push(path.to_string_lossy().into_owned());
            }
        }
        sources.extend(typed(typed_words));
        Self { sources }
    }

    /// The files that will be read, with `-` for stdin.
    pub fn paths(&self) -> Vec<PathBuf> {
        let path = |source: &Source| {
            if let Source::File(path) = source { Some(path.clone()) } else { None }
        };
        self.sources.iter().filter_map(path).collect()
    }

    /// What is typed, and the names of the files without their folders.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.sources.iter().map(|source| match source {
            Source::File(path) => path.file_name().unwrap_or_default().display().to_string(),
            Source::Typed(text) | Source::Ambiguous(text) => text.clone(),
        })
    }

    /// How many entries there are, if all are typed.
    pub fn typed_count(&self) -> Option<usize> {
        let is_one = |source: &Source| matches!(source, Source::Typed(text) if !is_file_text(text, Unit::Position));
        self.sources.iter().all(is_one).then_some(self.sources.len())
    }

    /// Every entry of each source in turn. A file with no entry is a failure.
    pub fn read(&self, unit: Unit) -> Entries {
        Entries {
            names_files: self.paths().len() > 1,
            sources: self.sources.iter().cloned().collect(),
            unit,
            open: None,
            typed: 0,
            warnings: Vec::new(),
        }
    }
}

fn is_file_name(path: &Path) -> bool {
    // A file that is missing may have a name like `11-15.pdn`.
    let ending = path.extension().and_then(OsStr::to_str).unwrap_or_default();
    let has_ending =
        (2..=5).contains(&ending.len()) && ending.bytes().all(|byte| byte.is_ascii_alphabetic());
    path == Path::new("-")
        || path.exists()
        || (has_ending && find_fen(&path.to_string_lossy()).is_none())
}

fn is_named_pdn(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pdn"))
}

/// The PDN files of a folder, or else the path itself.
fn files(path: &Path) -> Vec<PathBuf> {
    let listed = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found = Vec::from_iter(listed.filter(|path| is_named_pdn(path)));
    found.sort();
    if found.is_empty() { vec![path.to_owned()] } else { found }
}

/// Words are one position that the shell has cut up, unless each is a FEN, a name or a number.
fn typed(words: Vec<String>) -> Vec<Source> {
    let form = |text: &str| Some(Phrase::read(text, Setting::Typed, &mut Vec::new()).ok()??.form);
    let stands_alone = |word: &String| find_fen(word).is_some() || form(word) == Some(Form::Name);
    let joined = words.join(" ");
    if !words.iter().all(stands_alone) {
        return vec![Source::Typed(joined)];
    }
    match form(&joined).filter(|_| words.len() > 1) {
        Some(Form::Moves) if find_fen(&joined).is_none() => vec![Source::Ambiguous(joined)],
        Some(Form::Name) => vec![Source::Typed(joined)],
        _ => words.into_iter().map(Source::Typed).collect(),
    }
}

/// Whether typed text is what a file holds, and not one phrase.
fn is_file_text(text: &str, unit: Unit) -> bool {
    let text = text.trim();
    let tag =
        leading_tag(&Vec::from_iter(text.chars())).map(|(name, rest)| (name, rest.contains(&'[')));
    tag.is_some_and(|(name, more)| name != "FEN" || more)
        || text.contains('\n')
        || (unit == Unit::Game && begins_with_move(text))
}

/// The entries of an [`Input`].
pub struct Entries {
    sources: VecDeque<Source>,
    unit: Unit,
    names_files: bool,
    open: Option<Open>,
    typed: u64,
    warnings: Vec<Warning>,
}

/// A source that is being read.
struct Open {
    /// `None` for typed text.
    name: Option<String>,
    reader: Reader<Box<dyn Read + Send>>,
    is_empty: bool,
}

impl Entries {
    /// What could mean two things in the text that the last call of `next` read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Begins to read a source, or gives the one thing that it holds.
    fn begin(&mut self, source: Source) -> Option<Result<Entry, Failure>> {
        let (name, reader) = match source {
            Source::Typed(text) if is_file_text(&text, self.unit) => {
                (None, Reader::new(Box::new(Cursor::new(text)) as Box<dyn Read + Send>, self.unit))
            }
            Source::Typed(text) => return Some(self.read_typed(&text)),
            Source::Ambiguous(text) => {
                let error = Error::BallotsOrMoves(excerpt(&text));
                return Some(Err(Failure::new(self.next_typed(), error)));
            }
            Source::File(path) => {
                let name = if path == Path::new("-") { Path::new("stdin") } else { &path };
                let file = Some(name.display().to_string());
                match open(&path) {
                    Ok(text) if is_named_pdn(&path) => (file, Reader::of_pdn(text)),
                    Ok(text) => (file, Reader::new(text, self.unit)),
                    Err(why) => {
                        return Some(Err(Failure::new(Place { file, ..Place::default() }, why)));
                    }
                }
            }
        };
        self.open = Some(Open { name, reader, is_empty: true });
        None
    }

    fn next_typed(&mut self) -> Place {
        self.typed += 1;
        Place { typed: true, ..Place::line(self.typed) }
    }

    fn read_typed(&mut self, text: &str) -> Result<Entry, Failure> {
        let place = self.next_typed();
        let mut doubts = Vec::new();
        let phrase = Phrase::read(text, Setting::Typed, &mut doubts)
            .and_then(|phrase| phrase.ok_or_else(|| Error::UnknownArgument(excerpt(text))))
            .map_err(|error| Failure::new(place.clone(), error))?;
        self.warnings
            .extend(doubts.into_iter().map(|doubt| Warning { place: place.clone(), doubt }));
        Ok(phrase.into_entry(match self.unit {
            Unit::Position => place,
            Unit::Game => Place { game: place.line, line: None, ..place },
        }))
    }

    fn next_of_open(&mut self) -> Option<Result<Entry, Failure>> {
        let open = self.open.as_mut()?;
        let wanted = if self.unit == Unit::Game { "game" } else { "position" };
        let nothing = || Err(Failure::new(Place::default(), Error::Nothing(wanted)));
        let mut read = open.reader.next().or_else(|| open.is_empty.then(nothing));
        open.is_empty = false;
        for mut warning in open.reader.warnings().iter().cloned() {
            warning.place.file.clone_from(&open.name);
            self.warnings.push(warning);
        }
        match &mut read {
            Some(Ok(entry)) if self.names_files => entry.place.file.clone_from(&open.name),
            Some(Ok(_)) => {}
            Some(Err(failure)) => failure.place.file.clone_from(&open.name),
            None => self.open = None,
        }
        read
    }
}

impl Iterator for Entries {
    type Item = Result<Entry, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        self.warnings.clear();
        loop {
            if let Some(read) = self.next_of_open() {
                return Some(read);
            }
            let source = self.sources.pop_front()?;
            if let Some(read) = self.begin(source) {
                return Some(read);
            }
        }
    }
}

fn open(path: &Path) -> Result<Box<dyn Read + Send>, Error> {
    if path == Path::new("-") {
        Ok(Box::new(io::stdin()))
    } else if path.is_dir() {
        fs::read_dir(path)?;
        Err(Error::EmptyFolder)
    } else {
        Ok(Box::new(File::open(path)?))
    }
}
