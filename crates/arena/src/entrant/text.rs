//! The text after `--engine`.

use std::str::FromStr;

use super::{Entrant, Interface, switch};
use crate::{
    clock::{ClockError, Seconds, TimeControl},
    record::Viewpoint,
};
use whilter_game::notation::excerpt;

/// What is wrong with the text of an engine. Each `String` is an excerpt of it.
#[derive(Debug, thiserror::Error)]
pub enum EntrantError {
    #[error("expected KEY=VALUE, such as cmd=whilter, at '{0}'")]
    NoKey(String),
    #[error(
        "'{0}' is not a key; the keys are cmd, lib, proto, name, arg, args, dir, ponder, scores, \
         tc, st, nodes, depth and option.NAME"
    )]
    UnknownKey(String),
    #[error("{key}= must be {expected}, not '{value}'")]
    Value { key: String, expected: &'static str, value: String },
    #[error("{0}= holds a control character")]
    ControlCharacter(String),
    #[error("give one {0}")]
    Twice(&'static str),
    #[error("an engine needs cmd=PROGRAM or lib=FILE")]
    NoProgram,
    #[error("a library takes no arg=")]
    LibraryArgument,
    #[error("only UCI and Hub engines can ponder")]
    CannotPonder,
    #[error(transparent)]
    Time(#[from] ClockError),
}

impl Entrant {
    fn set(&mut self, key: &str, value: &str) -> Result<(), EntrantError> {
        use EntrantError::Twice;
        const COUNT: &str = "a whole number above 0";
        let not =
            |expected| EntrantError::Value { key: key.into(), expected, value: excerpt(value) };
        match (key, value.to_ascii_lowercase().as_str()) {
            ("cmd" | "lib", _) if !self.path.is_empty() => return Err(Twice("cmd= or lib=")),
            ("lib" | "proto", _) if self.dialect != Interface::Uci => {
                return Err(Twice("proto=, and none to a library"));
            }
            ("tc" | "st", _) if self.limits.time.is_some() => return Err(Twice("tc= or st=")),
            ("cmd", _) => self.path = value.into(),
            ("lib", _) => {
                self.path = value.into();
                self.dialect = Interface::Checkerboard;
            }
            ("proto", "uci") => self.dialect = Interface::Uci,
            ("proto", "ugi") => self.dialect = Interface::Ugi,
            ("proto", "hub") => self.dialect = Interface::Hub,
            ("proto", _) => return Err(not("uci, ugi or hub")),
            ("scores", "mover") => self.scores = Some(Viewpoint::Mover),
            ("scores", "black") => self.scores = Some(Viewpoint::Black),
            ("scores", "white") => self.scores = Some(Viewpoint::White),
            ("scores", _) => return Err(not("mover, black or white")),
            ("name", _) => self.name = value.into(),
            ("arg", _) => self.arguments.push(value.into()),
            ("args", _) => self.arguments.extend(value.split_whitespace().map(String::from)),
            ("dir", _) => self.folder = Some(value.into()),
            ("ponder", _) => self.ponders = switch(value).ok_or_else(|| not("true or false"))?,
            ("tc", _) => self.limits.time = Some(value.parse()?),
            ("st", _) => self.limits.time = Some(TimeControl::PerMove(Seconds::positive(value)?)),
            ("nodes", _) => self.limits.nodes = Some(value.parse().map_err(|_| not(COUNT))?),
            ("depth", _) => self.limits.depth = Some(value.parse().map_err(|_| not(COUNT))?),
            _ => match key.strip_prefix("option.").filter(|name| !name.is_empty()) {
                Some(name) => self.options.push((name.into(), value.into())),
                None => return Err(EntrantError::UnknownKey(excerpt(key))),
            },
        }
        Ok(())
    }
}

impl FromStr for Entrant {
    type Err = EntrantError;

    fn from_str(text: &str) -> Result<Self, EntrantError> {
        let mut entrant = Self::default();
        let mut rest = text.trim();
        while !rest.is_empty() {
            let (key, after_key) =
                split_key(rest).ok_or_else(|| EntrantError::NoKey(excerpt(rest)))?;
            let (value, after_value) =
                split_quoted(after_key).unwrap_or_else(|| split_bare(after_key));
            // A line break would reach the engine as a second command.
            if key.chars().chain(value.chars()).any(char::is_control) {
                return Err(EntrantError::ControlCharacter(excerpt(key)));
            }
            entrant.set(key, &value)?;
            rest = after_value.trim_start();
        }
        if entrant.path.is_empty() {
            Err(EntrantError::NoProgram)
        } else if entrant.is_library() && !entrant.arguments.is_empty() {
            Err(EntrantError::LibraryArgument)
        } else if entrant.ponders && !matches!(entrant.dialect, Interface::Uci | Interface::Hub) {
            Err(EntrantError::CannotPonder)
        } else {
            Ok(entrant)
        }
    }
}

/// The key that `text` starts with, and what follows its `=`.
fn split_key(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = text.split_once('=')?;
    let is_word = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || c == '.');
    (is_word || key.starts_with("option.")).then_some((key, rest))
}

/// A value that runs to the next key, so that most names and paths need no quotes.
fn split_bare(text: &str) -> (String, &str) {
    let mut gaps = text.match_indices(char::is_whitespace);
    let next_key = gaps.find(|(at, gap)| split_key(&text[at + gap.len()..]).is_some());
    let (value, rest) = text.split_at(next_key.map_or(text.len(), |(at, _)| at));
    (value.trim().into(), rest)
}

/// A value that is wholly inside quotes. A backslash is text, as Windows paths need, unless it
/// comes before a quote that does not end the value.
fn split_quoted(text: &str) -> Option<(String, &str)> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let inside = &text[1..];
    let ends_value = |rest: &str| {
        rest.is_empty()
            || rest.starts_with(char::is_whitespace) && split_key(rest.trim_start()).is_some()
    };
    let (end, _) = inside.match_indices(quote).find(|(at, _)| ends_value(&inside[at + 1..]))?;
    Some((inside[..end].replace(&format!("\\{quote}"), &text[..1]), &inside[end + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_keep_their_spaces_quotes_and_backslashes() {
        for (written, meant) in [
            (r"C:\Program Files\O'Neil <1>.exe", r"C:\Program Files\O'Neil <1>.exe"),
            (r#""a depth=3""#, "a depth=3"),
            (r#"'say "hi"'"#, r#"say "hi""#),
            (r#""say \"hi\"""#, r#"say "hi""#),
            (r#""Big" Al"#, r#""Big" Al"#),
            (r#""C:\folder\""#, r"C:\folder\"),
            ("$(rm x); é", "$(rm x); é"),
        ] {
            let entrant: Entrant = format!("cmd={written}  name={written}").parse().unwrap();
            assert_eq!([entrant.path, entrant.name], [meant, meant]);
        }
    }

    #[test]
    fn options_arguments_and_limits_are_read_in_order() {
        let text = "cmd=e arg=-v arg=--level=3 option.Book File=a b option.Hash=8 tc=40/2 depth=9";
        let entrant: Entrant = text.parse().unwrap();
        assert_eq!(entrant.arguments, ["-v", "--level=3"]);
        assert_eq!(
            entrant.options,
            [("Book File".into(), "a b".into()), ("Hash".into(), "8".into())]
        );
        assert_eq!(entrant.limits.to_string(), "tc=40/2+0 depth=9");
    }

    #[test]
    fn mistakes_are_named() {
        for (text, cause) in [
            ("whilter", "expected KEY=VALUE"),
            ("name=A", "needs cmd="),
            ("cmd=a lib=b", "one cmd= or lib="),
            ("cmd=a nmae=b", "'nmae' is not a key"),
            ("cmd=a proto=dxp", "must be uci, ugi or hub"),
            ("lib=a proto=hub", "none to a library"),
            ("proto=ugi lib=a", "none to a library"),
            ("lib=a ponder=true", "can ponder"),
            ("cmd=a ponder=maybe", "true or false"),
            ("cmd=a scores=red", "mover, black or white"),
            ("cmd=a nodes=0", "above 0"),
            ("cmd=a tc=1 st=1", "one tc= or st="),
            ("cmd=a option.X=1\nquit", "control character"),
        ] {
            assert!(text.parse::<Entrant>().unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
