//! One position in words: a FEN, moves, a name or a number, with a label and a note.

use super::{Doubt, Entry, Error, Place, fen};
use crate::{
    ballots::Opening,
    notation::{
        excerpt, find_fen, join_moves,
        pdn::{Record, read_moves},
    },
    rules::{Game, Position},
};

/// Reads one position, in any form that can be typed as an argument.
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
    let phrase = Phrase::read(text, Setting::Typed, &mut Vec::new())?;
    Ok(phrase.ok_or_else(|| Error::Unknown(excerpt(text.trim())))?.into_entry(Place::default()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    /// Moves after a FEN need no word before them.
    Typed,
    /// Moves after a FEN may be its solution, and so are a note.
    Line,
}

pub(super) struct Phrase {
    pub(super) record: Record,
    pub(super) form: Form,
    /// The words before the position.
    pub(super) label: String,
    /// The words after it.
    pub(super) remark: String,
    /// As in [`Entry`].
    pub(super) claims: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Fen,
    /// A list of moves, or any other form with moves after it.
    Moves,
    /// A name or a number, which could as well be a title.
    Name,
}

impl Phrase {
    /// `None` if `text` is not meant as a position at all.
    pub(super) fn read(
        text: &str,
        setting: Setting,
        doubts: &mut Vec<Doubt>,
    ) -> Result<Option<Self>, Error> {
        let text = text.trim();
        let is_quoted_in_a_note =
            |at: usize| begins_with_move(text) && text[..at].contains(['#', '{', '/']);
        if let Some(at) = find_fen(text).filter(|&at| !is_quoted_in_a_note(at)) {
            let (position, rest) = fen::split(&text[at..], doubts)?;
            let phrase = Self::after(&Game::new(position), unwrap_remark(rest), setting, doubts)?;
            return Ok(Some(Self { label: unwrap_label(&text[..at]).to_owned(), ..phrase }));
        }
        let (label, text) = split_label(text);
        let text = after_word(text, "position").unwrap_or(text);
        let phrase = if let Some(rest) = after_word(text, "startpos") {
            Self::after(&Game::default(), rest, setting, doubts)?
        } else if let Some(moves) =
            after_word(text, "moves").or(Some(text)).filter(|text| begins_with_move(text))
        {
            Self::of_moves(&Game::default(), moves)?
        } else if let Some((game, rest)) = named(text)? {
            let phrase = Self::after(&game, rest, setting, doubts)?;
            Self { form: if phrase.form == Form::Fen { Form::Name } else { phrase.form }, ..phrase }
        } else if lists_pieces(text) {
            return text.parse::<Position>().map(|_| None).map_err(Error::Fen);
        } else {
            return Ok(None);
        };
        Ok(Some(Self { label: label.to_owned(), ..phrase }))
    }

    /// The position of `start`, with the moves or the note in `rest`.
    fn after(
        start: &Game,
        rest: &str,
        setting: Setting,
        doubts: &mut Vec<Doubt>,
    ) -> Result<Self, Error> {
        if let Some(moves) = after_word(rest, "moves") {
            return Self::of_moves(start, moves);
        }
        if begins_with_move(rest) && !is_result(rest) {
            let played = Self::of_moves(start, rest);
            if setting == Setting::Typed {
                return played;
            }
            doubts.extend(played.is_ok().then(|| Doubt::Note(excerpt(rest))));
        }
        doubts.extend(find_fen(rest).map(|_| Doubt::Note(excerpt(rest))));
        let claims = rest.split('#').next().unwrap_or_default();
        let remark =
            if start.moves().is_empty() { rest } else { rest.trim_start_matches(['#', ' ']) };
        Ok(Self::new(Record::from(start), Form::Fen, remark, claims))
    }

    fn new(record: Record, form: Form, remark: &str, claims: &str) -> Self {
        Self { record, form, label: String::new(), remark: remark.into(), claims: claims.into() }
    }

    /// The PDN reader plays the moves, so that they may be pasted with numbers, marks and comments.
    fn of_moves(start: &Game, text: &str) -> Result<Self, Error> {
        let is_outside_braces =
            |&(at, _): &(usize, &str)| text[..at].rfind('{') <= text[..at].rfind('}');
        let hash = text.match_indices('#').take(20).find(is_outside_braces);
        let (moves, note) = hash.map_or((text, ""), |(at, _)| (&text[..at], text[at + 1..].trim()));
        let moves = format!("{} {moves}", join_moves(start.moves(), " "));
        let record = read_moves(*start.start(), &moves)?;
        // After moves, only a `#` can bring in what is expected.
        Ok(Self::new(record, Form::Moves, note, note))
    }

    pub(super) fn into_entry(self, place: Place) -> Entry {
        let note = format!("{} {}", self.label, self.remark).trim().to_owned();
        Entry { place, record: self.record, note, claims: self.claims, is_game: false }
    }
}

/// The opening, ending or ballot that `text` names, and the moves or the note after it.
fn named(text: &str) -> Result<Option<(Game, &str)>, Error> {
    let (name, rest) = split_before_comment_or_moves(text);
    let name = name.trim_end();
    let game = match ballot_number(name) {
        Some(number) => {
            Some(Opening::numbered(number).ok_or_else(|| Error::Unknown(excerpt(name)))?)
        }
        None => Opening::named(name),
    };
    Ok(game.map(|game| (game, rest)))
}

/// Parts `text` where a `#` or the word `moves` begins, since no name or FEN goes past those.
pub(super) fn split_before_comment_or_moves(text: &str) -> (&str, &str) {
    let moves = text.find(" moves ").map(|space| space + 1);
    text.split_at([text.find('#'), moves].into_iter().flatten().min().unwrap_or(text.len()))
}

/// A longer number, such as a year, is no ballot's.
pub(super) fn ballot_number(text: &str) -> Option<usize> {
    let digits = after_word(text.trim(), "ballot").unwrap_or(text.trim());
    digits.parse().ok().filter(|_| digits.len() <= 3 && digits.starts_with(is_digit))
}

/// Parts `Cross: 11-15 23-18` at its colon. `11:15` is a move.
fn split_label(text: &str) -> (&str, &str) {
    let Some((label, rest)) = text.split_once(':') else { return ("", text) };
    let is_parted = rest.starts_with(char::is_whitespace) || !label.ends_with(is_digit);
    let rest = rest.trim_start();
    let is_position =
        begins_with_move(rest) || rest.starts_with("startpos") || Opening::named(rest).is_some();
    if is_parted && is_position && !begins_with_move(label) {
        (label.trim(), rest)
    } else {
        ("", text)
    }
}

/// The words before a FEN, without those that only announce it.
fn unwrap_label(text: &str) -> &str {
    let wrapping = |c: char| c.is_whitespace() || "[\"'“.,;:|".contains(c);
    let mut label = text.trim_matches(wrapping);
    for announcement in ["fen", "position"] {
        label = match label.rsplit_once(wrapping) {
            _ if label.eq_ignore_ascii_case(announcement) => "",
            Some((words, last)) if last.eq_ignore_ascii_case("fen") => {
                words.trim_end_matches(wrapping)
            }
            _ => label,
        };
    }
    label
}

/// The words after a FEN, without what closes it.
fn unwrap_remark(text: &str) -> &str {
    let text = text.trim_start_matches(['.', '"', '\'', '”', ']', ':']);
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
    text.split(':').skip(1).any(|field| {
        let pieces = field.trim_start().strip_prefix(|c| "BWRbwr".contains(c));
        pieces.is_some_and(|pieces| pieces.trim_start_matches(['K', 'k']).starts_with(is_digit))
    })
}

/// Whether `text` begins as `11-15`, `11 15` or `c3-d4` does, after any comment and move number.
pub(super) fn begins_with_move(text: &str) -> bool {
    let comment = text.strip_prefix('{').and_then(|rest| rest.split_once('}'));
    let text = comment.map_or(text, |(_, rest)| rest.trim_start());
    let unnumbered =
        text.trim_start_matches(is_digit).trim_start_matches(['.', '…', ')', ' ', '\t']);
    is_move(text) || (text.starts_with(is_digit) && is_move(unnumbered))
}

/// Whether `text` begins as `1. 11-15` or `1) 11-15` does.
pub(super) fn begins_with_numbered_move(text: &str) -> bool {
    text.trim_start_matches(is_digit).starts_with(['.', '…', ')']) && begins_with_move(text)
}

fn is_move(text: &str) -> bool {
    if let [b'a'..=b'h', b'1'..=b'8', b'-' | b'x', b'a'..=b'h', ..] = text.as_bytes() {
        return true;
    }
    let after_square = |text: &str| {
        let digits = text.len() - text.trim_start_matches(is_digit).len();
        (1..=2).contains(&digits).then_some(digits)
    };
    let Some(length) = after_square(text) else { return false };
    let spaced = text[length..].trim_start_matches(' ');
    match spaced.strip_prefix(['-', '–', '—', 'x', 'X', '×', ':']) {
        Some(second) => after_square(second.trim_start()).is_some() && !fen::is_date(text),
        None => after_square(spaced).is_some_and(|end| {
            let rest = spaced[end..].trim_start();
            rest.is_empty() || rest.starts_with(|c| is_digit(c) || c == ',')
        }),
    }
}

pub(super) fn is_result(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or_default();
    ["1-0", "0-1", "2-0", "0-2", "1-1", "0-0", "1/2-1/2", "*"].contains(&word)
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}
