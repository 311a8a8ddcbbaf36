//! The options as text: their names, their ranges, and reading their values.

use std::{convert::Infallible, env, path::PathBuf, str::FromStr, time::Duration};

use super::{
    options::{
        ALL_PIECES, DEFAULT_HASH, DEFAULT_MOVE_OVERHEAD_MS, EvalFile, OptionError, Options,
        TablebasePath,
    },
    skill::FULL_SKILL,
};
use crate::{book::Variety, notation::excerpt};

/// The value of a file option that means the data inside the program.
const BUILT_IN: &str = "<built-in>";
/// The value of `TablebasePath` that means the user's data folder.
const USUAL_FOLDER: &str = "<default>";
/// How UCI writes no text.
const EMPTY: &str = "<empty>";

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
    TablebaseDriver,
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

const fn switch(id: OptionId, name: &'static str, default: bool) -> OptionSpec {
    OptionSpec { id, name, kind: OptionKind::Switch { default } }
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
    switch(OptionId::Ponder, "Ponder", false),
    number(OptionId::MoveOverhead, "MoveOverhead", DEFAULT_MOVE_OVERHEAD_MS, 0, 60_000),
    switch(OptionId::ShowWdl, "UCI_ShowWDL", false),
    switch(OptionId::OwnBook, "OwnBook", true),
    text(OptionId::BookFile, "BookFile", BUILT_IN),
    number(OptionId::BookVariety, "BookVariety", 1, 0, Variety::ALL.len() - 1),
    number(OptionId::Seed, "Seed", 0, 0, i32::MAX as usize),
    text(OptionId::TablebasePath, "TablebasePath", USUAL_FOLDER),
    text(OptionId::TablebaseDriver, "TablebaseDriver", EMPTY),
    number(OptionId::TablebasePieces, "TablebasePieces", ALL_PIECES, 0, ALL_PIECES),
    text(OptionId::EvalFile, "EvalFile", BUILT_IN),
    switch(OptionId::Solve, "Solve", false),
    number(OptionId::Skill, "Skill", FULL_SKILL, 0, FULL_SKILL),
];

impl Options {
    /// Sets an option by the protocol's name for it, in any letter case.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let spec = OptionSpec::named(name)?;
        let value = value.trim();
        let number = || spec.read_number(value);
        let switch = || spec.read_switch(value);
        match spec.id {
            OptionId::Threads => self.threads = number()?,
            OptionId::Hash => self.hash = number()?,
            OptionId::ClearHash => {}
            OptionId::MultiPv => self.multi_pv = number()?,
            OptionId::Ponder => self.ponder = switch()?,
            OptionId::MoveOverhead => self.move_overhead = Duration::from_millis(number()? as u64),
            OptionId::ShowWdl => self.show_wdl = switch()?,
            OptionId::OwnBook => self.own_book = switch()?,
            OptionId::BookFile => self.book_file = file_named(value),
            OptionId::BookVariety => self.book_variety = Variety::ALL[number()?],
            OptionId::Seed => self.seed = number()? as u64,
            OptionId::TablebasePath => self.tablebase_path = folders_named(value),
            OptionId::TablebaseDriver => self.tablebase_driver = file_named(value),
            OptionId::TablebasePieces => self.tablebase_pieces = number()?,
            OptionId::EvalFile => Ok(self.eval_file) = value.parse(),
            OptionId::Solve => self.solve = switch()?,
            OptionId::Skill => self.skill = number()?,
        }
        Ok(())
    }

    /// Holds numbers that were not read from text to the same ranges.
    pub(super) fn check(&self) -> Result<(), OptionError> {
        let numbers = [
            (OptionId::Threads, self.threads),
            (OptionId::Hash, self.hash),
            (OptionId::MultiPv, self.multi_pv),
            (OptionId::TablebasePieces, self.tablebase_pieces),
            (OptionId::Skill, self.skill),
        ];
        numbers.iter().try_for_each(|(id, it)| id.spec().read_number(&it.to_string()).map(drop))
    }
}

fn file_named(value: &str) -> Option<PathBuf> {
    (!matches!(value, "" | EMPTY | BUILT_IN)).then(|| value.into())
}

fn folders_named(value: &str) -> TablebasePath {
    let folders = env::split_paths(value).filter(|folder| !folder.as_os_str().is_empty());
    let folders: Vec<_> = folders.collect();
    match value {
        BUILT_IN => TablebasePath::BuiltIn,
        EMPTY | USUAL_FOLDER => TablebasePath::Default,
        _ if folders.is_empty() => TablebasePath::Default,
        _ => TablebasePath::Folders(folders),
    }
}

impl FromStr for EvalFile {
    type Err = Infallible;

    fn from_str(value: &str) -> Result<Self, Infallible> {
        Ok(match value {
            "<simple>" => Self::Simple,
            _ => file_named(value).map_or(Self::BuiltIn, Self::File),
        })
    }
}

impl OptionId {
    fn spec(self) -> &'static OptionSpec {
        &OPTIONS[self as usize]
    }

    pub(super) fn unavailable(
        self,
        cause: impl std::error::Error + Send + Sync + 'static,
    ) -> OptionError {
        OptionError::Unavailable { option: self.spec().name, cause: cause.into() }
    }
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

    fn read_number(&self, value: &str) -> Result<usize, OptionError> {
        let OptionKind::Number { min, max, .. } = self.kind else {
            return Err(self.invalid("no number", value));
        };
        let number = value.parse().ok().filter(|number| (min..=max).contains(number));
        number.ok_or_else(|| self.invalid(&format!("a whole number from {min} to {max}"), value))
    }

    fn read_switch(&self, value: &str) -> Result<bool, OptionError> {
        match value.to_ascii_lowercase().as_str() {
            "true" | "on" | "1" => Ok(true),
            "false" | "off" | "0" => Ok(false),
            _ => Err(self.invalid("true or false", value)),
        }
    }

    fn invalid(&self, expected: &str, value: &str) -> OptionError {
        OptionError::Invalid { option: self.name, expected: expected.into(), value: excerpt(value) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_listed_defaults_are_the_real_ones() {
        let mut options = Options::default();
        for spec in OPTIONS {
            assert_eq!(spec.id.spec().name, spec.name);
            let default = match spec.kind {
                OptionKind::Number { default, .. } => default.to_string(),
                OptionKind::Switch { default } => default.to_string(),
                OptionKind::Text { default } => default.to_owned(),
                OptionKind::Button => String::new(),
            };
            options.set(spec.name, &default).unwrap();
        }
        assert_eq!(options, Options::default());
    }

    #[test]
    fn folders_are_listed_as_in_path() {
        let listed = env::join_paths(["six", "", "ten pieces"]).unwrap();
        let folders = TablebasePath::Folders(vec!["six".into(), "ten pieces".into()]);
        assert_eq!(folders_named(listed.to_str().unwrap()), folders);
    }
}
