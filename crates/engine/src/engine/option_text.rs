//! The options as text: their names, their ranges, and reading their values.

use std::{
    convert::Infallible, fmt, ops::RangeInclusive, path::PathBuf, str::FromStr, time::Duration,
};

use whilter_game::notation::excerpt;

use super::{
    options::{ALL_PIECES, EvalFile, OptionError, Options, TablebasePath},
    skill::{FULL_SKILL, RANDOM_MOVER},
};
use crate::book::Variety;
use OptionKind::{Button, Number, Switch, Text};

/// The value of a file option that means the data inside the program.
const BUILT_IN: &str = "<built-in>";
/// The value of `TablebasePath` that means the user's data folder.
const USUAL_FOLDER: &str = "<default>";
/// How UCI writes no text.
const EMPTY: &str = "<empty>";

/// The values that an option takes, and its place in [`Options`].
#[derive(Clone, Copy)]
pub(crate) enum OptionKind {
    Number {
        min: i64,
        max: i64,
        get: fn(&Options) -> i64,
        set: fn(&mut Options, i64),
    },
    Switch(fn(&mut Options) -> &mut bool),
    /// `unset` is the word for the default.
    Text {
        unset: &'static str,
        set: fn(&mut Options, &str),
    },
    Button,
}

macro_rules! number {
    ($field:ident, $min:expr, $max:expr) => {
        Number {
            min: $min as i64,
            max: $max as i64,
            get: |it| it.$field as i64,
            set: |it, number| it.$field = number as _,
        }
    };
}

macro_rules! options {
    ($($variant:ident $name:literal => $kind:expr,)*) => {
        /// One of the engine's options. It parses from and prints as the protocol's name for it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum OptionName {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl OptionName {
            /// In the order that front ends list them.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The protocol's name for it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub(crate) fn kind(self) -> OptionKind {
                match self { $(Self::$variant => $kind,)* }
            }
        }
    };
}

options! {
    Threads "Threads" => number!(threads, 1, 1024),
    Hash "Hash" => number!(hash, 1, 1 << 25),
    ClearHash "Clear Hash" => Button,
    MultiPv "MultiPV" => number!(multi_pv, 1, 500),
    Ponder "Ponder" => Switch(|it| &mut it.ponder),
    MoveOverhead "MoveOverhead" => Number {
        min: 0,
        max: 60_000,
        get: |it| it.move_overhead.as_millis() as i64,
        set: |it, ms| it.move_overhead = Duration::from_millis(ms as u64),
    },
    ShowWdl "UCI_ShowWDL" => Switch(|it| &mut it.show_wdl),
    OwnBook "OwnBook" => Switch(|it| &mut it.own_book),
    BookFile "BookFile" => Text { unset: BUILT_IN, set: |it, name| it.book_file = file_named(name) },
    BookVariety "BookVariety" => Number {
        min: 0,
        max: Variety::ALL.len() as i64 - 1,
        get: |it| it.book_variety as i64,
        set: |it, index| it.book_variety = Variety::ALL[index as usize],
    },
    Seed "Seed" => number!(seed, 0, i32::MAX),
    TablebasePath "TablebasePath" =>
        Text { unset: USUAL_FOLDER, set: |it, list| it.tablebase_path = folders_named(list) },
    TablebaseDriver "TablebaseDriver" =>
        Text { unset: EMPTY, set: |it, name| it.tablebase_driver = file_named(name) },
    TablebaseCache "TablebaseCache" => number!(tablebase_cache, 0, 1 << 20),
    TablebasePieces "TablebasePieces" => number!(tablebase_pieces, 0, ALL_PIECES),
    EvalFile "EvalFile" => Text { unset: BUILT_IN, set: |it, name| Ok(it.eval_file) = name.parse() },
    Solve "Solve" => Switch(|it| &mut it.solve),
    Contempt "Contempt" => number!(contempt, 0, 40),
    Skill "Skill" => number!(skill, RANDOM_MOVER, FULL_SKILL),
}

impl OptionName {
    /// Its default and its range, if it is a number.
    pub fn number(self) -> Option<(i64, RangeInclusive<i64>)> {
        let Number { min, max, get, .. } = self.kind() else { return None };
        Some((get(&Options::default()), min..=max))
    }

    /// Its default, as the protocol writes it.
    pub(crate) fn default_text(self) -> String {
        match self.kind() {
            Number { get, .. } => get(&Options::default()).to_string(),
            Switch(place) => place(&mut Options::default()).to_string(),
            Text { unset, .. } => unset.to_owned(),
            Button => String::new(),
        }
    }

    /// Holds a number that was not read from text to the option's range.
    pub(crate) fn admit(self, number: i64) -> Result<(), OptionError> {
        match self.kind() {
            Number { min, max, .. } if (min..=max).contains(&number) => Ok(()),
            _ => Err(self.refuse(&number.to_string())),
        }
    }

    fn refuse(self, value: &str) -> OptionError {
        let expected = match self.kind() {
            Number { min, max, .. } => format!("a whole number from {min} to {max}"),
            _ => "true or false".to_owned(),
        };
        OptionError::Invalid { option: self.name(), expected, value: excerpt(value) }
    }
}

impl fmt::Display for OptionName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for OptionName {
    type Err = OptionError;

    /// Letter case and spacing do not count.
    fn from_str(name: &str) -> Result<Self, OptionError> {
        let plain = |name: &str| name.split_whitespace().collect::<String>().to_ascii_lowercase();
        let found = Self::ALL.iter().find(|known| plain(known.name()) == plain(name));
        found.copied().ok_or_else(|| OptionError::Unknown(excerpt(name)))
    }
}

impl Options {
    /// Sets an option by the protocol's name for it, in any letter case.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.read(name.parse()?, value)
    }

    /// Sets an option from the text of its value.
    pub fn read(&mut self, option: OptionName, value: &str) -> Result<(), OptionError> {
        let value = value.trim();
        match option.kind() {
            Number { min, max, set, .. } => match value.parse() {
                Ok(number) if (min..=max).contains(&number) => set(self, number),
                _ => return Err(option.refuse(value)),
            },
            Switch(place) => match value.to_ascii_lowercase().as_str() {
                "true" | "on" | "1" => *place(self) = true,
                "false" | "off" | "0" => *place(self) = false,
                _ => return Err(option.refuse(value)),
            },
            Text { set, .. } => set(self, value),
            Button => {}
        }
        Ok(())
    }

    /// Holds numbers that were not read from text to the same ranges. Any seed will do: its range
    /// is only what a GUI can hold.
    pub fn check(&self) -> Result<(), OptionError> {
        OptionName::ALL.iter().try_for_each(|&option| match option.kind() {
            Number { get, .. } if option != OptionName::Seed => option.admit(get(self)),
            _ => Ok(()),
        })
    }
}

fn file_named(value: &str) -> Option<PathBuf> {
    (!matches!(value, "" | EMPTY | BUILT_IN)).then(|| value.into())
}

fn folders_named(value: &str) -> TablebasePath {
    let folders = whilter_sys::host::split_folders(value.as_ref());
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
        for &option in OptionName::ALL {
            options.set(option.name(), &option.default_text()).unwrap();
        }
        assert_eq!(options, Options::default());
    }

    #[test]
    fn folders_are_listed_as_in_path() {
        let listed = std::env::join_paths(["six", "", "ten pieces"]).unwrap();
        let folders = TablebasePath::Folders(vec!["six".into(), "ten pieces".into()]);
        assert_eq!(folders_named(listed.to_str().unwrap()), folders);
    }
}
