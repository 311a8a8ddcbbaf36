//! The one form that a record keeps its tags in, so that they are read back as they are written.

use super::{GameResult, MAX_TAG_CHARS};
use crate::notation::text::plain;

/// Tags whose names are put into their usual letter case, and that may lack their quotes.
const KNOWN_NAMES: [&str; 9] =
    ["Event", "Site", "Date", "Round", "Black", "White", "Result", "FEN", "GameType"];
/// English checkers in full: Black starts, on 8 by 8, with numbered squares.
const FULL_GAME_TYPE: &str = "21,B,8,8,N1,0";
const MAX_NAME_CHARS: usize = 256;

pub(super) fn is_known(name: &str) -> bool {
    KNOWN_NAMES.contains(&name)
}

/// A name that PDN allows: a capital, then letters, digits and `_`.
pub(super) fn usual_name(name: String) -> String {
    if is_known(&name) {
        return name;
    }
    let meant = if name.eq_ignore_ascii_case("Red") { "Black" } else { &name };
    if let Some(known) = KNOWN_NAMES.iter().find(|known| known.eq_ignore_ascii_case(meant)) {
        return (*known).to_owned();
    }
    let prefix = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "Tag" };
    let allowed = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    let mut name: String = prefix.chars().chain(allowed).take(MAX_NAME_CHARS).collect();
    name[..1].make_ascii_uppercase();
    name
}

/// A value that describes the game as it is written.
pub(super) fn usual_value(name: &str, value: String) -> String {
    match name {
        "Result" => GameResult::parse(&value).map_or(value, |result| result.as_pdn().to_owned()),
        "GameType" if value != FULL_GAME_TYPE => "21".to_owned(),
        _ => value,
    }
}

/// A program's text as a value that fits on a tag's line.
pub(super) fn one_line(value: &str) -> String {
    let chars = value.chars().filter_map(plain).map(|c| if c == '\n' { ' ' } else { c });
    chars.take(MAX_TAG_CHARS).collect()
}

/// Gives the players the names of their colours: the first to move is Black.
pub(super) fn name_colours(tags: &mut [(String, String)], white_starts: bool) {
    let numbered = [("P1", "Black"), ("P2", "White")];
    let swapped = [("White", "Black"), ("Black", "White")];
    let has_colours = tags.iter().any(|(name, _)| name == "Black" || name == "White");
    let renamings = match (has_colours, white_starts) {
        (false, _) => numbered,
        (true, true) => swapped,
        (true, false) => return,
    };
    for (name, _) in tags {
        let renamed = |(old, new): &(&str, &str)| Some(format!("{new}{}", name.strip_prefix(old)?));
        if let Some(new) = renamings.iter().find_map(renamed) {
            *name = new;
        }
    }
}
