//! An engine as it is entered for a match.

mod text;

use std::{
    collections::BTreeMap,
    path::{self, Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{clock::MoveLimits, provenance::Provenance, record::Viewpoint, setup::first_change};

/// How the runner talks to an engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Interface {
    /// A program that speaks the UCI-like protocol.
    #[default]
    Uci,
    /// A program that speaks the Universal Game Interface.
    Ugi,
    /// A program that speaks Hub.
    Hub,
    /// A CheckerBoard engine library.
    Checkerboard,
}

/// An option's name and its value.
pub type OptionValue = (String, String);

/// An engine and its settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    /// Empty until the user or the engine has given one.
    pub(crate) name: String,
    pub(crate) dialect: Interface,
    /// The program or library.
    pub(crate) path: String,
    pub(crate) arguments: Vec<String>,
    /// The folder that the user wants it to run in.
    pub(crate) folder: Option<String>,
    /// In the order in which they are set.
    pub(crate) options: Vec<OptionValue>,
    pub(crate) limits: MoveLimits,
    /// Whether it thinks on its opponent's time.
    #[serde(default)]
    pub(crate) ponders: bool,
    /// Whose lead its scores give, if the user has said.
    pub(crate) scores: Option<Viewpoint>,
    /// Known once it has been started. Journals of version 1 lack it.
    pub(crate) provenance: Option<Provenance>,
    /// What a library had saved, of the settings that the match changes.
    #[serde(skip)]
    pub(super) saved: Vec<OptionValue>,
}

impl Entrant {
    /// What messages call it.
    pub(crate) fn label(&self) -> &str {
        if self.name.is_empty() { &self.path } else { &self.name }
    }

    /// The engine with what a whole match is given. Its own limits and options prevail.
    pub fn sharing(mut self, limits: MoveLimits, options: &[OptionValue]) -> Self {
        self.limits = self.limits.or(limits).or(MoveLimits::usual());
        let ponder = self.ponders.then(|| ("Ponder".into(), "true".into()));
        self.options.splice(..0, options.iter().cloned().chain(ponder));
        self
    }

    /// The first thing that makes it play otherwise than `other`. Where files are kept is not one.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let known = self.provenance.as_ref().zip(other.provenance.as_ref());
        let file_names = [self, other].map(|engine| Path::new(&engine.path).file_name());
        let checksums = known.and_then(|(ours, theirs)| ours.program().zip(theirs.program()));
        first_change([
            ("program", checksums.map_or(file_names[0] != file_names[1], |(a, b)| a != b)),
            ("engine name", self.name != other.name),
            ("protocol", self.dialect != other.dialect),
            ("limit", self.limits != other.limits),
            ("ponder=", self.ponders != other.ponders),
            ("scores=", self.scores != other.scores),
            ("option", self.options != other.options),
            ("argument", self.arguments != other.arguments),
        ])
        .or_else(|| known.and_then(|(ours, theirs)| ours.difference(theirs)))
    }

    pub(super) fn is_library(&self) -> bool {
        self.dialect == Interface::Checkerboard
    }

    /// Where it runs. CheckerBoard runs the libraries of its `engines` folder in its own, which is
    /// where they look for their books and databases.
    pub(super) fn working_folder(&self) -> PathBuf {
        let checkerboard = || {
            let library = path::absolute(&self.path).ok().filter(|_| self.is_library())?;
            let engines = library.parent()?;
            let is_installed = engines.file_name()?.eq_ignore_ascii_case("engines");
            engines.parent().filter(|_| is_installed).map(Path::to_owned)
        };
        self.folder.as_ref().map(PathBuf::from).or_else(checkerboard).unwrap_or(".".into())
    }

    /// Each option that is known, with the value that it played with.
    pub(super) fn every_option(&self) -> BTreeMap<&str, &str> {
        let defaults = self.provenance.iter().flat_map(|provenance| &provenance.defaults);
        let defaults = defaults.map(|(name, value)| (name.as_str(), value.as_str()));
        defaults.chain(self.given_options()).collect()
    }

    /// `Hash=8, Skill=2`: the options that it was given, and those that a library brought along.
    pub(super) fn option_list(&self) -> Option<String> {
        let options = if self.is_library() { self.every_option() } else { self.given_options() };
        let list = Vec::from_iter(options.iter().map(|(name, value)| format!("{name}={value}")));
        (!list.is_empty()).then(|| list.join(", "))
    }

    fn given_options(&self) -> BTreeMap<&str, &str> {
        let mut given = BTreeMap::new();
        for (name, value) in &self.options {
            given.retain(|earlier: &&str, _| !earlier.eq_ignore_ascii_case(name));
            given.insert(name.as_str(), value.as_str());
        }
        given
    }
}

/// On or off, in any of the ways that people write it.
pub(super) fn switch(value: &str) -> Option<bool> {
    match value.to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}
