//! The options by CheckerBoard's names, and what each means to the engine.

use std::{collections::BTreeMap, ops::RangeInclusive, path};

use anyhow::Context;

/// The engine's most lines, which is more than any position has moves.
const ALL_LINES: u32 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Setting {
    AllScores,
    Book,
    BookFile,
    Depth,
    HashSize,
    Skill,
    Solve,
    TableFolder,
    TablePieces,
    Threads,
    UseTables,
}

/// A setting's name, and its default and range if it is a number and not a path.
type Spec = (&'static str, Option<(u32, RangeInclusive<u32>)>);

impl Setting {
    const ALL: [Self; 11] = [
        Self::AllScores,
        Self::Book,
        Self::BookFile,
        Self::Depth,
        Self::HashSize,
        Self::Skill,
        Self::Solve,
        Self::TableFolder,
        Self::TablePieces,
        Self::Threads,
        Self::UseTables,
    ];

    fn spec(self) -> Spec {
        match self {
            Self::AllScores => ("allscores", Some((0, 0..=1))),
            Self::Book => ("book", Some((2, 0..=3))),
            Self::BookFile => ("bookfile", None),
            Self::Depth => ("depth", Some((0, 0..=100))),
            Self::HashSize => ("hashsize", Some((64, 1..=1 << 25))),
            Self::Skill => ("skill", Some((20, 0..=20))),
            Self::Solve => ("solve", Some((0, 0..=1))),
            Self::TableFolder => ("dbpath", None),
            Self::TablePieces => ("max_dbpieces", Some((24, 0..=24))),
            Self::Threads => ("searchthreads", Some((1, 1..=1024))),
            Self::UseTables => ("enable_wld", Some((1, 0..=1))),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.spec().0
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|setting| setting.name().eq_ignore_ascii_case(name))
    }

    /// Not every CheckerBoard shows these three, so a saved one would weaken the engine unseen.
    pub(crate) fn is_saved(self) -> bool {
        !matches!(self, Self::Depth | Self::Skill | Self::Solve)
    }
}

/// The settings that have been given a value, each checked and in its plain form.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options(BTreeMap<Setting, String>);

/// An option of the engine, and its value.
pub(crate) type EngineOption = (&'static str, String);

impl Options {
    pub(crate) fn set(&mut self, setting: Setting, text: &str) -> anyhow::Result<()> {
        let value = match setting.spec() {
            (name, Some((_, range))) => {
                let (least, most) = (range.start(), range.end());
                let number = text.parse::<u32>().ok().filter(|number| range.contains(number));
                let refusal = || {
                    format!("{name} must be a whole number from {least} to {most}, not '{text}'")
                };
                number.with_context(refusal)?.to_string()
            }
            (name, None) => whole_path(text).with_context(|| format!("cannot set {name}"))?,
        };
        self.0.insert(setting, value);
        Ok(())
    }

    /// The value as text. An empty path means the engine's default.
    pub(crate) fn get(&self, setting: Setting) -> String {
        let default = || setting.spec().1.map(|(number, _)| number.to_string());
        self.0.get(&setting).cloned().or_else(default).unwrap_or_default()
    }

    pub(crate) fn number(&self, setting: Setting) -> u32 {
        self.get(setting).parse().unwrap_or_default()
    }

    pub(crate) fn is_on(&self, setting: Setting) -> bool {
        self.number(setting) != 0
    }

    pub(crate) fn given(&self) -> impl Iterator<Item = (Setting, &str)> {
        self.0.iter().map(|(&setting, value)| (setting, value.as_str()))
    }

    /// What the engine must be told. Threads are not here, since they last only for a search.
    pub(crate) fn for_engine(&self) -> Vec<EngineOption> {
        let lines = if self.is_on(Setting::AllScores) { ALL_LINES } else { 1 };
        let pieces = self.number(Setting::TablePieces) * self.number(Setting::UseTables);
        // CheckerBoard's levels are no book, all kinds of moves, good moves and best moves.
        let variety = ["1", "2", "1", "0"][self.number(Setting::Book) as usize];
        vec![
            ("OwnBook", self.is_on(Setting::Book).to_string()),
            ("BookVariety", variety.into()),
            ("BookFile", self.get(Setting::BookFile)),
            ("Hash", self.get(Setting::HashSize)),
            ("MultiPV", lines.to_string()),
            ("Solve", self.get(Setting::Solve)),
            ("Skill", self.get(Setting::Skill)),
            ("TablebasePath", self.get(Setting::TableFolder)),
            ("TablebasePieces", pieces.to_string()),
        ]
    }
}

/// `text` without quotes and made absolute, since CheckerBoard keeps changing its folder.
pub(crate) fn whole_path(text: &str) -> anyhow::Result<String> {
    let text = text.trim_matches('"');
    anyhow::ensure!(!text.contains(char::is_control), "the path has a control character");
    // The engine's own words, such as `<built-in>`, are no paths.
    if text.is_empty() || text.starts_with('<') {
        return Ok(text.into());
    }
    Ok(path::absolute(text)?.display().to_string())
}
