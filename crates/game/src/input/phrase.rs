//! One position in words: a FEN, moves, a name or a ballot, with a label and a note.

use super::{Doubt, Entry, Error, entry::Form};
use crate::{
    ballots::Opening,
    notation::{
        FenError, digits, excerpt, find_fen, is_date, join_moves,
        pdn::{Record, after_move, begins_tag, read_moves},
        span,
    },
    rules::{Game, Position},
};

/// Reads one position, in any form that can be typed as an argument. It can give no warning, so it
/// refuses text that could mean two things.
///
/// ```
/// use whilter_game::input::parse;
///
/// let by_name = parse("White Doctor")?.record.game();
/// assert_eq!(by_name, parse("1. 10-14 22-18 2. 12-16")?.record.game());
/// assert_eq!(parse("W:WK19,K23:B12,K28 First Position")?.note, "First Position");
/// # Ok::<(), whilter_game::input::Error>(())
/// ```
pub fn parse(text: &str) -> Result<Entry, Error> {
    let mut doubts = Vec::new();
    let entry = read_typed(text, &mut doubts)?;
    doubts.pop().map_or(Ok(entry), |doubt| Err(Error::Doubt(doubt)))
}

/// Reads text in which a bare number can only be a ballot's.
pub(super) fn read_typed(text: &str, doubts: &mut Vec<Doubt>) -> Result<Entry, Error> {
    match read(text, doubts) {
        Err(Error::BareNumber(_)) => read(&format!("ballot {text}"), doubts),
        read => read,
    }
}

/// Whether `text` is JSON. A comment of PDN begins with a brace too, but not with a quoted word and
/// a colon.
pub(super) fn begins_object(text: &str) -> bool {
    let key = text.strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"'));
    let after_key = key.and_then(|key| key.split_once('"')).map(|(_, rest)| rest.trim_start());
    text == "{}" || after_key.is_some_and(|rest| rest.starts_with(':'))
}

/// Gives [`Error::Unknown`] if `text` is not meant as a position at all.
pub(super) fn read(text: &str, doubts: &mut Vec<Doubt>) -> Result<Entry, Error> {
    let text = text.trim();
    let is_in_a_note = |at: usize| text[..at].contains(['#', '{', '/']) && begins_with_move(text);
    let (label, start, form, rest) = match find_fen(text).filter(|&at| !is_in_a_note(at)) {
        _ if begins_object(text) => return Err(Error::JsonInList),
        Some(at) => {
            let (position, rest) = read_fen(text, at, doubts)?;
            (unwrap_label(&text[..at]), Game::new(position), Form::Fen, unwrap_note(rest))
        }
        None if begins_tag(text) && !text.starts_with("[FEN") => return Err(Error::TagInList),
        None => {
            let (label, text) = split_label(text);
            let text = after_word(text, "position").unwrap_or(text);
            if begins_with_move(text) {
                return with_moves(label, &Game::default(), text);
            }
            let (start, rest) = named(text)?;
            (label, start, Form::Name, rest)
        }
    };
    if let Some(moves) = after_word(rest, "moves") {
        return with_moves(label, &start, moves);
    }
    if begins_with_move(rest) {
        doubts.push(Doubt::Moves(excerpt(rest)));
    } else if find_fen(rest).is_some() {
        doubts.push(Doubt::Note(excerpt(rest)));
    }
    let rest = rest.replace('\t', "; ");
    let note = if form == Form::Fen { &rest } else { rest.trim_start_matches(['#', ' ']) };
    let claims = rest.split('#').next().unwrap_or_default();
    Ok(noted(Record::from(&start), form, label, note, claims))
}

fn noted(record: Record, form: Form, label: &str, note: &str, claims: &str) -> Entry {
    let note = format!("{label} {note}").trim().to_owned();
    Entry { note, claims: claims.to_owned(), ..Entry::new(record, form) }
}

/// The PDN reader plays the moves, so that they may be pasted with numbers, marks and comments.
pub(super) fn with_moves(label: &str, start: &Game, text: &str) -> Result<Entry, Error> {
    let is_outside_braces =
        |&(at, _): &(usize, &str)| text[..at].rfind('{') <= text[..at].rfind('}');
    let hash = text.match_indices('#').take(20).find(is_outside_braces);
    let (moves, note) = hash.map_or((text, ""), |(at, _)| (&text[..at], text[at + 1..].trim()));
    let record =
        read_moves(*start.start(), &format!("{} {moves}", join_moves(start.moves(), " ")))?;
    // After moves, only a `#` can bring in what is expected.
    Ok(noted(record, Form::Moves, label, note, note))
}

/// The FEN that begins `at` that place, and what follows it, unless that could be more of it.
fn read_fen<'a>(
    text: &'a str,
    at: usize,
    doubts: &mut Vec<Doubt>,
) -> Result<(Position, &'a str), Error> {
    let (position, rest) = Position::read(&text[at..])?;
    let refusal = |text: &str| Err(FenError::PieceOrNote(excerpt(text.trim())).into());
    let (joint, next) = span(rest, |c| " ,.-".contains(c));
    let (word, after) = span(next, char::is_alphanumeric);
    let is_square = |word: &str| word.parse().is_ok_and(|square: u8| (1..=32).contains(&square));
    let is_king = word
        .strip_prefix(['K', 'k'])
        .is_some_and(|it| is_square(it) || (it.is_empty() && !after.contains(char::is_alphabetic)));
    // Such as `O7` or `l2`, with a letter for a digit.
    let is_slip = word.len() <= 3 && word.contains(char::is_numeric) && digits(word).0 != word;
    let lists_more = after
        .strip_prefix(',')
        .is_some_and(|more| !digits(more.trim_start_matches('K')).0.is_empty());
    let ends_range = joint.contains('-') && after.trim().is_empty();
    if is_king
        || (is_slip && joint.contains(','))
        || (is_square(word) && (lists_more || ends_range))
    {
        return refusal(rest);
    } else if is_square(word)
        && !is_date(next)
        && !begins_with_move(next)
        && (!joint.trim().is_empty() || after.is_empty())
    {
        doubts.push(Doubt::Note(excerpt(rest.trim_matches([' ', ',']))));
    }

    // Among cells, the FEN's own commas cannot be told from those between them.
    let fen = &text[at..text.len() - rest.len()];
    let is_among_cells = text[..at].ends_with(',') || (rest.starts_with(',') && !next.is_empty());
    if let Some((cell, is_saved)) = could_be_cell(fen).filter(|_| is_among_cells) {
        if is_saved {
            return refusal(cell);
        }
        doubts.push(Doubt::UnquotedFen(position.to_string()));
    }
    Ok((position, rest))
}

/// The number after the first piece of the last list of `fen`, if there is one, and whether a
/// spreadsheet could have saved it as a cell: it leaves a FEN unquoted only if that has no comma.
pub(super) fn could_be_cell(fen: &str) -> Option<(&str, bool)> {
    let mut lists = fen.split(':').skip(1);
    let (first, cell) = (lists.next()?, lists.next()?.split(',').nth(1)?);
    cell.parse::<u32>().is_ok().then(|| (cell, !first.contains(',')))
}

/// The start, opening, ending or ballot that `text` names, and the moves or the note after it.
fn named(text: &str) -> Result<(Game, &str), Error> {
    if let Some(rest) = after_word(text, "startpos").or(after_word(text, "moves").and(Some(text))) {
        return Ok((Game::default(), rest));
    }
    let ends = [text.find('#'), text.find(" moves ").map(|space| space + 1)];
    let (name, rest) = text.split_at(ends.into_iter().flatten().min().unwrap_or(text.len()));
    let name = name.trim_end();
    let game = match after_word(name, "ballot").map(|number| (number, number.parse())) {
        Some((text, Ok(number))) => Opening::numbered(number).ok_or(Error::NoBallot(excerpt(text))),
        // A longer number, such as a year, may be a title.
        _ if (1..=3).contains(&name.len()) && digits(name).0 == name => {
            Err(Error::BareNumber(name.into()))
        }
        _ if lists_pieces(name) => Ok(Game::new(name.parse()?)),
        _ => Opening::named(name).ok_or_else(|| Error::Unknown(excerpt(text))),
    };
    Ok((game?, rest))
}

/// Parts `Cross: 11-15 23-18` at its colon. `11:15` is a move.
fn split_label(text: &str) -> (&str, &str) {
    let is_label = |&(label, rest): &(&str, &str)| {
        let is_parted = rest.starts_with(char::is_whitespace) || !label.ends_with(char::is_numeric);
        let rest = rest.trim_start();
        let is_named = || !rest.starts_with(char::is_numeric) && named(rest).is_ok();
        is_parted && !begins_with_move(label) && (begins_with_move(rest) || is_named())
    };
    let parts = text.split_once(':').filter(is_label);
    parts.map_or(("", text), |(label, rest)| (label.trim(), rest.trim_start()))
}

/// The words before a FEN, without those that only announce it.
fn unwrap_label(text: &str) -> &str {
    let wrapping = |c: char| c.is_whitespace() || "[\"'“.,;:|".contains(c);
    let text = text.trim_matches(wrapping);
    let (words, last) = text.rsplit_once(wrapping).unwrap_or(("", text));
    let label = if last.eq_ignore_ascii_case("fen") { words.trim_matches(wrapping) } else { text };
    if label.eq_ignore_ascii_case("position") { "" } else { label }
}

/// The words after a FEN, without what closes it.
fn unwrap_note(text: &str) -> &str {
    let text = text.trim_start_matches(['.', ';', '"', '\'', '”', ']', ':']);
    let text = text.trim_matches(|c: char| c.is_whitespace() || ",;|".contains(c));
    let cell = text.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
    cell.filter(|cell| !cell.contains('"')).unwrap_or(text)
}

pub(super) fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    first.eq_ignore_ascii_case(word).then_some(rest.trim_start())
}

/// Whether a colon is followed by something like `W21` or `BK3`, as in a FEN that is mistyped.
fn lists_pieces(text: &str) -> bool {
    let lists =
        text.split(':').skip(1).map(|it| it.trim_start().strip_prefix(|c| "BWRbwr".contains(c)));
    lists
        .flatten()
        .any(|pieces| pieces.trim_start_matches(['K', 'k']).starts_with(char::is_numeric))
}

/// Whether `text` begins as `11-15`, `11 15` or `c3-d4` does, after any comment and move number.
pub(super) fn begins_with_move(text: &str) -> bool {
    after_move(text).is_some() && !is_date(text)
}

/// Whether `text` begins as `1. 11-15` or `1) 11-15` does.
pub(super) fn begins_with_numbered_move(text: &str) -> bool {
    digits(text).1.starts_with(['.', '…', ')'])
        && begins_with_move(text)
        && text.split('{').next().and_then(find_fen).is_none()
}
