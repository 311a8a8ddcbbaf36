//! Cuts PDN into tokens. It knows nothing of the rules, or of where games end.

mod brackets;
mod numbers;

use std::io::Read;

use arrayvec::ArrayString;

use super::{Fault, GameResult, MAX_GAME_CHARS, tag_syntax};
use crate::{
    notation::{excerpt, text::Text},
    rules::Position,
};

/// No word, mark or move is looked at beyond this many characters.
const LOOK_AHEAD: usize = 256;

pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) line: u64,
    pub(super) gap: Gap,
    pub(super) length: usize,
}

/// What parts a token from the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Space,
    LineEnd,
}

pub(super) enum Kind {
    Tag {
        name: String,
        value: String,
    },
    /// A move number, or a number in prose.
    Number {
        value: u32,
        dots: usize,
    },
    Move(ArrayString<32>),
    Mark(String),
    Glyph(u16),
    Comment(String),
    /// Text outside braces: one word, a phrase in brackets, or the line after a `%`.
    Prose(String),
    Setup(Position),
    Open,
    Close,
    /// The end of a game, or the mark of an only move.
    Star,
    Result(GameResult),
    BlankLine,
    Fault(Box<Fault>),
}

impl From<Fault> for Kind {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

/// A token's kind, and how many characters it takes.
type Scanned = (Kind, usize);

pub(super) struct Lexer<R> {
    pub(super) text: Text<R>,
    gap: Gap,
}

impl<R: Read> Lexer<R> {
    pub(super) fn new(text: Text<R>) -> Self {
        Self { text, gap: Gap::LineEnd }
    }

    pub(super) fn next(&mut self) -> Option<Token> {
        loop {
            let (kind, length) = match self.text.peek(0)? {
                '\n' if self.gap == Gap::LineEnd => (Kind::BlankLine, 1),
                '\n' => {
                    self.pass(Gap::LineEnd);
                    continue;
                }
                '0'..='9' | '½' => self.numeric(),
                '%' | ';' if self.gap != Gap::None => self.rest_of_line(),
                c if c.is_whitespace() || is_dash(c) || ".…,;:".contains(c) => {
                    self.pass(Gap::Space);
                    continue;
                }
                '[' => self.square_bracket(),
                '{' => self.comment(),
                '(' => self.round_bracket(),
                ')' => (Kind::Close, 1),
                '}' => (Fault::Unopened('}').into(), 1),
                '*' => (Kind::Star, 1),
                '!' | '?' => {
                    let length = self.text.span(0, LOOK_AHEAD, is_mark);
                    (Kind::Mark(self.string(0, length)), length)
                }
                '$' => self.glyph().unwrap_or_else(|| self.word()),
                '/' => self.setup().unwrap_or_else(|| self.word()),
                _ => self.word(),
            };
            let (line, gap) = (self.text.line(), self.gap);
            let ends_line = self.text.take(length).last() == Some(&'\n');
            self.gap = if ends_line { Gap::LineEnd } else { Gap::None };
            return Some(Token { kind, line, gap, length });
        }
    }

    /// Passes over the rest of a line of prose, in which `11-15` is no move.
    pub(super) fn skip_prose(&mut self) {
        while self.gap != Gap::LineEnd && !self.begins_tag(0) {
            match self.text.peek(0) {
                None | Some('\n') => return,
                Some(_) => self.pass(Gap::Space),
            }
        }
    }

    /// Adds the rest of its line to a word of prose just read, unless a numbered move is there.
    pub(super) fn extend_prose(&mut self, token: &mut Token) -> bool {
        let Kind::Prose(words) = &mut token.kind else { return false };
        let length = self.text.span(0, MAX_GAME_CHARS, |c| c != '\n');
        let rest = self.string(0, length);
        let is_digit = |c: char| c.is_ascii_digit();
        let numbers_a_move = |(at, _)| {
            rest[..at].ends_with(is_digit)
                && rest[at..].trim_start_matches(['.', ' ']).starts_with(is_digit)
        };
        if rest.match_indices('.').any(numbers_a_move) {
            return false;
        }
        self.text.take(length);
        words.push_str(&rest);
        token.length += length;
        true
    }

    /// The next `length` characters, which are left to be read.
    pub(super) fn preview(&mut self, length: usize) -> String {
        let end = self.text.span(0, length, |_| true);
        self.string(0, end)
    }

    fn pass(&mut self, gap: Gap) {
        self.text.take(1);
        self.gap = self.gap.max(gap);
    }

    fn string(&self, from: usize, to: usize) -> String {
        self.text.ahead(to)[from..].iter().collect()
    }

    fn spaces(&mut self, from: usize) -> usize {
        self.text.span(from, from + LOOK_AHEAD, |c| c == ' ' || c == '\t')
    }

    fn digits(&mut self, from: usize) -> usize {
        self.text.span(from, from + LOOK_AHEAD, |c| c.is_ascii_digit())
    }

    fn begins_tag(&mut self, at: usize) -> bool {
        self.text.peek(at) == Some('[') && {
            let end = self.text.span(at, at + 40, |c| c != '\n');
            tag_syntax::begins_tag(&self.text.ahead(end)[at..])
        }
    }

    fn rest_of_line(&mut self) -> Scanned {
        let length = self.text.span(0, MAX_GAME_CHARS + 1, |c| c != '\n');
        (Kind::Prose(self.string(1, length)), length)
    }

    fn glyph(&mut self) -> Option<Scanned> {
        let length = self.digits(1);
        Some((Kind::Glyph(self.string(1, length).parse().ok()?), length))
    }

    fn setup(&mut self) -> Option<Scanned> {
        let end = self.text.span(1, LOOK_AHEAD, |c| c != '/' && c != '\n');
        let fen = self.string(1, end);
        fen.trim_start().get(..3).filter(|word| word.eq_ignore_ascii_case("FEN"))?;
        if self.text.peek(end) != Some('/') {
            return Some((Fault::Unclosed('/').into(), end));
        }
        Some((fen.parse().map_or_else(|error| Fault::Fen(error).into(), Kind::Setup), end + 1))
    }

    /// A word ends at a space, a bracket, or a move that is glued to it.
    fn word(&mut self) -> Scanned {
        let mut length = 1;
        let mut after_digit = self.text.peek(0).is_some_and(|c| c.is_ascii_digit());
        while let Some(c) = self.text.peek(length).filter(|_| length < LOOK_AHEAD) {
            if c.is_whitespace() || "{}()[".contains(c) {
                break;
            }
            if c.is_ascii_digit() && !after_digit && self.begins_glued_move(length) {
                break;
            }
            after_digit = c.is_ascii_digit() || (after_digit && is_separator(c));
            length += 1;
        }
        let word = self.string(0, length);
        match self.text.ahead(length) {
            ['a'..='h', '1'..='8'] | ['a'..='h', '1'..='8', '-' | 'x' | ':' | 'a'..='h', ..] => {
                (Fault::LetteredSquares(excerpt(&word)).into(), length)
            }
            _ => (Kind::Prose(word), length),
        }
    }

    fn begins_glued_move(&mut self, at: usize) -> bool {
        let end = self.digits(at);
        end - at <= 2
            && self.text.peek(end).is_some_and(|c| is_separator(c) && c != ':')
            && self.digits(end + 1) > end + 1
    }
}

fn is_mark(c: char) -> bool {
    c == '!' || c == '?'
}

/// Word processors turn a hyphen into any of these.
fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐' | '‑' | '–' | '—' | '−')
}

fn is_separator(c: char) -> bool {
    is_dash(c) || matches!(c, 'x' | 'X' | '×' | ':')
}
