//! The files that a command writes, under one rule: games, books and networks are replaced only
//! with `--overwrite`, and an input never. Each output is checked before the work starts.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Seek, Write},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, ensure};
use same_file::Handle;

use super::common::{Named, usage, warn};
use whilter_game::notation::pdn::Reader;
use whilter_sys::storage::{self, Lock};

const WORK_ENDINGS: [&str; 3] = ["pdn", "book", "net"];
const REPORT_ENDINGS: [&str; 6] = ["html", "htm", "svg", "csv", "json", "jsonl"];
/// Enough of a file for its first game.
const FIRST_GAME_BYTES: u64 = 1 << 20;

/// The flags of a command with one output.
#[derive(clap::Args)]
#[command(next_help_heading = None::<&str>)]
pub(super) struct OutputArgs {
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// Replace a file of games, a book or a network that is in the way
    #[arg(long)]
    pub(super) overwrite: bool,
}

impl OutputArgs {
    pub(super) fn open(
        &self,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
        content: Content,
    ) -> anyhow::Result<Output> {
        Outputs::new(self.overwrite, inputs).replace(self.output.as_deref(), content)
    }

    /// Warns if the output's name promises a format that was not asked for. Each of `formats` is
    /// a file's ending, its flag, and whether the output will be in it.
    pub(super) fn check_ending(&self, formats: &[(&str, &str, bool)]) {
        let Some(path) = &self.output else { return };
        for &(ending, flag, is_chosen) in formats {
            if !is_chosen && ends_in(path, &[ending]) {
                let format = ending.to_uppercase();
                let path = path.display();
                warn(format_args!("warning: {path} will not hold {format}; that needs {flag}"));
            }
        }
    }
}

/// What an output holds, which decides what it may replace unasked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    /// Games, a book or a network. It replaces nothing.
    Work,
    /// What can be made again from its input. It replaces anything but work.
    Report,
}

/// The files of one command.
pub(super) struct Outputs {
    overwrite: bool,
    inputs: Vec<PathBuf>,
    claimed: Vec<PathBuf>,
}

impl Outputs {
    /// Among the `inputs`, `-` is stdin.
    pub(super) fn new(overwrite: bool, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let inputs = inputs.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self { overwrite, inputs, claimed: Vec::new() }
    }

    /// An output that is written whole: to the file at `path`, or to stdout for none or `-`.
    pub(super) fn replace(
        &mut self,
        path: Option<&Path>,
        content: Content,
    ) -> anyhow::Result<Output> {
        let output = self.rewrite(path)?;
        output.path().map(|path| self.check_replace(path, content)).transpose()?;
        Ok(output)
    }

    /// Refuses to put `content` in the place of a file that only `--overwrite` gives up.
    pub(super) fn check_replace(&self, path: &Path, content: Content) -> anyhow::Result<()> {
        let is_empty = fs::metadata(path).map_or(true, |file| file.len() == 0);
        let may_go =
            self.overwrite || is_empty || (content == Content::Report && !holds_work(path));
        ensure!(may_go, "{} exists; add --overwrite to replace it", path.display());
        Ok(())
    }

    /// Like [`replace`](Self::replace), for a caller that knows that the file there may go.
    pub(super) fn rewrite(&mut self, path: Option<&Path>) -> anyhow::Result<Output> {
        let path = path.unwrap_or(Path::new("-"));
        self.claim(path)?;
        let name = || path.display().to_string();
        Ok(Output(if is_standard(path) {
            Sink::Stream(Named::new("stdout", Box::new(io::stdout())))
        } else if path.exists() && !path.is_file() {
            let stream = File::options().write(true).open(path).with_context(name)?;
            Sink::Stream(Named::new(name(), Box::new(stream)))
        } else {
            let draft = tempfile::tempfile_in(storage::folder_of(path)).with_context(name)?;
            Sink::File { path: path.to_owned(), draft }
        }))
    }

    /// Takes charge of a file that the command exists to grow or resume.
    pub(super) fn grow(&mut self, path: &Path) -> anyhow::Result<Lock> {
        if is_standard(path) {
            return Err(usage("stdout cannot be grown or resumed; name a file"));
        }
        self.claim(path)?;
        Ok(Lock::acquire(path)?)
    }

    fn claim(&mut self, path: &Path) -> anyhow::Result<()> {
        let name = if is_standard(path) { "stdout".into() } else { path.to_string_lossy() };
        let written = identity(path, Handle::stdout);
        let is_read = |input: &PathBuf| {
            (written.is_some() && identity(input, Handle::stdin) == written)
                || (!is_standard(path) && !path.exists() && is_same_name(input, path))
        };
        if self.inputs.iter().any(is_read) {
            return Err(usage(format_args!(
                "{name} is both read and written: name another output"
            )));
        }
        let is_claimed = |other: &PathBuf| {
            (written.is_some() && identity(other, Handle::stdout) == written)
                || is_same_name(other, path)
        };
        if self.claimed.iter().any(is_claimed) {
            return Err(usage(format_args!("{name} is in use twice: name another output")));
        }
        self.claimed.push(path.to_owned());
        if !is_standard(path) {
            let names_folder = path.is_dir() || name.ends_with(path::is_separator);
            ensure!(!names_folder, "{name} names a folder, not a file");
            let is_protected = fs::metadata(path).is_ok_and(|file| file.permissions().readonly());
            ensure!(!is_protected, "{name} is read-only");
            storage::sweep(&storage::folder_of(path));
        }
        Ok(())
    }
}

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// What tells a plain file from others, whatever links lead to it. Opening a pipe could block.
fn identity(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    let handle = if is_standard(path) {
        standard()
    } else {
        path.is_file().then(|| Handle::from_path(path))?
    };
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file()))
}

/// Whether two paths would make one file.
fn is_same_name(first: &Path, second: &Path) -> bool {
    let folder = |path| fs::canonicalize(storage::folder_of(path)).ok();
    first == second || (first.file_name() == second.file_name() && folder(first) == folder(second))
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|found| endings.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

/// Whether a file holds games, a book or a network: by its name, or if that does not tell, by
/// whether it reads as one.
fn holds_work(path: &Path) -> bool {
    if ends_in(path, &WORK_ENDINGS) || ends_in(path, &REPORT_ENDINGS) {
        return ends_in(path, &WORK_ENDINGS);
    }
    let mut start = Vec::new();
    let read = File::open(path).and_then(|it| it.take(FIRST_GAME_BYTES).read_to_end(&mut start));
    let games = || Reader::new(&start[..]).flatten();
    // A FEN on a line of its own, as in a report, is read as a tag too.
    let has_tags = start.contains(&b'[') && games().any(|game| game.tags().next().is_some());
    // A report names moves too, but only after a FEN, and never numbers them.
    let is_numbered = start.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"1."));
    let has_moves = games().next().is_some_and(|game| {
        game.moves().next().is_some() && (is_numbered || game.tags().next().is_none())
    });
    read.is_err() || storage::has_magic(&start) || has_tags || has_moves
}

/// An output that has passed its checks.
pub(super) struct Output(Sink);

enum Sink {
    /// Stdout, a pipe or a device, which is written to and not replaced.
    Stream(Named<Box<dyn Write>>),
    /// The draft has no name, so it vanishes however the program ends.
    File { path: PathBuf, draft: File },
}

impl Output {
    /// The file that it will replace, unless it is a stream.
    pub(super) fn path(&self) -> Option<&Path> {
        if let Sink::File { path, .. } = &self.0 { Some(path) } else { None }
    }

    /// Lets `write` fill it. A file is replaced only if `write` succeeds.
    pub(super) fn write<T>(
        self,
        write: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        match self.0 {
            Sink::Stream(stream) => write_buffered(stream, write),
            Sink::File { path, mut draft } => {
                let value = write_buffered(Named::new(path.display(), &draft), write)?;
                storage::write_atomically(&path, |out| {
                    draft.rewind()?;
                    io::copy(&mut draft, out).map(drop)
                })?;
                Ok(value)
            }
        }
    }
}

fn write_buffered<T>(
    stream: impl Write,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, stream);
    let value = write(&mut out)?;
    out.flush()?;
    Ok(value)
}
