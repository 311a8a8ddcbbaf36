//! An engine as it is entered for a match: the text after `--engine`.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::clock::{Limits, Seconds, TimeControl};
use crate::notation::excerpt;

/// How the runner talks to an engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Dialect {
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

impl FromStr for Dialect {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_ascii_lowercase().as_str() {
            "uci" => Ok(Self::Uci),
            "ugi" => Ok(Self::Ugi),
            "hub" => Ok(Self::Hub),
            _ => Err(format!("proto= must be uci, ugi or hub, not '{}'", excerpt(text))),
        }
    }
}

/// An engine and its settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    /// Empty until the user or the engine has given one.
    pub(crate) name: String,
    pub(crate) dialect: Dialect,
    /// The program or library.
    pub(crate) path: String,
    pub(crate) arguments: Vec<String>,
    /// The folder that it runs in.
    pub(crate) folder: Option<String>,
    /// Names and values, in the order in which they are set.
    pub(crate) options: Vec<(String, String)>,
    pub(crate) limits: Limits,
}

impl Entrant {
    /// What messages call it.
    pub(crate) fn label(&self) -> &str {
        if self.name.is_empty() { &self.path } else { &self.name }
    }

    fn set(&mut self, key: &str, value: String) -> Result<(), String> {
        let whole = |_| format!("{key}={} is not a whole number above 0", excerpt(&value));
        match key {
            "cmd" | "lib" if !self.path.is_empty() => return Err("give one cmd= or lib=".into()),
            "cmd" => self.path = value,
            "lib" | "proto" if self.dialect != Dialect::Uci => {
                return Err("give one proto=, and none to a library".into());
            }
            "proto" => self.dialect = value.parse()?,
            "lib" => (self.path, self.dialect) = (value, Dialect::Checkerboard),
            "name" => self.name = value,
            "arg" => self.arguments.push(value),
            "dir" => self.folder = Some(value),
            "tc" | "st" if self.limits.time.is_some() => return Err("give one tc= or st=".into()),
            "tc" => self.limits.time = Some(value.parse()?),
            "st" => self.limits.time = Some(TimeControl::PerMove(Seconds::positive(&value)?)),
            "nodes" => self.limits.nodes = Some(value.parse().map_err(whole)?),
            "depth" => self.limits.depth = Some(value.parse().map_err(whole)?),
            _ => match key.strip_prefix("option.").filter(|name| !name.is_empty()) {
                Some(name) => self.options.push((name.into(), value)),
                None => {
                    return Err(format!(
                        "'{}' is not a key; the keys are cmd, lib, proto, name, arg, dir, tc, st, \
                         nodes, depth and option.NAME",
                        excerpt(key)
                    ));
                }
            },
        }
        Ok(())
    }
}

impl FromStr for Entrant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut entrant = Self::default();
        let mut rest = text.trim();
        while !rest.is_empty() {
            let Some((key, after_key)) = split_key(rest) else {
                return Err(format!(
                    "expected KEY=VALUE, such as cmd=whilter, at '{}'",
                    excerpt(rest)
                ));
            };
            let (value, after_value) =
                split_quoted(after_key).unwrap_or_else(|| split_bare(after_key));
            // A line break would reach the engine as a second command.
            if key.chars().chain(value.chars()).any(char::is_control) {
                return Err(format!("{}= holds a control character", excerpt(key)));
            }
            entrant.set(key, value)?;
            rest = after_value.trim_start();
        }
        if entrant.path.is_empty() {
            return Err("an engine needs cmd=PROGRAM or lib=FILE".into());
        }
        if entrant.dialect == Dialect::Checkerboard && !entrant.arguments.is_empty() {
            return Err("a library takes no arg=".into());
        }
        Ok(entrant)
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
            ("cmd=a nodes=0", "above 0"),
            ("cmd=a tc=1 st=1", "one tc= or st="),
            ("cmd=a option.X=1\nquit", "control character"),
        ] {
            assert!(text.parse::<Entrant>().unwrap_err().contains(cause), "{text}");
        }
    }
}
