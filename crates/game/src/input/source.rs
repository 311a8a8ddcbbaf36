//! A command's arguments: which are files and which are typed positions, and reading each in turn.

use std::{
    ffi::OsStr,
    fs::{self, File},
    io::{self, Cursor, Read},
    iter,
    path::{Path, PathBuf},
};

use super::{
    Entry, Error, Failure, Format, Place, Reader, Unit, Warning,
    entry::Form,
    phrase::{begins_with_move, read_typed},
};
use crate::notation::{excerpt, find_fen, pdn::tag};

/// The positions, games, files and folders that a user names.
///
/// ```
/// use whilter_game::input::{Input, Unit};
///
/// // The shell has cut the moves apart, and they are one position.
/// assert_eq!(Input::new(["11-15", "23-19"]).read(Unit::Position, drop).count(), 1);
/// assert_eq!(Input::new(["Octopus", "B:W32:B1", "120"]).read(Unit::Position, drop).count(), 3);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Input {
    sources: Vec<Source>,
    format: Option<Format>,
}

#[derive(Clone, Debug)]
enum Source {
    /// `-` is stdin. A folder is left here only if it has no files to stand for.
    File(PathBuf),
    Typed(String),
    /// Bare numbers that are both ballots and moves.
    Ambiguous(String),
}

impl Source {
    fn name(&self) -> String {
        match self {
            Self::File(path) => path.file_name().unwrap_or_default().display().to_string(),
            Self::Typed(text) | Self::Ambiguous(text) => text.clone(),
        }
    }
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
        Self { sources, format: None }
    }

    /// Names the format of the files, which otherwise their endings or their first lines show.
    #[must_use]
    pub fn with_format(self, format: Option<Format>) -> Self {
        Self { format, ..self }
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
        self.sources.iter().map(Source::name)
    }

    /// How many entries there are, if all are typed.
    pub fn typed_count(&self) -> Option<usize> {
        let is_one = |source: &Source| matches!(source, Source::Typed(text) if !is_file_text(text, Unit::Position));
        self.sources.iter().all(is_one).then_some(self.sources.len())
    }

    /// Every entry of each source in turn, with `warn` told of what could mean two things. A file
    /// with no entry is a failure.
    pub fn read<W>(
        &self,
        unit: Unit,
        warn: W,
    ) -> impl Iterator<Item = Result<Entry, Failure>> + Send + use<W>
    where
        W: Fn(Warning) + Clone + Send + 'static,
    {
        let (format, names_files) = (self.format, self.paths().len() > 1);
        let mut count = 0;
        self.sources.clone().into_iter().flat_map(move |source| -> Entries {
            let (file, text, format) = match source {
                Source::File(path) if path == Path::new("-") => {
                    (Some("stdin".into()), Ok(Box::new(io::stdin()) as _), format)
                }
                Source::File(path) => (
                    Some(path.display().to_string()),
                    open(&path),
                    format.or(Format::of_name(&path)),
                ),
                Source::Typed(text) if is_file_text(&text, unit) => {
                    (None, Ok(Box::new(Cursor::new(text)) as _), None)
                }
                typed => {
                    count += 1;
                    return Box::new(iter::once(read_argument(typed, count, unit, &warn)));
                }
            };
            // Nobody waits for the answers to a file.
            let is_dialogue = file.as_deref() == Some("stdin");
            let unit = if unit == Unit::Line && !is_dialogue { Unit::Position } else { unit };
            match text.map(|text| Reader::new(text, unit).with_format(format)) {
                Ok(reader) => read_file(reader, file, names_files, warn.clone()),
                Err(why) => {
                    Box::new(iter::once(Err(Failure::new(Place { file, ..Place::default() }, why))))
                }
            }
        })
    }
}

type Entries = Box<dyn Iterator<Item = Result<Entry, Failure>> + Send>;

fn is_file_name(path: &Path) -> bool {
    // A file that is missing may have a name like `11-15.pdn`.
    let ending = path.extension().and_then(OsStr::to_str).unwrap_or_default();
    let has_ending =
        (2..=5).contains(&ending.len()) && ending.bytes().all(|byte| byte.is_ascii_alphabetic());
    path == Path::new("-")
        || path.exists()
        || (has_ending && find_fen(&path.to_string_lossy()).is_none())
}

/// The PDN files of a folder, or else the path itself.
fn files(path: &Path) -> Vec<PathBuf> {
    let listed = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found =
        Vec::from_iter(listed.filter(|path| Format::of_name(path) == Some(Format::Pdn)));
    found.sort();
    if found.is_empty() { vec![path.to_owned()] } else { found }
}

/// Words are one position that the shell has cut up, unless each is a FEN, a name or a number.
fn typed(words: Vec<String>) -> Vec<Source> {
    let form = |text: &str| Some(read_typed(text, &mut Vec::new()).ok()?.form);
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
    tag(text).is_some_and(|tag| !matches!(tag, Ok((name, _, end)) if name == "FEN" && !text[end..].contains('[') && !begins_with_move(&text[end..])))
        || text.contains('\n')
        || (unit == Unit::Game && begins_with_move(text))
}

fn read_argument(
    source: Source,
    number: u64,
    unit: Unit,
    warn: impl Fn(Warning),
) -> Result<Entry, Failure> {
    let mut place = Place { typed: true, ..Place::line(number) };
    let mut doubts = Vec::new();
    let read = match &source {
        Source::Typed(text) => read_typed(text, &mut doubts),
        _ => Err(Error::BallotsOrMoves(excerpt(&source.name()))),
    };
    doubts.into_iter().for_each(|doubt| warn(Warning { place: place.clone(), doubt }));
    match read {
        Ok(entry) => {
            place.game = place.line.take_if(|_| unit == Unit::Game);
            Ok(Entry { place, ..entry })
        }
        Err(Error::Unknown(text)) => Err(Failure::new(place, Error::UnknownArgument(text))),
        Err(error) => Err(Failure::new(place, error)),
    }
}

/// Puts the name of the `file` into each warning and failure, and if asked into each entry.
fn read_file(
    mut reader: Reader<Box<dyn Read + Send>>,
    file: Option<String>,
    names_entries: bool,
    warn: impl Fn(Warning) + Send + 'static,
) -> Entries {
    let mut nothing =
        Some(Error::Nothing(if reader.unit == Unit::Game { "game" } else { "position" }));
    Box::new(iter::from_fn(move || {
        let named = |place: &Place| Place { file: file.clone(), ..place.clone() };
        let read = reader.next();
        reader
            .warnings()
            .iter()
            .for_each(|it| warn(Warning { place: named(&it.place), ..it.clone() }));
        let nothing = nothing.take_if(|_| !matches!(&read, Some(Err(failure)) if failure.skipped));
        Some(match read.or_else(|| Some(Err(Failure::new(Place::default(), nothing?))))? {
            Ok(entry) if names_entries => Ok(Entry { place: named(&entry.place), ..entry }),
            read => read.map_err(|failure| Failure { place: named(&failure.place), ..failure }),
        })
    }))
}

fn open(path: &Path) -> Result<Box<dyn Read + Send>, Error> {
    if path.is_dir() {
        fs::read_dir(path)?;
        Err(Error::EmptyFolder)
    } else {
        Ok(Box::new(File::open(path)?))
    }
}
