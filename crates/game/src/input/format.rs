//! What kind of line comes next: a comment, the start of PDN, or a row.

use super::{
    Doubt, Unit,
    phrase::{Form, begins_with_move, begins_with_numbered_move, is_result},
    row::Table,
};
use crate::{
    notation::{
        find_fen,
        pdn::{Fault, begins_tag, leading_tag, read_moves},
    },
    rules::Position,
};

#[derive(PartialEq, Eq)]
pub(super) enum Comment {
    No,
    /// It begins as a comment does, but also as a row with the id `#1` or an empty first cell.
    UnlessRow,
    Yes,
}

pub(super) fn comment(line: &str, has_header: bool) -> Comment {
    // A spreadsheet saves an empty row as its separators, and may quote a comment.
    let text = line.trim_start_matches(|c: char| c.is_whitespace() || ",\"".contains(c));
    let is_blank = text.chars().all(|c| c.is_whitespace() || ",;|-\"".contains(c));
    if is_blank || text.starts_with("//") || text.starts_with("```") {
        return Comment::Yes;
    }
    let Some(rest) = text.strip_prefix(['#', '%', ';']) else { return Comment::No };
    let after_id = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_id = text.starts_with('#') && after_id.starts_with([',', ';', '\t', '|', '"']);
    let is_cell = text.starts_with(';') || is_id || (has_header && find_fen(rest) != Some(0));
    if is_cell && !rest.starts_with(' ') { Comment::UnlessRow } else { Comment::Yes }
}

/// Whether the rest of the text is PDN, from `line` on. `next` waits for the line after it, which
/// a program that sends one position at a time never has to send.
pub(super) fn begins_pdn(
    line: &str,
    next: impl FnOnce() -> String,
    unit: Unit,
    is_first: bool,
    doubts: &mut Vec<Doubt>,
) -> bool {
    let line = line.trim();
    if line.contains('[') {
        let chars = Vec::from_iter(line.chars());
        match leading_tag(&chars) {
            Some((name, rest)) if name == "FEN" => {
                let rest = String::from_iter(rest);
                let may_wait = is_first || unit == Unit::Game;
                return continues_game(&rest)
                    || (rest.is_empty() && may_wait && continues_game(&next()));
            }
            Some(_) if begins_tag(&chars) || find_fen(line).is_none() => return true,
            _ if is_first && find_fen(line).is_none() && holds_tag(&chars) => return true,
            _ => {}
        }
    }
    let opens_game = begins_with_numbered_move(line) && find_fen(line).is_none()
        || line.starts_with('{')
        || line.starts_with("/FEN");
    is_first && (opens_game || (unit == Unit::Game && is_one_game(line, next, doubts)))
}

fn holds_tag(line: &[char]) -> bool {
    (0..line.len()).any(|at| begins_tag(&line[at..line.len().min(at + 40)]))
}

/// Whether `line` is more of a game that a `FEN` tag has begun.
fn continues_game(line: &str) -> bool {
    let line = line.trim();
    match leading_tag(&Vec::from_iter(line.chars())) {
        Some((name, rest)) => {
            name != "FEN" || continues_game(&String::from_iter(rest.iter().take(40)))
        }
        None => begins_with_move(line) || is_result(line) || begins_with_note(line),
    }
}

/// Whether `line` begins with a comment, a variation or a new set-up.
fn begins_with_note(line: &str) -> bool {
    line.starts_with(['{', '(']) || line.starts_with("/FEN")
}

/// Whether a FEN or unnumbered moves begin a game of several lines, and not a list of positions.
fn is_one_game(line: &str, next: impl FnOnce() -> String, doubts: &mut Vec<Doubt>) -> bool {
    let read = |line: &str| Table::default().read_row(line, &mut Vec::new());
    let first = match read(line) {
        Ok(Some(first)) if first.label.is_empty() && first.remark.is_empty() => first,
        Err(_) => return begins_with_move(line),
        _ => return false,
    };
    let next = next();
    let next = next.trim();
    let joined = match first.form {
        Form::Fen if find_fen(line).is_some() && begins_with_move(next) => {
            read_moves(*first.record.start(), next)
        }
        Form::Moves if begins_with_move(line) => {
            read_moves(Position::START, &format!("{line}\n{next}"))
        }
        _ => return false,
    };
    let stands_alone = matches!(read(next), Ok(Some(_))) && !begins_with_numbered_move(next);
    doubts.extend((stands_alone && joined.is_ok()).then_some(Doubt::JoinedLines));
    !stands_alone || matches!(joined, Ok(_) | Err(Fault::SeveralGames))
}
