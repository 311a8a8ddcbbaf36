//! A library's settings. Most libraries save each one that they are sent, for all their users, so
//! a match reads them first, records them, and puts back those that it changed.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::PathBuf,
};

use serde::{Deserialize, Serialize};

use super::LibraryPlayer;
use crate::{
    entrant::{Entrant, OptionValue, switch},
    event::MatchError,
    player::{
        EngineFailure, Handshake, PlayerFault,
        failure::StartError,
        process::{Supervision, printable},
    },
};
use whilter_sys::{
    job::Cancel,
    journal::{Header, Journal, Records},
    storage::has_content,
};

/// The settings of CheckerBoard's interface that bear on play.
const USUAL: [&str; 11] = [
    "allscores",
    "book",
    "bookfile",
    "dbmbytes",
    "dbpath",
    "enable_mtc",
    "enable_wld",
    "hashsize",
    "max_dbpieces",
    "searchthreads",
    "solve",
];

/// The libraries of a match, each with what it had saved before.
pub(crate) struct SavedSettings {
    libraries: Vec<Entrant>,
    supervision: Supervision,
    /// The file that has them until they are restored, if this run can restore all that it has.
    backup: Option<PathBuf>,
}

/// What outlives a kill: the settings of each library, by its path. It is written before the first
/// is changed, which is before the match's own journal can be begun.
#[derive(Default, Serialize, Deserialize)]
struct SettingsBackup {
    libraries: BTreeMap<String, BTreeMap<String, String>>,
}

impl Header for SettingsBackup {
    const KIND: &str = "settings";
    const VERSION: u32 = 1;
}

impl SavedSettings {
    /// Asks each library about every setting that any is to be given, since two may share a store.
    /// What a killed run left in `backup` prevails.
    pub(crate) fn read(
        engines: &mut [Entrant],
        supervision: &Supervision,
        backup: Option<PathBuf>,
    ) -> Result<Self, MatchError> {
        let left = backup.as_deref().filter(|path| has_content(path));
        let left = left.map(Records::<SettingsBackup, ()>::open).transpose()?;
        let mut kept = left.map(|it| it.header).unwrap_or_default();
        let libraries = engines.iter().filter(|engine| engine.is_library());
        let options = libraries.flat_map(|library| &library.options);
        let names = BTreeSet::from_iter(options.map(|(option, _)| native_name(option).to_owned()));
        let mut libraries = Vec::new();
        for entrant in engines.iter_mut().filter(|engine| engine.is_library()) {
            let found =
                LibraryPlayer::load(entrant, supervision).and_then(|mut it| it.get_each(&names));
            let mut saved = BTreeMap::from_iter(found.map_err(EngineFailure::of(entrant))?);
            saved.extend(kept.libraries.get(&entrant.path).cloned().unwrap_or_default());
            entrant.saved = saved.into_iter().collect();
            libraries.extend((!entrant.saved.is_empty()).then(|| entrant.clone()));
        }
        let has_all = kept.libraries.keys().all(|path| libraries.iter().any(|it| it.path == *path));
        for library in &libraries {
            kept.libraries.entry(library.path.clone()).or_default().extend(library.saved.clone());
        }
        let backup = backup.filter(|_| !libraries.is_empty());
        backup.as_deref().map(|path| Journal::<_, ()>::begin(path, &kept, None)).transpose()?;
        // They are restored after an interruption too.
        let supervision = Supervision { cancel: Cancel::default(), ..supervision.clone() };
        Ok(Self { libraries, supervision, backup: backup.filter(|_| has_all) })
    }

    /// Gives the libraries that could not be restored.
    pub(crate) fn restore(self) -> Vec<EngineFailure> {
        let failures = Vec::from_iter(self.libraries.iter().filter_map(|entrant| {
            let library = LibraryPlayer::load(entrant, &self.supervision);
            let restored = library.and_then(|mut it| it.return_to(entrant.saved.iter()));
            restored.map_err(EngineFailure::of(entrant)).err()
        }));
        // One that stays only has the same settings restored again.
        let _ = self.backup.filter(|_| failures.is_empty()).map(fs::remove_file);
        failures
    }
}

impl LibraryPlayer {
    /// Gives it its options, and its saved values of those that other libraries are given.
    pub(super) fn set_up(&mut self, entrant: &Entrant) -> Result<Handshake, PlayerFault> {
        let is_given =
            |name: &str| entrant.options.iter().any(|(option, _)| native_name(option) == name);
        self.return_to(entrant.saved.iter().filter(|(name, _)| !is_given(name)))?;
        let mut unknown_options = Vec::new();
        for (option, value) in &entrant.options {
            if !self.set(native_name(option), native_value(option, value)?)? {
                unknown_options.push(option.clone());
            }
        }
        let defaults = self.get_each(USUAL.iter().filter(|name| !is_given(name)))?;
        let defaults =
            defaults.into_iter().map(|(name, value)| (name, printable(&value))).collect();
        Ok(Handshake {
            name: self.name.clone(),
            defaults,
            unknown_options,
            has_unknown_scores: self.scores.is_none(),
        })
    }

    fn get(&mut self, name: &str) -> Result<Option<String>, PlayerFault> {
        let reply = self.command(format!("get {name}"))?;
        Ok((reply.code != 0).then(|| reply.text.trim().into()))
    }

    /// Those of the settings that it has.
    fn get_each(
        &mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<OptionValue>, PlayerFault> {
        let mut settings = Vec::new();
        for name in names {
            settings.extend(self.get(name.as_ref())?.map(|value| (name.as_ref().into(), value)));
        }
        Ok(settings)
    }

    /// Says whether it has the setting.
    fn set(&mut self, name: &str, value: &str) -> Result<bool, PlayerFault> {
        let reply = self.command(format!("set {name} {value}"))?;
        if let (0, Some(cause)) = (reply.code, reply.text.strip_prefix("error:")) {
            return Err(StartError::Refused(printable(cause)).into());
        }
        // Some libraries answer 0, "not understood", to settings that they did change.
        Ok(reply.code != 0 || self.get(name)?.as_deref() == Some(value))
    }

    fn return_to<'a>(
        &mut self,
        saved: impl Iterator<Item = &'a OptionValue>,
    ) -> Result<(), PlayerFault> {
        for (name, value) in saved {
            if self.get(name)?.as_ref() != Some(value) {
                self.set(name, value)?;
            }
        }
        Ok(())
    }
}

/// CheckerBoard's names for the options that a whole match is often given.
fn native_name(option: &str) -> &str {
    match option.to_ascii_lowercase().as_str() {
        "hash" => "hashsize",
        "threads" => "searchthreads",
        "ownbook" => "book",
        lower => USUAL.into_iter().find(|&usual| usual == lower).unwrap_or(option),
    }
}

/// A library reads a number, and takes any word for 0.
fn native_value<'a>(option: &str, value: &'a str) -> Result<&'a str, StartError> {
    const BEST_BOOK_MOVES: &str = "3";
    let is_book = native_name(option) == "book";
    let is_switch = option.eq_ignore_ascii_case("OwnBook");
    let is_number = value.parse::<u32>().is_ok();
    match switch(value) {
        _ if is_number && !is_switch || !USUAL.contains(&native_name(option)) => Ok(value),
        Some(true) => Ok(if is_book { BEST_BOOK_MOVES } else { "1" }),
        Some(false) => Ok("0"),
        None if is_switch => Err(StartError::NoSwitch(option.into())),
        None => Ok(value),
    }
}
