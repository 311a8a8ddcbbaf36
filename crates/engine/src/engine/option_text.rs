//! The options as text: their names, their ranges, and reading their values.

use std::{convert::Infallible, env, path::PathBuf, str::FromStr, time::Duration};

use super::{
    options::{
        ALL_PIECES, DEFAULT_HASH, DEFAULT_MOVE_OVERHEAD_MS, EvalFile, OptionError, Options,
        TablebasePath,
    },
    skill::FULL_SKILL,
};
use crate::book::Variety;
use OptionKind::{Button, Number, Switch, Text};
use whilter_game::notation::excerpt;

/// The value of a file option that means the data inside the program.
const BUILT_IN: &str = "<built-in>";
/// The value of `TablebasePath` that means the user's data folder.
const USUAL_FOLDER: &str = "<default>";
/// How UCI writes no text.
const EMPTY: &str = "<empty>";

/// The values that an option takes, with its default and what puts a value in its place.
#[derive(Clone, Copy)]
pub(crate) enum OptionKind {
    Number { default: usize, min: usize, max: usize, set: fn(&mut Options, usize) },
    Switch { default: bool, set: fn(&mut Options, bool) },
    Text { default: &'static str, set: fn(&mut Options, &str) },
    Button,
}

const fn number(
    default: usize,
    [min, max]: [usize; 2],
    set: fn(&mut Options, usize),
) -> OptionKind {
    Number { default, min, max, set }
}

const fn switch(default: bool, set: fn(&mut Options, bool)) -> OptionKind {
    Switch { default, set }
}

const fn text(default: &'static str, set: fn(&mut Options, &str)) -> OptionKind {
    Text { default, set }
}

/// Every option by its name, in the order that front ends list them.
pub(crate) const OPTIONS: &[(&str, OptionKind)] = &[
    ("Threads", number(1, [1, 1024], |it, count| it.threads = count)),
    ("Hash", number(DEFAULT_HASH, [1, 1 << 25], |it, size| it.hash = size)),
    ("Clear Hash", Button),
    ("MultiPV", number(1, [1, 500], |it, lines| it.multi_pv = lines)),
    ("Ponder", switch(false, |it, on| it.ponder = on)),
    (
        "MoveOverhead",
        number(DEFAULT_MOVE_OVERHEAD_MS, [0, 60_000], |it, ms| {
            it.move_overhead = Duration::from_millis(ms as u64);
        }),
    ),
    ("UCI_ShowWDL", switch(false, |it, on| it.show_wdl = on)),
    ("OwnBook", switch(true, |it, on| it.own_book = on)),
    ("BookFile", text(BUILT_IN, |it, name| it.book_file = file_named(name))),
    (
        "BookVariety",
        number(1, [0, Variety::ALL.len() - 1], |it, index| it.book_variety = Variety::ALL[index]),
    ),
    ("Seed", number(0, [0, i32::MAX as usize], |it, seed| it.seed = seed as u64)),
    ("TablebasePath", text(USUAL_FOLDER, |it, list| it.tablebase_path = folders_named(list))),
    ("TablebaseDriver", text(EMPTY, |it, name| it.tablebase_driver = file_named(name))),
    ("TablebasePieces", number(ALL_PIECES, [0, ALL_PIECES], |it, most| it.tablebase_pieces = most)),
    ("EvalFile", text(BUILT_IN, |it, name| Ok(it.eval_file) = name.parse())),
    ("Solve", switch(false, |it, on| it.solve = on)),
    ("Skill", number(FULL_SKILL, [0, FULL_SKILL], |it, level| it.skill = level)),
];

/// The option with this name, whatever its letter case and spacing.
pub(super) fn option_named(name: &str) -> Result<(&'static str, OptionKind), OptionError> {
    let plain = |name: &str| name.split_whitespace().collect::<String>().to_ascii_lowercase();
    let found = OPTIONS.iter().find(|(known, _)| plain(known) == plain(name));
    found.copied().ok_or_else(|| OptionError::Unknown(excerpt(name)))
}

impl Options {
    /// Sets an option by the protocol's name for it, in any letter case.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let (option, kind) = option_named(name)?;
        let value = value.trim();
        let invalid = |expected| OptionError::Invalid { option, expected, value: excerpt(value) };
        match kind {
            Number { min, max, set, .. } => match value.parse() {
                Ok(number) if (min..=max).contains(&number) => set(self, number),
                _ => return Err(invalid(format!("a whole number from {min} to {max}"))),
            },
            Switch { set, .. } => match value.to_ascii_lowercase().as_str() {
                "true" | "on" | "1" => set(self, true),
                "false" | "off" | "0" => set(self, false),
                _ => return Err(invalid("true or false".into())),
            },
            Text { set, .. } => set(self, value),
            Button => {}
        }
        Ok(())
    }

    /// Holds numbers that were not read from text to the same ranges.
    pub(super) fn check(&self) -> Result<(), OptionError> {
        let numbers = [
            ("Threads", self.threads),
            ("Hash", self.hash),
            ("MultiPV", self.multi_pv),
            ("TablebasePieces", self.tablebase_pieces),
            ("Skill", self.skill),
        ];
        numbers.iter().try_for_each(|(name, it)| Self::default().set(name, &it.to_string()))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_listed_defaults_are_the_real_ones() {
        let mut options = Options::default();
        for &(name, kind) in OPTIONS {
            let default = match kind {
                Number { default, .. } => default.to_string(),
                Switch { default, .. } => default.to_string(),
                Text { default, .. } => default.to_owned(),
                Button => String::new(),
            };
            options.set(name, &default).unwrap();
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
