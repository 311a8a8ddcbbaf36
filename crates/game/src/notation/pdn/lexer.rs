//! Cuts PDN into tokens. It knows nothing of the rules, or of where games end.

mod brackets;
mod numbers;
mod words;

use std::io::Read;

use arrayvec::ArrayString;

use super::{Fault, MAX_GAME_CHARS, tag_syntax};
use crate::{notation::text::Text, rules::Position};

/// No word, mark or move is looked at beyond this many characters.
const LOOK_AHEAD: usize = 256;

pub(super) type MoveText = ArrayString<32>;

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
    Move(MoveText),
    /// A move such as `c3-d4`: as it is written, and with the numbers of English checkers.
    Lettered(Box<(String, Option<MoveText>)>),
    Mark(String),
    Glyph(u16),
    Comment(String),
    /// Text outside braces: one word, a phrase in brackets, or the line after a `%`.
    Prose {
        text: String,
        /// Whether nothing marks its end, so that a move after it could belong to it.
        loose: bool,
    },
    /// A FEN that has a line to itself, and no tag around it.
    BareFen(String),
    Setup(Position),
    Open,
    Close,
    /// The end of a game, or the mark of an only move.
    Star,
    /// A result, as PDN writes it.
    Result(&'static str),
    BlankLine,
    Fault(Box<Fault>),
}

impl Kind {
    fn aside(text: String) -> Self {
        Self::Prose { text, loose: false }
    }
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
    /// The variations that are open, outside which `2)` is a move number.
    depth: usize,
    after_blank_line: bool,
}

impl<R: Read> Lexer<R> {
    pub(super) fn new(text: Text<R>) -> Self {
        Self { text, gap: Gap::LineEnd, depth: 0, after_blank_line: false }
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
                _ => self.special_line().unwrap_or_else(|| self.word()),
            };
            match kind {
                Kind::Open => self.depth += 1,
                Kind::Close => self.depth = self.depth.saturating_sub(1),
                Kind::Tag { .. } => self.depth = 0,
                _ => {}
            }
            self.after_blank_line = matches!(kind, Kind::BlankLine)
                || (self.after_blank_line && matches!(kind, Kind::Prose { .. }));
            let line = self.text.line();
            let gap = self.gap;
            let ends_line = self.text.take(length).last() == Some(&'\n');
            self.gap = if ends_line { Gap::LineEnd } else { Gap::None };
            return Some(Token { kind, line, gap, length });
        }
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
        (Kind::aside(self.string(1, length)), length)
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
