//! Finds where each game of a collection begins and ends.

use std::{collections::VecDeque, io::Read, ops::RangeInclusive};

use super::{
    Error, Fault, GameResult, MAX_TAGS, Record,
    draft::Draft,
    lexer::{Gap, Kind, Lexer, Token, first_move_number},
    line::ONLY_MOVE_GLYPH,
};
use crate::{
    input::{Doubt, Warning},
    notation::{MoveError, Text, excerpt, holds_move},
    rules::Position,
};

/// The notes after a `*` that are looked past, and the bytes of loose words, to see whether the game
/// goes on.
const NOTES_AFTER_STAR: usize = 4;
const BYTES_AFTER_STAR: usize = 400;

/// The games of a PDN file, read one at a time in constant memory.
///
/// It buffers its source, and finds the encoding by itself. A faulty game gives an [`Error`], and
/// the next game follows it.
pub struct Reader<R> {
    lexer: Lexer<R>,
    peeked: VecDeque<Token>,
    games: u64,
    warnings: Vec<Warning>,
    lines: RangeInclusive<u64>,
}

impl<R: Read> Reader<R> {
    /// A reader of `source`, such as a file or a slice of bytes.
    pub fn new(source: R) -> Self {
        Self::from_text(Text::new(source))
    }

    pub(crate) fn from_text(text: Text<R>) -> Self {
        Self {
            lexer: Lexer::new(text),
            peeked: VecDeque::new(),
            games: 0,
            warnings: Vec::new(),
            lines: 1..=1,
        }
    }

    /// What could mean two things in the text that the last call of `next` read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The lines that the last game stands on, from 1.
    pub fn lines(&self) -> RangeInclusive<u64> {
        self.lines.clone()
    }

    fn next_token(&mut self) -> Option<Token> {
        self.peeked.pop_front().or_else(|| self.lexer.next())
    }

    fn gather(&mut self, mut draft: Draft) -> Draft {
        while let Some(mut token) = self.next_token() {
            if draft.ends_before(&token) || self.begins_second_block(&draft, &token) {
                self.peeked.push_front(token);
                break;
            }
            let is_between_games = !draft.has_begun() && !draft.can_begin_with(&token);
            let is_prose =
                self.peeked.is_empty() && self.take_prose(&mut draft, &mut token, is_between_games);
            if is_between_games {
                draft.last_number = None;
                continue;
            }
            if matches!(token.kind, Kind::Star) && self.star_marks_a_move(&draft, token.gap) {
                token.kind = Kind::Glyph(ONLY_MOVE_GLYPH);
            }
            let in_paragraph = is_prose && draft.in_paragraph();
            draft.add(token);
            draft.after_blank_line |= in_paragraph;
        }
        draft
    }

    /// Adds the rest of its line to `token`, if that is prose, in which `11-15` is no move: between
    /// games, in a paragraph, or in a line that begins with a word. A numbered move is play.
    fn take_prose(&mut self, draft: &mut Draft, token: &mut Token, is_between_games: bool) -> bool {
        let begins_line = token.gap == Gap::LineEnd && draft.is_on_main_line();
        let (word, is_loose) = match &token.kind {
            Kind::Star | Kind::Result(_) | Kind::BlankLine => return false,
            Kind::Prose { text, loose } if is_between_games || begins_line => (&**text, *loose),
            _ if is_between_games => ("", false),
            _ => return false,
        };
        let is_prose = |rest: &str| {
            let is_sentence = is_loose && holds_move(rest) && !rest.contains(['{', '[']);
            let is_note =
                (draft.in_paragraph() || is_sentence) && first_move_number(rest).is_none();
            is_between_games || is_note
        };
        let Some(rest) = self.lexer.take_prose(is_prose) else { return false };
        let line = format!("{word}{rest}");
        if is_loose && holds_move(&rest) && !draft.in_paragraph() {
            draft.warn(token.line, Doubt::MovesInProse(excerpt(&line)));
        }
        (token.kind, token.length) = (Kind::aside(&line), line.len());
        true
    }

    /// Whether the tags start afresh at `token`, after a game that has nothing but tags. One tag
    /// that comes twice is a slip, so the first and another must both come again.
    fn begins_second_block(&mut self, draft: &Draft, token: &Token) -> bool {
        let Kind::Tag { name: first, .. } = &token.kind else { return false };
        if draft.tag_index(first) != Some(0) {
            return false;
        }
        for ahead in 0..MAX_TAGS {
            if ahead == self.peeked.len() {
                self.peeked.extend(self.lexer.next());
            }
            match self.peeked.get(ahead).map(|token| &token.kind) {
                Some(Kind::Tag { name, .. }) if draft.tag_index(name).is_some() => return true,
                Some(Kind::Tag { .. }) => {}
                _ => break,
            }
        }
        false
    }

    /// Whether the game goes on after a `*`, which only the next token that is no comment can tell.
    fn star_marks_a_move(&mut self, draft: &Draft, gap: Gap) -> bool {
        if !matches!(draft.last(), Some(Kind::Move(_) | Kind::Mark(_))) {
            return false;
        }
        while let Some(token) = self.lexer.next() {
            let is_note = matches!(token.kind, Kind::Comment(_) | Kind::Prose { loose: false, .. });
            self.peeked.push_back(token);
            if !is_note || self.peeked.len() > NOTES_AFTER_STAR {
                break;
            }
        }
        let same_line = self.peeked.back().is_some_and(|token| token.gap != Gap::LineEnd);
        match self.peeked.back().map(|token| &token.kind) {
            _ if draft.depth > 0 => true,
            None
            | Some(Kind::Tag { .. } | Kind::BareFen(_) | Kind::BlankLine)
            | Some(Kind::Number { value: 1, dots: 0 | 1 }) => false,
            Some(Kind::Number { .. }) => true,
            Some(Kind::Open | Kind::Mark(_) | Kind::Glyph(_)) if same_line => true,
            Some(Kind::Move(_) | Kind::Lettered(_))
                if draft.last_number.is_some() || draft.has_tags() =>
            {
                true
            }
            // Words may be a note within the game, or a remark after it. Another ending on their
            // line, or the move number that is due, shows that the star ended nothing.
            Some(Kind::Prose { .. }) if gap != Gap::None => {
                let ahead = self.lexer.text.ahead(BYTES_AFTER_STAR).chars().take(BYTES_AFTER_STAR);
                let ahead = String::from_iter(ahead.take_while(|&c| c != '['));
                let last_word = ahead.lines().next().and_then(|it| it.split_whitespace().last());
                let is_ending = |word: &str| {
                    !word.starts_with(char::is_alphabetic) && GameResult::parse(word).is_some()
                };
                let is_due =
                    |(next, last): (u32, u32)| next > 1 && (last..=last + 1).contains(&next);
                (same_line && last_word.is_some_and(is_ending))
                    || first_move_number(&ahead).zip(draft.last_number).is_some_and(is_due)
            }
            Some(_) => gap == Gap::None,
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut draft = self.gather(Draft::new());
        self.warnings = std::mem::take(&mut draft.warnings);
        self.lines = draft.lines();
        let outcome = match self.lexer.text.failure.take() {
            Some(failure) => Err((self.lexer.text.line, failure.into())),
            None if draft.has_begun() => draft.finish(),
            None => return None,
        };
        self.games += 1;
        Some(outcome.map_err(|(line, fault)| Error { game: self.games, line, fault }))
    }
}

/// Reads one list of moves from `start`. Numbers, marks, comments and a result may be among them,
/// but a loose word is a slip.
pub(crate) fn read_moves(start: Position, moves: &str) -> Result<Record, Fault> {
    let mut reader = Reader::new(moves.as_bytes());
    let draft = reader.gather(Draft::from_start(start));
    let beyond = reader.next_token();
    for token in draft.tokens.iter().chain(&beyond) {
        if let Kind::Prose { text, loose: true } = &token.kind {
            return Err(MoveError::Syntax(excerpt(text)).into());
        }
    }
    if beyond.is_some() {
        return Err(Fault::SeveralGames);
    }
    draft.finish().map_err(|(_, fault)| fault)
}
