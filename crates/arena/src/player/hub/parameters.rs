//! The parameters that a Hub engine declares, and how an entrant's options are set among them.

use std::collections::BTreeMap;

use crate::{
    entrant::{Setting, switch},
    player::{failure::StartError, process::printable, program::MOST_OPTIONS},
};
use whilter_game::notation::hub::{Arguments, TURNED_BOARD};

const VARIANT: &str = "variant";
/// What engines call English checkers.
const ENGLISH: [&str; 3] = ["english", "american", "checkers"];

#[derive(Default)]
pub(super) struct Parameters(Vec<Parameter>);

struct Parameter {
    name: String,
    value: String,
    /// The values that it may take, if they are listed.
    choices: Vec<String>,
}

impl Parameter {
    /// Hub has only `true` and `false` for a switch.
    fn spell(&self, value: &str) -> String {
        let is_switch = self.value.parse::<bool>().is_ok();
        switch(value).filter(|_| is_switch).map_or(value.into(), |is_on| is_on.to_string())
    }
}

/// How an engine is to be set up.
#[derive(Debug, Default)]
pub(super) struct Settings {
    pub(super) commands: Vec<String>,
    pub(super) turned_board: bool,
    /// The parameters that are left alone.
    pub(super) defaults: BTreeMap<String, String>,
    pub(super) unknown_options: Vec<String>,
}

impl Parameters {
    /// Takes note of a `param` line.
    pub(super) fn declare(&mut self, arguments: &Arguments<'_>) {
        let [name, value, choices] =
            ["name", "value", "values"].map(|key| arguments.get(key).unwrap_or_default());
        if self.0.len() < MOST_OPTIONS {
            let choices = choices.split_whitespace().map(String::from).collect();
            self.0.push(Parameter { name: name.into(), value: value.into(), choices });
        }
    }

    fn find(&self, name: &str) -> Option<&Parameter> {
        self.0.iter().find(|parameter| parameter.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn settings(&self, options: &[Setting]) -> Result<Settings, StartError> {
        let turned_board = self.find(TURNED_BOARD).is_some_and(|turned| turned.value == "true");
        let defaults = self.0.iter().filter(|it| it.name != VARIANT);
        let defaults = defaults.map(|it| (printable(&it.name), printable(&it.value))).collect();
        let mut settings = Settings { turned_board, defaults, ..Settings::default() };
        if !options.iter().any(|(option, _)| option.eq_ignore_ascii_case(VARIANT)) {
            settings.commands.extend(self.choose_english()?);
        }
        for (option, value) in options {
            // This one also tells the runner how to write the board, so any engine may be given it.
            let is_for_runner = option.eq_ignore_ascii_case(TURNED_BOARD);
            if is_for_runner {
                settings.turned_board =
                    switch(value).ok_or(StartError::NoSwitch(option.clone()))?;
            }
            let usual_name = option.eq_ignore_ascii_case("OwnBook").then_some("book");
            match self.find(option).or_else(|| self.find(usual_name?)) {
                Some(declared) => {
                    settings.commands.push(set_param(&declared.name, &declared.spell(value))?);
                    settings.defaults.remove(&declared.name);
                }
                None if is_for_runner => {}
                None => {
                    settings.commands.push(set_param(option, value)?);
                    settings.unknown_options.push(option.clone());
                }
            }
        }
        Ok(settings)
    }

    /// Most Hub engines play on a larger board, and would forfeit every game.
    fn choose_english(&self) -> Result<Option<String>, StartError> {
        let Some(variant) = self.find(VARIANT).filter(|variant| !variant.choices.is_empty()) else {
            return Ok(None);
        };
        let is_english = |choice: &&String| ENGLISH.contains(&choice.to_lowercase().as_str());
        match variant.choices.iter().find(is_english) {
            Some(english) => set_param(&variant.name, english).map(Some),
            None => Err(StartError::Variants(printable(&variant.choices.join(", ")))),
        }
    }
}

fn set_param(name: &str, value: &str) -> Result<String, StartError> {
    let word = |text: &str| match text {
        _ if text.contains('"') => Err(StartError::Quote(name.into())),
        _ if text.is_empty() || text.contains(|c: char| c == '=' || c.is_whitespace()) => {
            Ok(format!("\"{text}\""))
        }
        _ => Ok(text.to_owned()),
    };
    Ok(format!("set-param name={} value={}", word(name)?, word(value)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(declared: &[&str], options: &[(&str, &str)]) -> Result<Settings, StartError> {
        let mut parameters = Parameters::default();
        declared.iter().for_each(|line| parameters.declare(&Arguments::read(line).unwrap()));
        let options = options.iter().map(|&(name, value)| (name.into(), value.into()));
        parameters.settings(&options.collect::<Vec<_>>())
    }

    #[test]
    fn options_take_the_engines_spelling_and_are_quoted() {
        let options = [("Hash", "8"), ("OwnBook", "off"), ("Log", "my file")];
        let set = settings(&["name=hash", "name=book value=true"], &options).unwrap();
        assert_eq!(
            set.commands,
            [
                "set-param name=hash value=8",
                "set-param name=book value=false",
                "set-param name=Log value=\"my file\""
            ]
        );
        assert_eq!(set.unknown_options, ["Log"]);
        assert!(
            settings(&[], &[("Log", "a\" b=c")])
                .unwrap_err()
                .to_string()
                .contains("quotation mark")
        );
    }

    #[test]
    fn english_is_chosen_or_else_asked_for() {
        let set = settings(&["name=variant values=\"russian english\""], &[]).unwrap();
        assert_eq!(set.commands, ["set-param name=variant value=english"]);
        let foreign = ["name=variant values=\"normal killer\""];
        assert!(settings(&foreign, &[]).unwrap_err().to_string().contains("are normal, killer"));
        let set = settings(&foreign, &[("variant", "normal")]).unwrap();
        assert_eq!(set.commands, ["set-param name=variant value=normal"]);
    }

    #[test]
    fn the_board_is_turned_only_if_the_engine_or_the_user_says_so() {
        let turned = |declared, options| settings(declared, options).unwrap().turned_board;
        let declared = ["name=turned-board value=true"];
        assert!(turned(&declared, &[]) && turned(&[], &[(TURNED_BOARD, "true")]));
        assert!(!turned(&[], &[]) && !turned(&declared, &[(TURNED_BOARD, "false")]));
    }
}
