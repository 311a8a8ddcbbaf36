//! The positions and games that a command is given, in any form.

use std::{
    ffi::{OsStr, OsString},
    iter,
};

use super::common::warn;
use whilter_game::{
    input::{Entry, Failure, Format, Input, Query, Unit},
    rules::Game,
};

/// The flag of every command that reads positions or games.
#[derive(clap::Args, Clone, Copy, Debug)]
#[group(skip)]
pub(super) struct FormatArg {
    /// How the files and stdin are written: lines, csv, pdn or json [default: by the ending, or else the
    /// first line that is no title]
    #[arg(long, value_name = "FORMAT", help_heading = None::<&str>)]
    format: Option<Format>,
}

impl FormatArg {
    pub(super) fn input(self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Input {
        Input::new(words).with_format(self.format)
    }
}

/// The positional argument of a command that takes positions.
#[derive(clap::Args)]
pub(super) struct PositionArgs {
    /// A FEN, moves, the name of an opening or a classic ending, a ballot's number, a file of those
    /// or of PDN, a folder of PDN files, or - for stdin [default: the start]
    #[arg(value_name = "POSITION")]
    position: Vec<OsString>,
    #[command(flatten)]
    pub(super) format: FormatArg,
}

impl PositionArgs {
    pub(super) fn given(&self) -> Option<Input> {
        (!self.position.is_empty()).then(|| self.format.input(&self.position))
    }

    pub(super) fn input(&self) -> Input {
        self.given().unwrap_or_else(|| Input::new(["startpos"]))
    }
}

/// The positional argument of a command that takes games.
#[derive(clap::Args)]
pub(super) struct GameArgs {
    /// PDN files, folders of them, - for stdin, or moves and positions in any other form
    #[arg(required = true, value_name = "FILE")]
    files: Vec<OsString>,
    #[command(flatten)]
    format: FormatArg,
}

impl GameArgs {
    pub(super) fn input(&self) -> Input {
        self.format.input(&self.files)
    }
}

/// Each line or game. Warnings go to stderr as they arise.
pub(super) fn entries(
    input: &Input,
    unit: Unit,
) -> impl Iterator<Item = Result<Entry, Failure>> + Send + use<> {
    input.read(unit, |warning| warn(format_args!("warning: {warning}")))
}

/// Each line, and each position of each game.
pub(super) fn queries(
    input: &Input,
) -> impl Iterator<Item = Result<Query, Failure>> + Send + use<> {
    entries(input, Unit::Position).flat_map(each_query)
}

/// The positions of an entry, or its failure.
pub(super) fn each_query(
    read: Result<Entry, Failure>,
) -> Box<dyn Iterator<Item = Result<Query, Failure>> + Send> {
    match read {
        Ok(entry) => Box::new(entry.queries().map(Ok)),
        Err(failure) => Box::new(iter::once(Err(failure))),
    }
}

/// The only position of `input`. A game stands for its last.
pub(super) fn one(input: &Input) -> anyhow::Result<Game> {
    let mut entries = entries(input, Unit::Game);
    match (entries.next().transpose()?, entries.next().transpose()?) {
        (Some(entry), None) => Ok(entry.record.game()),
        _ => anyhow::bail!("one position is needed, and there are several"),
    }
}
