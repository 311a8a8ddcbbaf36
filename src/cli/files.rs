//! The files that a command reads, and the tally of input that failed.

use std::{
    fmt::{self, Display},
    fs::{self, File},
    io::{self, Read, Write},
    iter,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use serde::Serialize;

use super::common::warn;
use crate::{
    analysis::place::{Failure, Place, placed_games},
    notation::pdn::{Reader, Record},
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
}

impl AsRef<Path> for Input {
    fn as_ref(&self) -> &Path {
        &self.0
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
