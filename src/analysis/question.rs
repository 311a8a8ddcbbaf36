//! The positions that a user asks about, from lines of text or from games.

use std::{io::Read, iter};

use super::{
    place::{Failure, Place},
    recent_play,
};
use crate::{
    notation::{
        FenReader, MoveError, Text, begins_with_move, excerpt,
        pdn::{Item, Reader, Record, begins_tag},
        split_fen,
    },
    rules::{Game, Move, Position},
};

/// How much of its first line is awaited before an input's format is judged.
const FIRST_LINE_CHARS: usize = 4096;

/// A position to analyse.
#[derive(Debug, Default)]
pub(crate) struct Question {
    /// The position, with the moves before it that count toward the draw rules.
    pub(crate) game: Game,
    /// The words that came with it.
    pub(crate) note: String,
    /// In a recorded game, the move that followed.
    pub(crate) played: Option<Move>,
}

impl Question {
    /// Reads `FEN [NOTE]`, `FEN moves MOVES`, `startpos [moves MOVES]` or `MOVES`.
    pub(crate) fn parse(line: &str) -> Result<Self, String> {
        let line = line.trim();
        let line = after_word(line, "position").unwrap_or(line);
        if begins_with_move(line) {
            return Self::after_moves(Position::START, line);
        }
        let (start, note) = match after_word(line, "startpos") {
            Some(rest) => (Position::START, rest.to_owned()),
            None => split_fen(line).map_err(|error| error.to_string())?,
        };
        match after_word(&note, "moves") {
            Some(moves) => Self::after_moves(start, moves),
            None => Ok(Self { game: Game::new(start), note, played: None }),
        }
    }

    /// Reads a position typed as an argument, where moves after a FEN need no word before them.
    pub(crate) fn parse_argument(text: &str) -> Result<Self, String> {
        let question = Self::parse(text)?;
        if question.game.moves().is_empty() && begins_with_move(&question.note) {
            return Self::after_moves(*question.game.start(), &question.note);
        }
        Ok(question)
    }

    /// The PDN reader plays the moves, so that they may be pasted with numbers and marks.
    fn after_moves(start: Position, moves: &str) -> Result<Self, String> {
        let (moves, note) = moves.split_once('#').unwrap_or((moves, ""));
        let text = format!("[FEN \"{start}\"] {moves}");
        let mut games = Reader::new(text.as_bytes());
        let record = games.next().transpose().map_err(|error| error.cause())?;
        let Some(record) = record.filter(|_| games.next().is_none()) else {
            return Err("the line holds more than one game".to_owned());
        };
        // A word among the moves is a slip, unless it is in braces.
        for item in &record.main.items {
            if let Item::Comment(word) = item
                && !moves.contains('{')
            {
                return Err(MoveError::Syntax(excerpt(word)).to_string());
            }
        }
        Ok(Self { game: record.game(), note: note.trim().to_owned(), played: None })
    }
}

fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    first.eq_ignore_ascii_case(word).then_some(rest.trim_start())
}

/// Whether the text that has arrived is PDN rather than a position on each line.
///
/// It waits for one line only, which is all that a program driving this one will send.
pub(crate) fn looks_like_pdn(text: &mut Text<impl Read>) -> bool {
    text.skip_while(char::is_whitespace);
    text.span(0, FIRST_LINE_CHARS, |c| c != '\n');
    let mut after_fen_tag = false;
    text.ready().split(|&c| c == '\n').any(|line| {
        let string: String = line.iter().collect();
        let (is_fen_tag, rest) = match string.split_once(']') {
            Some((tag, rest)) if tag.to_ascii_uppercase().starts_with("[FEN") => (true, rest),
            _ => (false, string.as_str()),
        };
        after_fen_tag |= is_fen_tag;
        let rest = rest.trim_start();
        (begins_tag(line) && !is_fen_tag)
            || (begins_with_move(rest) && (after_fen_tag || rest.starts_with("1.")))
    })
}

/// A question for each line.
pub(crate) fn from_lines(
    text: Text<impl Read>,
) -> impl Iterator<Item = Result<(Place, Question), Failure>> {
    let mut reader = FenReader::from_text(text);
    iter::from_fn(move || reader.next_line()).map(|read| {
        let (line, content) = read?;
        match Question::parse(&content) {
            Ok(question) => Ok((Place::line(line), question)),
            Err(error) => Err(Failure { place: Place::line(line), error }),
        }
    })
}

/// A question for each position of a record's main line, the last one included.
pub(crate) fn from_record(record: &Record) -> impl Iterator<Item = Question> + use<> {
    let mut game = Game::new(*record.start());
    let items = record.main.items.clone().into_iter().map(Some).chain([None]);
    items.filter_map(move |item| {
        let played = match item {
            Some(Item::Move(mv)) => Some(mv),
            Some(Item::Setup(_)) | None => None,
            Some(_) => return None,
        };
        let question = Question { game: recent_play(&game), note: String::new(), played };
        item.inspect(|item| item.apply_to(&mut game));
        Some(question)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_a_fen_a_list_of_moves_or_both() {
        for (line, plies, note) in [
            ("startpos", 0, ""),
            ("11-15 23-19 # Old Fourteenth", 2, "Old Fourteenth"),
            ("1. 11-15 23-19 2. 8-11!", 3, ""),
            ("position startpos moves 11-15", 1, ""),
            ("position fen B:W32:B1 moves 1-5 32-28", 2, ""),
            ("B:W32:B1 wins in 3 moves 1-5", 0, "wins in 3 moves 1-5"),
        ] {
            let question = Question::parse(line).unwrap();
            assert_eq!((question.game.moves().len(), question.note.as_str()), (plies, note));
        }
        assert!(Question::parse("11-15 22-18 9-13").unwrap_err().contains("15x22 is compulsory"));
        assert!(
            Question::parse("startpos moves 11-15 next").unwrap_err().contains("'next' is not")
        );
        assert_eq!(Question::parse_argument("B:W32:B1 1-5").unwrap().game.moves().len(), 1);
    }

    #[test]
    fn tags_or_numbered_moves_make_pdn() {
        for (text, is_pdn) in [
            ("My games\n\n[Event \"x\"]\n", true),
            ("1. 11-15 23-19\n", true),
            ("[FEN \"B:W32:B1\"]\n1-5\n", true),
            ("[FEN \"B:W32:B1\"]\n[FEN \"B:W32:B2\"]\n", false),
            ("B:W32:B1\n11-15 23-19\n", false),
            ("1. B:W32:B1\n", false),
        ] {
            assert_eq!(looks_like_pdn(&mut Text::new(text.as_bytes())), is_pdn, "{text}");
        }
    }
}
