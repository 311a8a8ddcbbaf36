//! The options by CheckerBoard's names, and what each means to the engine.

use std::{
    collections::BTreeMap,
    env,
    ops::RangeInclusive,
    path::{self, Path},
};

use anyhow::Context;
use whilter::{
    engine::{self, OptionError, OptionName, Variety},
    rules::QUIET_PLY_LIMIT,
};

use whilter_sys::host;

/// The engine's most lines, which is more than any position has moves.
const ALL_LINES: usize = 500;
/// CheckerBoard calls a draw after 40 quiet moves by one side and 39 by the other.
const GUI_DRAW_PLIES: i64 = 79;

/// A setting's name, and its default and range if it is a number and not a path.
type Spec = (&'static str, Option<(i64, RangeInclusive<i64>)>);

macro_rules! settings {
    ($($variant:ident => $spec:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Setting { $($variant,)* }

        impl Setting {
            const ALL: &[Self] = &[$(Self::$variant),*];

            fn spec(self) -> Spec {
                match self { $(Self::$variant => $spec,)* }
            }
        }
    };
}

settings! {
    AllScores => ("allscores", Some((0, 0..=1))),
    Book => ("book", Some((2, 0..=3))),
    BookFile => ("bookfile", None),
    Contempt => ("contempt", OptionName::Contempt.number()),
    Depth => ("depth", Some((0, 0..=100))),
    DrawPlies => ("drawplies", Some((GUI_DRAW_PLIES, 1..=QUIET_PLY_LIMIT as i64))),
    HashSize => ("hashsize", OptionName::Hash.number()),
    Skill => ("skill", OptionName::Skill.number()),
    Solve => ("solve", Some((0, 0..=1))),
    TableCache => ("dbmbytes", OptionName::TablebaseCache.number()),
    TableDriver => ("dbdriver", None),
    TableFolder => ("dbpath", None),
    TablePieces => ("max_dbpieces", OptionName::TablebasePieces.number()),
    Threads => ("searchthreads", OptionName::Threads.number()),
    UseTables => ("enable_wld", Some((1, 0..=1))),
}

impl Setting {
    pub(crate) fn name(self) -> &'static str {
        self.spec().0
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|setting| setting.name().eq_ignore_ascii_case(name))
    }

    /// Not every CheckerBoard shows these, so a saved one would weaken the engine unseen.
    pub(crate) fn is_saved(self) -> bool {
        !matches!(self, Self::Depth | Self::DrawPlies | Self::Skill | Self::Solve)
    }
}

/// The settings that have been given a value, each checked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    numbers: BTreeMap<Setting, i64>,
    paths: BTreeMap<Setting, String>,
}

impl Options {
    pub(crate) fn set(&mut self, setting: Setting, text: &str) -> anyhow::Result<()> {
        let (name, number) = setting.spec();
        if let Some((_, range)) = number {
            let (least, most) = range.clone().into_inner();
            let number = text.parse().ok().filter(|number| range.contains(number));
            let refusal =
                || format!("{name} must be a whole number from {least} to {most}, not '{text}'");
            self.numbers.insert(setting, number.with_context(refusal)?);
        } else {
            let path = whole_path(setting, text).with_context(|| format!("cannot set {name}"))?;
            self.paths.insert(setting, path);
        }
        Ok(())
    }

    /// The value as text. An empty path means the engine's default.
    pub(crate) fn get(&self, setting: Setting) -> String {
        match setting.spec().1 {
            Some(_) => self.signed(setting).to_string(),
            None => self.paths.get(&setting).cloned().unwrap_or_default(),
        }
    }

    pub(crate) fn number(&self, setting: Setting) -> usize {
        self.signed(setting) as usize
    }

    fn signed(&self, setting: Setting) -> i64 {
        let default = || setting.spec().1.map(|(number, _)| number);
        self.numbers.get(&setting).copied().or_else(default).unwrap_or_default()
    }

    pub(crate) fn is_on(&self, setting: Setting) -> bool {
        self.number(setting) != 0
    }

    pub(crate) fn given(&self) -> impl Iterator<Item = (Setting, String)> {
        let is_given = |it: &Setting| self.numbers.contains_key(it) || self.paths.contains_key(it);
        Setting::ALL.iter().copied().filter(is_given).map(|setting| (setting, self.get(setting)))
    }

    /// What the engine must be told. It has one thread, since the others last only for a search.
    pub(crate) fn for_engine(&self) -> Result<engine::Options, OptionError> {
        let mut options = engine::Options {
            own_book: self.is_on(Setting::Book),
            // CheckerBoard's levels are no book, all kinds of moves, good moves and best moves.
            book_variety: match self.number(Setting::Book) {
                1 => Variety::Sound,
                3 => Variety::Best,
                _ => Variety::Equal,
            },
            contempt: self.signed(Setting::Contempt) as i32,
            hash: self.number(Setting::HashSize),
            multi_pv: if self.is_on(Setting::AllScores) { ALL_LINES } else { 1 },
            solve: self.is_on(Setting::Solve),
            skill: self.signed(Setting::Skill) as i32,
            tablebase_cache: self.number(Setting::TableCache),
            tablebase_pieces: self.number(Setting::TablePieces) * self.number(Setting::UseTables),
            ..engine::Options::default()
        };
        options.read(OptionName::BookFile, &self.get(Setting::BookFile))?;
        options.read(OptionName::TablebasePath, &self.get(Setting::TableFolder))?;
        options.read(OptionName::TablebaseDriver, &self.get(Setting::TableDriver))?;
        Ok(options)
    }
}

/// `text` without quotes and made absolute, since CheckerBoard keeps changing its folder.
fn whole_path(setting: Setting, text: &str) -> anyhow::Result<String> {
    let text = text.trim_matches('"');
    anyhow::ensure!(!text.contains(char::is_control), "the path has a control character");
    // The engine's own words, such as `<built-in>`, are no paths.
    if text.is_empty() || text.starts_with('<') {
        return Ok(text.into());
    }
    if setting == Setting::TableFolder {
        let folders = env::split_paths(text).filter(|folder| folder != Path::new(""));
        let folders = folders.map(path::absolute).collect::<Result<Vec<_>, _>>()?;
        return Ok(env::join_paths(folders)?.display().to_string());
    }
    let file = host::beside_program(text).filter(|_| !Path::new(text).exists());
    Ok(path::absolute(file.unwrap_or(text.into()))?.display().to_string())
}
