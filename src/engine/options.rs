//! The list of options, and reading their values.

use super::skill::FULL_SKILL;
use crate::{book::Variety, notation::excerpt};

pub(super) const DEFAULT_HASH: usize = 64;
pub(super) const DEFAULT_MOVE_OVERHEAD: usize = 10;
/// The value of a file option that means the data inside the program.
pub(super) const BUILT_IN: &str = "<built-in>";

/// The value of `TablebasePath` that means the user's data folder.
pub(super) const USUAL_FOLDER: &str = "<default>";
/// The value of `TablebasePieces` that no table can exceed.
pub(super) const ALL_PIECES: usize = 24;

/// The values that an option takes, with its default.
#[derive(Clone, Copy, Debug)]
pub(crate) enum OptionKind {
    Number { default: usize, min: usize, max: usize },
    Switch { default: bool },
    Text { default: &'static str },
    Button,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OptionId {
    Threads,
    Hash,
    ClearHash,
    MultiPv,
    Ponder,
    MoveOverhead,
    ShowWdl,
    OwnBook,
    BookFile,
    BookVariety,
    Seed,
    TablebasePath,
    TablebasePieces,
    EvalFile,
    Solve,
    Skill,
}

/// One option of the engine.
#[derive(Debug)]
pub(crate) struct OptionSpec {
    pub(super) id: OptionId,
    pub(crate) name: &'static str,
    pub(crate) kind: OptionKind,
}

const fn number(
    id: OptionId,
    name: &'static str,
    default: usize,
    min: usize,
    max: usize,
) -> OptionSpec {
    OptionSpec { id, name, kind: OptionKind::Number { default, min, max } }
}

const fn switch(id: OptionId, name: &'static str) -> OptionSpec {
    OptionSpec { id, name, kind: OptionKind::Switch { default: false } }
}

const fn text(id: OptionId, name: &'static str, default: &'static str) -> OptionSpec {
    OptionSpec { id, name, kind: OptionKind::Text { default } }
}

/// Every option, in the order that front ends list them.
pub(crate) const OPTIONS: &[OptionSpec] = &[
    number(OptionId::Threads, "Threads", 1, 1, 1024),
    number(OptionId::Hash, "Hash", DEFAULT_HASH, 1, 1 << 25),
    OptionSpec { id: OptionId::ClearHash, name: "Clear Hash", kind: OptionKind::Button },
    number(OptionId::MultiPv, "MultiPV", 1, 1, 500),
    switch(OptionId::Ponder, "Ponder"),
    number(OptionId::MoveOverhead, "MoveOverhead", DEFAULT_MOVE_OVERHEAD, 0, 60_000),
    switch(OptionId::ShowWdl, "UCI_ShowWDL"),
    OptionSpec {
        id: OptionId::OwnBook,
        name: "OwnBook",
        kind: OptionKind::Switch { default: true },
    },
    text(OptionId::BookFile, "BookFile", BUILT_IN),
    number(OptionId::BookVariety, "BookVariety", 1, 0, Variety::ALL.len() - 1),
    number(OptionId::Seed, "Seed", 0, 0, i32::MAX as usize),
    text(OptionId::TablebasePath, "TablebasePath", USUAL_FOLDER),
    number(OptionId::TablebasePieces, "TablebasePieces", ALL_PIECES, 0, ALL_PIECES),
    text(OptionId::EvalFile, "EvalFile", BUILT_IN),
    switch(OptionId::Solve, "Solve"),
    number(OptionId::Skill, "Skill", FULL_SKILL, 0, FULL_SKILL),
];

/// Why an option was not set. The engine is as it was before, except that after a refused
/// `BookFile` it has no book.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("unknown option '{}'; the options are {}", .0, option_names())]
    Unknown(String),
    /// The option does not take this value.
    #[error("{option} must be {expected}, not '{value}'")]
    Invalid {
        /// The option's name.
        option: &'static str,
        /// What it takes.
        expected: String,
        /// What it was given.
        value: String,
    },
    /// The memory, threads or file that the value asks for cannot be had.
    #[error("cannot set {option}: {cause}")]
    Unavailable {
        /// The option's name.
        option: &'static str,
        /// What went wrong.
        cause: String,
    },
}

fn option_names() -> String {
    OPTIONS.iter().map(|spec| spec.name).collect::<Vec<_>>().join(", ")
}

impl OptionSpec {
    /// The option with this name, whatever its letter case and spacing.
    pub(super) fn named(name: &str) -> Result<&'static Self, OptionError> {
        let plain = |name: &str| name.split_whitespace().collect::<String>().to_ascii_lowercase();
        let wanted = plain(name);
        OPTIONS
            .iter()
            .find(|spec| plain(spec.name) == wanted)
            .ok_or_else(|| OptionError::Unknown(excerpt(name)))
    }

    pub(super) fn read_number(&self, value: &str) -> Result<usize, OptionError> {
        let OptionKind::Number { min, max, .. } = self.kind else {
            return Err(self.invalid("no number", value));
        };
        let number = value.parse().ok().filter(|number| (min..=max).contains(number));
        number.ok_or_else(|| self.invalid(&format!("a whole number from {min} to {max}"), value))
    }

    pub(super) fn read_switch(&self, value: &str) -> Result<bool, OptionError> {
        match value.to_ascii_lowercase().as_str() {
            "true" | "on" | "1" => Ok(true),
            "false" | "off" | "0" => Ok(false),
            _ => Err(self.invalid("true or false", value)),
        }
    }

    fn invalid(&self, expected: &str, value: &str) -> OptionError {
        OptionError::Invalid { option: self.name, expected: expected.into(), value: excerpt(value) }
    }

    pub(super) fn unavailable(&self, cause: impl ToString) -> OptionError {
        OptionError::Unavailable { option: self.name, cause: cause.to_string() }
    }
}
