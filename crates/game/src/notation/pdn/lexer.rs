//! Cuts PDN into tokens. It knows nothing of the rules, or of where games end.

mod brackets;
mod numbers;
mod words;

use std::io::Read;

use arrayvec::ArrayString;
pub(super) use words::{first_move_number, number_squares};

use super::{Fault, MAX_GAME_CHARS, begins_tag};
use crate::{
    notation::{Text, digits, span},
    rules::Position,
};

/// The bytes that a comment may have.
const LONGEST_TOKEN: usize = 4 * MAX_GAME_CHARS;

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
    /// A move such as `c3-d4`.
    Lettered(String),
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
    pub(super) fn aside(text: &str) -> Self {
        Self::Prose { text: text.to_owned(), loose: false }
    }
}

impl From<Fault> for Kind {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

/// A token's kind, and the text after it. That is empty if the token may go on in the next line.
type Scanned<'a> = (Kind, &'a str);

pub(super) struct Lexer<R> {
    pub(super) text: Text<R>,
    context: Context,
}

/// What the text so far means for the next token.
#[derive(Clone, Copy)]
struct Context {
    gap: Gap,
    /// The variations that are open, outside which `2)` is a move number.
    depth: usize,
    after_blank_line: bool,
}

impl<R: Read> Lexer<R> {
    pub(super) fn new(text: Text<R>) -> Self {
        Self { text, context: Context { gap: Gap::LineEnd, depth: 0, after_blank_line: false } }
    }

    pub(super) fn next(&mut self) -> Option<Token> {
        let context = &mut self.context;
        loop {
            let text = Some(self.text.ahead(1)).filter(|text| !text.is_empty())?;
            let gap = context.pass_gap(text);
            let has_token = gap < text.len();
            self.text.skip(gap);
            if has_token {
                break;
            }
        }
        // A token that runs to the end of what has been read is scanned again with twice as much.
        let mut wanted = 1;
        let (kind, length) = loop {
            let text = self.text.ahead(wanted);
            let is_all = text.len() < wanted || text.len() > LONGEST_TOKEN;
            let (kind, rest) = context.scan(text, is_all);
            if is_all || !rest.is_empty() || matches!(kind, Kind::BlankLine) {
                break (kind, text.len() - rest.len());
            }
            wanted = 2 * text.len();
        };
        let token = Token { kind, line: self.text.line, gap: context.gap, length };
        self.text.skip(length);
        match token.kind {
            Kind::Open => context.depth += 1,
            Kind::Close => context.depth = context.depth.saturating_sub(1),
            Kind::Tag { .. } => context.depth = 0,
            _ => {}
        }
        let is_blank = matches!(token.kind, Kind::BlankLine);
        context.after_blank_line &= matches!(token.kind, Kind::Prose { .. });
        context.after_blank_line |= is_blank;
        context.gap = if is_blank { Gap::LineEnd } else { Gap::None };
        Some(token)
    }

    /// Takes the rest of the line, up to any tag, if `is_prose` says that it holds no play.
    pub(super) fn take_prose(&mut self, is_prose: impl Fn(&str) -> bool) -> Option<String> {
        let line = line(self.text.ahead(1)).0;
        let tag = line.match_indices('[').find(|&(at, _)| begins_tag(&line[at..]));
        let prose = Some(&line[..tag.map_or(line.len(), |tag| tag.0)]).filter(|it| is_prose(it));
        prose.map(str::to_owned).inspect(|prose| self.text.skip(prose.len()))
    }
}

impl Context {
    /// Notes what `text` has before its first token, and gives the bytes of that.
    fn pass_gap(&mut self, text: &str) -> usize {
        for (at, c) in text.char_indices() {
            let gap = match c {
                '0'..='9' => return at,
                '\n' if self.gap == Gap::LineEnd => return at,
                '\n' => Gap::LineEnd,
                ';' if self.gap != Gap::None => return at,
                ' ' | '.' | '…' | ',' | ';' | ':' => Gap::Space,
                _ if c.is_whitespace() || is_dash(c) => Gap::Space,
                _ => return at,
            };
            self.gap = self.gap.max(gap);
        }
        text.len()
    }

    /// The token that `text` begins with. `is_all` says that no more text will come.
    fn scan(self, text: &str, is_all: bool) -> Scanned<'_> {
        let found = match text.as_bytes()[0] {
            b'\n' => Some((Kind::BlankLine, &text[1..])),
            b'%' | b';' if self.gap != Gap::None => {
                Some((Kind::aside(&line(text).0[1..]), line(text).1))
            }
            b'[' => brackets::square(text),
            b'{' => Some(brackets::comment(text, is_all)),
            b'(' => Some(brackets::round(text)),
            b')' => Some((Kind::Close, &text[1..])),
            b'}' => Some((Fault::Unopened('}').into(), &text[1..])),
            b'*' => Some((Kind::Star, &text[1..])),
            b'!' | b'?' => {
                Some(span(text, is_mark)).map(|(it, rest)| (Kind::Mark(it.into()), rest))
            }
            b'$' => {
                digits(&text[1..]).0.parse().ok().map(|it| (Kind::Glyph(it), digits(&text[1..]).1))
            }
            b'/' => setup(text),
            _ => numbers::scan(text, self.depth > 0, is_all)
                .or_else(|| words::whole_line(text, self)),
        };
        found.unwrap_or_else(|| words::word(text))
    }
}

fn setup(text: &str) -> Option<Scanned<'_>> {
    text[1..].trim_start_matches(' ').get(..3).filter(|word| word.eq_ignore_ascii_case("FEN"))?;
    let (fen, rest) = span(&text[1..], |c| c != '/' && c != '\n');
    let Some(rest) = rest.strip_prefix('/') else {
        return Some((Fault::Unclosed('/').into(), rest));
    };
    Some((fen.parse().map_or_else(|error| Fault::Fen(error).into(), Kind::Setup), rest))
}

/// The text after the move that `text` begins with, past any comment and move number.
pub(crate) fn after_move(mut text: &str) -> Option<&str> {
    let context = Context { gap: Gap::Space, depth: 0, after_blank_line: false };
    for _ in 0..3 {
        text = Some(text.trim_start()).filter(|text| !text.is_empty())?;
        match context.scan(text, true) {
            (Kind::Move(_), rest) => return Some(rest),
            (Kind::Lettered(squares), rest) if squares.len() > 2 => return Some(rest),
            (Kind::Comment(_) | Kind::Number { .. }, rest) => text = rest,
            _ => break,
        }
    }
    None
}

/// Parts `text` at the end of its line.
fn line(text: &str) -> (&str, &str) {
    text.split_at(text.find('\n').unwrap_or(text.len()))
}

fn spaces(text: &str) -> &str {
    &text[text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..]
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
