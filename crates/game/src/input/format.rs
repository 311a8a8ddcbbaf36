//! The formats of a source, and how one is chosen.

use std::{path::Path, str::FromStr};

use super::{
    Doubt, Error,
    entry::Form,
    phrase::{self, begins_object, begins_with_move, begins_with_numbered_move},
    sheet,
};
use crate::notation::{
    digits, find_fen, holds_move,
    pdn::{Fault, begins_tag, read_moves, tag},
};

/// How a whole file or pipe is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// A position on each line, with any note.
    Lines,
    /// A spreadsheet, with commas, semicolons, tabs or `|` between its cells.
    Csv,
    /// Games.
    Pdn,
    /// A [`Request`](super::Request) on each line.
    Json,
}

impl FromStr for Format {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match &*name.to_ascii_lowercase() {
            "lines" => Ok(Self::Lines),
            "csv" | "tsv" => Ok(Self::Csv),
            "pdn" => Ok(Self::Pdn),
            "json" | "jsonl" | "ndjson" => Ok(Self::Json),
            _ => Err("expected lines, csv, pdn or json"),
        }
    }
}

impl Format {
    /// The format that a file's ending names.
    pub(super) fn of_name(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    /// The format that begins with `line`, unless that is a title.
    pub(super) fn of_line(line: &str) -> Option<Self> {
        if begins_object(line) {
            return Some(Self::Json);
        }
        let fen = find_fen(line);
        let is_pdn = match tag(line) {
            // Words after a FEN are a list's note.
            Some(Ok((name, _, length))) if name == "FEN" => !line[length..]
                .trim_start()
                .starts_with(|c: char| c.is_alphabetic() || "#;,".contains(c)),
            Some(_) if fen.is_none() => true,
            _ => {
                let mut tags = line[..fen.unwrap_or(line.len())].match_indices('[');
                tags.any(|(at, _)| begins_tag(&line[at..]) && !line[at..].starts_with("[FEN"))
            }
        };
        if is_pdn
            || line.starts_with('{')
            || line.starts_with("/FEN")
            || begins_with_numbered_move(line)
        {
            return Some(Self::Pdn);
        }
        let read = phrase::read(line, &mut Vec::new());
        let is_phrase = match fen {
            Some(at) => !line[..at].trim_end_matches(' ').ends_with([',', ';', '\t', '|', '"']),
            None => read.is_ok() && !line.split('#').next()?.contains([';', '\t', '|', '"']),
        };
        if !is_phrase && sheet::begins_sheet(line) {
            return Some(Self::Csv);
        }
        // A program that sends a stray word first waits for an answer.
        let is_title =
            matches!(read, Err(Error::Unknown(_))) && !line.chars().all(char::is_lowercase);
        (!is_title).then_some(Self::Lines)
    }
}

/// Whether a FEN or unnumbered moves, and the `next` line, begin one game rather than a list.
pub(super) fn is_one_game(line: &str, next: &str, doubts: &mut Vec<Doubt>) -> bool {
    let read = |line| phrase::read(line, &mut Vec::new());
    let joined = match read(line) {
        Ok(first) if !first.note.is_empty() => return false,
        Ok(first) if first.form == Form::Fen && begins_with_move(next) => {
            read_moves(*first.record.start(), next)
        }
        Ok(first) if begins_with_move(line) => {
            read_moves(*first.record.start(), &format!("{line}\n{next}"))
        }
        first => return first.is_err() && begins_with_move(line),
    };
    let is_position = read(next).is_ok() && !begins_with_numbered_move(next);
    doubts.extend((is_position && joined.is_ok()).then_some(Doubt::JoinedLines));
    !is_position || matches!(joined, Ok(_) | Err(Fault::SeveralGames))
}

/// Whether a line of a list or a sheet is a comment, or a row with nothing in it.
pub(super) fn is_comment(line: &str) -> bool {
    // A spreadsheet saves an empty row as its separators, and may quote a comment.
    let text = line.trim_start_matches(|c: char| c.is_whitespace() || ",\"".contains(c));
    // `#1` and an empty cell may begin a row.
    match text.split_at_checked(1) {
        Some(("#", rest)) => !digits(rest).1.starts_with([',', ';', '\t', '|', '"']),
        Some((";", rest)) if !rest.starts_with(' ') => !sheet::begins_sheet(line),
        Some((";" | "%", _)) => true,
        _ if text.starts_with("//") || text.starts_with("```") => true,
        _ => text.chars().all(|c| c.is_whitespace() || ",;|-:\"".contains(c)),
    }
}

/// Whether a comment could be a position that has been put out of use by mistake.
pub(super) fn holds_position(comment: &str) -> bool {
    holds_move(comment) || find_fen(comment).is_some()
}
