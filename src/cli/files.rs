//! The files that a command reads and writes, and the tally of input that failed.

use std::{
    fmt::{self, Display},
    fs::{self, File},
    io::{self, BufWriter, Read, Seek, Write},
    iter,
    path::{self, Path, PathBuf},
    process::{self, ExitCode},
    sync::Mutex,
};

use anyhow::Context;
use same_file::Handle;
use serde::Serialize;

use super::common::{usage, warn};
use crate::{
    analysis::place::{Failure, Place, placed_games},
    notation::pdn::{Reader, Record},
    storage::write_atomically,
};

/// A file to read, or stdin.
#[derive(Clone)]
pub(super) struct Input(PathBuf);

impl Input {
    /// The inputs that `paths` name, with each folder replaced by the PDN files in it.
    pub(super) fn list(paths: &[PathBuf]) -> anyhow::Result<Vec<Self>> {
        let mut inputs = Vec::new();
        for path in paths {
            if !path.is_dir() {
                inputs.push(Self(path.clone()));
                continue;
            }
            let entries = fs::read_dir(path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
            let entries = entries.with_context(|| format!("cannot list {}", path.display()))?;
            let mut found: Vec<_> = entries.iter().map(|entry| Self(entry.path())).collect();
            found.retain(Self::is_named_pdn);
            found.sort_by(|a, b| a.0.cmp(&b.0));
            anyhow::ensure!(!found.is_empty(), "the folder {} has no .pdn file", path.display());
            inputs.extend(found);
        }
        Ok(inputs)
    }

    pub(super) fn is_named_pdn(&self) -> bool {
        self.0.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdn"))
    }

    fn is_stdin(&self) -> bool {
        self.0 == Path::new("-")
    }

    fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(if self.is_stdin() { Box::new(io::stdin()) } else { Box::new(File::open(&self.0)?) })
    }

    fn identity(&self) -> Option<Handle> {
        if self.is_stdin() { Handle::stdin().ok() } else { identity(&self.0) }
    }
}

impl Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_stdin() { f.write_str("stdin") } else { self.0.display().fmt(f) }
    }
}

/// A stream of things read, each with its place, and of failures.
pub(super) type Found<T> = Box<dyn Iterator<Item = Result<(Place, T), Failure>> + Send>;

/// All that `read` finds in each input in turn. An input with no `wanted` thing in it has failed.
pub(super) fn read_each<T: Send + 'static>(
    inputs: &[Input],
    wanted: &'static str,
    read: impl Fn(&Input, Box<dyn Read + Send>) -> Found<T> + Send + 'static,
) -> Found<T> {
    let several = inputs.len() > 1;
    Box::new(Vec::from(inputs).into_iter().flat_map(move |input| {
        let whole = |error| Failure { place: Place::default(), error };
        let mut found = match input.open() {
            Ok(source) => read(&input, source),
            Err(error) => Box::new(iter::once(Err(whole(error.to_string())))),
        };
        let first = found.next().unwrap_or_else(|| Err(whole(format!("no {wanted} found"))));
        iter::once(first).chain(found).map(move |mut found| {
            match &mut found {
                Ok((place, _)) => place.file = several.then(|| input.to_string()),
                Err(failure) => failure.place.file = Some(input.to_string()),
            }
            found
        })
    }))
}

pub(super) fn read_games(inputs: &[Input]) -> Found<Record> {
    read_each(inputs, "game", |_, source| Box::new(placed_games(Reader::new(source))))
}

/// What tells a plain file from others, whatever links lead to it. Opening a pipe could block.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// Whether two names lead to one file, or will once it is made.
pub(super) fn is_same_file(first: &Path, second: &Path) -> bool {
    path::absolute(first)
        .is_ok_and(|first| path::absolute(second).is_ok_and(|second| first == second))
        || identity(first).is_some_and(|first| Some(first) == identity(second))
}

/// Gives `write` the file at `path`, or stdout. The file is replaced only if `write` succeeds,
/// and never if it is one of `inputs`.
pub(super) fn write_output<T>(
    path: Option<&Path>,
    inputs: &[Input],
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let path = path.filter(|&path| path != Path::new("-"));
    let redirected = || {
        let is_file = |stdout: &Handle| stdout.as_file().metadata().is_ok_and(|m| m.is_file());
        Handle::stdout().ok().filter(is_file)
    };
    if let Some(output) = path.map_or_else(redirected, identity)
        && let Some(input) = inputs.iter().find(|input| input.identity().as_ref() == Some(&output))
    {
        return Err(usage(format_args!("{input} is both read and written: name another output")));
    }
    let Some(path) = path else { return write_stream(io::stdout().lock(), write) };
    if path.exists() && !path.is_file() {
        // A pipe or a device is written to, not replaced.
        let stream = File::options().write(true).open(path);
        return write_stream(stream.with_context(|| path.display().to_string())?, write);
    }
    replace_file(path, write)
}

/// Lets `write` fill a file with no name, which vanishes however the program ends, and then puts
/// a copy in the place of `path`.
fn replace_file<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    static COPYING: Mutex<()> = Mutex::new(());
    const INTERRUPTED: i32 = 130;

    // The rename would fail too, but only after all the work.
    let names_folder = path.to_string_lossy().ends_with(path::is_separator);
    anyhow::ensure!(!names_folder, "{} names a folder, not a file", path.display());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let nameless = tempfile::tempfile_in(folder.unwrap_or(Path::new(".")));
    let mut nameless = nameless.with_context(|| path.display().to_string())?;
    let value = write_stream(&nameless, write)?;

    // Ctrl-C waits for the copy. Setting that fails only if Ctrl-C is being caught already.
    let _copying = COPYING.lock();
    let _ = ctrlc::set_handler(|| {
        let _finished = COPYING.lock();
        process::exit(INTERRUPTED)
    });
    nameless.rewind()?;
    write_atomically(path, |out| io::copy(&mut nameless, out).map(drop))?;
    Ok(value)
}

fn write_stream<T>(
    stream: impl Write,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, stream);
    let value = write(&mut out)?;
    out.flush()?;
    Ok(value)
}

/// Warns if the name of `output` promises a format that was not asked for. Each of `formats` is a
/// file's ending, its flag, and whether the output will be in it.
pub(super) fn check_ending(output: Option<&Path>, formats: &[(&str, &str, bool)]) {
    let Some((path, ending)) = output.and_then(|path| Some((path, path.extension()?))) else {
        return;
    };
    for (name, flag, is_chosen) in formats {
        if !is_chosen && ending.eq_ignore_ascii_case(name) {
            let (path, name) = (path.display(), name.to_uppercase());
            warn(format_args!("warning: {path} will not hold {name}; that needs {flag}"));
        }
    }
}

/// Writes one JSON object on a line of its own.
pub(super) fn write_json(out: &mut dyn Write, object: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(object)?;
    line.push(b'\n');
    out.write_all(&line)
}

/// How much of the input was done, and how much failed.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) done: u64,
    pub(super) failed: u64,
}

impl Tally {
    /// Counts a failure, and reports it: in its place among JSON results, or else on stderr.
    pub(super) fn fail(
        &mut self,
        failure: &Failure,
        json: Option<&mut dyn Write>,
    ) -> io::Result<()> {
        self.failed += 1;
        match json {
            Some(out) => write_json(out, failure),
            None => {
                warn(format_args!("error: {failure}"));
                Ok(())
            }
        }
    }

    /// Stops an output file from being replaced by one with no results in it.
    pub(super) fn require_results(&self, output: Option<&Path>) -> anyhow::Result<()> {
        match output {
            Some(path) if self.done == 0 => {
                anyhow::bail!("no input could be used, so {} was not written", path.display())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn status(&self) -> ExitCode {
        ExitCode::from(u8::from(self.failed > 0))
    }
}
