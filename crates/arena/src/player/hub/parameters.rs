//! The parameters that a Hub engine declares, and how an entrant's options are set among them.

use crate::{
    entrant::{OptionValue, switch},
    player::{
        Handshake,
        failure::StartError,
        options::{DeclaredOption, DeclaredOptions},
        process::printable,
    },
};
use whilter_game::notation::hub::{Arguments, TURNED_BOARD};

const VARIANT: &str = "variant";
/// What engines call English checkers.
const ENGLISH: [&str; 3] = ["english", "american", "checkers"];

/// What a `param` line declares.
pub(super) fn declaration(arguments: &Arguments<'_>) -> DeclaredOption {
    let [name, value, choices] =
        ["name", "value", "values"].map(|key| arguments.get(key).unwrap_or_default());
    let choices = choices.split_whitespace().map(String::from).collect();
    let is_switch = value.parse::<bool>().is_ok();
    DeclaredOption { name: name.into(), default: Some(value.into()), is_switch, choices }
}

/// The commands that set an engine up, and whether its board is turned round.
pub(super) fn set_up(
    declared: &DeclaredOptions,
    options: &[OptionValue],
    handshake: &mut Handshake,
) -> Result<(Vec<String>, bool), StartError> {
    let mut is_turned =
        declared.find(TURNED_BOARD).is_some_and(|it| it.default.as_deref() == Some("true"));
    let has_variant = options.iter().any(|(option, _)| option.eq_ignore_ascii_case(VARIANT));
    let mut given = Vec::from_iter(if has_variant { None } else { choose_english(declared)? });
    for (option, value) in options {
        // This one also tells the runner how to write the board, so any engine may be given it.
        if option.eq_ignore_ascii_case(TURNED_BOARD) {
            is_turned = switch(value).ok_or(StartError::NoSwitch(option.clone()))?;
            given.extend(declared.find(option).map(|_| (option.clone(), value.clone())));
        } else {
            let book = declared.find("book").filter(|_| option.eq_ignore_ascii_case("OwnBook"));
            given.push((
                declared.find(option).or(book).map_or(option, |it| &it.name).clone(),
                value.clone(),
            ));
        }
    }
    let spelled = declared.spell(&given, handshake);
    let commands = spelled.iter().map(|(name, value)| set_param(name, value));
    Ok((commands.collect::<Result<_, _>>()?, is_turned))
}

/// Most Hub engines play on a larger board, and would forfeit every game.
fn choose_english(declared: &DeclaredOptions) -> Result<Option<OptionValue>, StartError> {
    let Some(variant) = declared.find(VARIANT).filter(|it| !it.choices.is_empty()) else {
        return Ok(None);
    };
    match variant.choices.iter().find(|choice| ENGLISH.contains(&choice.to_lowercase().as_str())) {
        Some(english) => Ok(Some((VARIANT.into(), english.clone()))),
        None => Err(StartError::Variants(printable(&variant.choices.join(", ")))),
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

    #[derive(Debug)]
    struct SetUp {
        commands: Vec<String>,
        turned_board: bool,
        unknown_options: Vec<String>,
    }

    fn settings(lines: &[&str], options: &[(&str, &str)]) -> Result<SetUp, StartError> {
        let (mut declared, mut handshake) = (DeclaredOptions::default(), Handshake::default());
        lines.iter().for_each(|line| declared.add(declaration(&Arguments::read(line).unwrap())));
        let options =
            Vec::from_iter(options.iter().map(|&(name, value)| (name.into(), value.into())));
        let (commands, turned_board) = set_up(&declared, &options, &mut handshake)?;
        Ok(SetUp { commands, turned_board, unknown_options: handshake.unknown_options })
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
