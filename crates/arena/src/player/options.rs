//! The options that an engine declares, and how those that the user gives are set among them.

use super::{Handshake, process::printable};
use crate::entrant::{OptionValue, switch};

/// Bounds the memory that an engine can fill by declaring options.
const MOST_OPTIONS: usize = 1024;

pub(super) struct DeclaredOption {
    pub(super) name: String,
    pub(super) default: Option<String>,
    pub(super) is_switch: bool,
    /// The values that it may take, if they are listed.
    pub(super) choices: Vec<String>,
}

#[derive(Default)]
pub(super) struct DeclaredOptions(Vec<DeclaredOption>);

impl DeclaredOptions {
    pub(super) fn add(&mut self, option: DeclaredOption) {
        self.0.extend((self.0.len() < MOST_OPTIONS).then_some(option));
    }

    pub(super) fn find(&self, name: &str) -> Option<&DeclaredOption> {
        self.0.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// The `given` options as the engine spells them. It notes those that the engine lacks, and the
    /// values of those that are left alone.
    pub(super) fn spell(
        &self,
        given: &[OptionValue],
        handshake: &mut Handshake,
    ) -> Vec<OptionValue> {
        let is_given = |name: &str| given.iter().any(|(it, _)| it.eq_ignore_ascii_case(name));
        let left_alone = self.0.iter().filter(|option| !is_given(&option.name));
        let default =
            |it: &DeclaredOption| Some((printable(&it.name), printable(it.default.as_ref()?)));
        handshake.defaults = left_alone.filter_map(default).collect();
        let names = given.iter().map(|(name, _)| name);
        handshake.unknown_options = names.filter(|it| self.find(it).is_none()).cloned().collect();
        let spell = |(name, value): &OptionValue| {
            let declared = self.find(name);
            // Many engines take any value of a switch but `true` to mean `false`.
            let is_on = switch(value).filter(|_| declared.is_some_and(|it| it.is_switch));
            let value = is_on.map_or(value.clone(), |is_on| is_on.to_string());
            (declared.map_or(name, |it| &it.name).clone(), value)
        };
        given.iter().map(spell).collect()
    }
}
