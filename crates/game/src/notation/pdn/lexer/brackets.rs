//! Tokens that begin with a bracket: tags, comments, variations and asides.

use std::io::Read;

use super::{Kind, LOOK_AHEAD, Lexer, Scanned, is_mark, is_separator, numbers::MAX_DIGITS};
use crate::notation::pdn::{Fault, MAX_GAME_CHARS, MAX_TAG_CHARS, tag_syntax};

impl<R: Read> Lexer<R> {
    pub(super) fn square_bracket(&mut self) -> Scanned {
        // Room for a name, and for a value in which every character is escaped.
        const LONGEST: usize = 3 * MAX_TAG_CHARS;
        let first_close = self.text.span(0, LONGEST, |c| c != ']' && c != '\n');
        let closed = self.text.peek(first_close) == Some(']');
        let phrase = first_close + usize::from(closed);
        // A value may hold `]`, but most tags plainly end at the first.
        let end = match self.text.ahead(phrase) {
            [.., last, '"', ']'] if !matches!(last, '\\' | ' ') => phrase,
            _ => self.text.span(phrase, LONGEST, |c| c != '\n'),
        };
        match tag_syntax::scan(self.text.ahead(end)) {
            Some(Ok(tag)) => (Kind::Tag { name: tag.name, value: tag.value }, tag.length),
            Some(Err(fault)) => (fault.into(), end),
            None if closed => (Kind::aside(self.string(0, phrase)), phrase),
            None => self.word(),
        }
    }

    /// A comment may quote a tag. But if a line begins with one and no `}` comes before the next
    /// `{`, the brace was forgotten, and the next game must not be lost with it.
    pub(super) fn comment(&mut self) -> Scanned {
        let mut first_tag = None;
        for at in 1..=MAX_GAME_CHARS {
            match self.text.peek(at) {
                Some('}') => return (Kind::Comment(self.string(1, at).trim().to_owned()), at + 1),
                Some('\n') if first_tag.is_none() && self.begins_tag(at + 1) => {
                    first_tag = Some(at)
                }
                Some('{') if first_tag.is_some() => break,
                None => return (Fault::Unclosed('{').into(), first_tag.unwrap_or(at)),
                Some(_) => {}
            }
        }
        match first_tag {
            Some(at) => (Fault::Unclosed('{').into(), at),
            None => (Fault::TooLong.into(), MAX_GAME_CHARS),
        }
    }

    /// `(?)` is a mark, `(9-14 ...)` a variation, and `(see game 5)` an aside.
    pub(super) fn round_bracket(&mut self) -> Scanned {
        let marks = self.text.span(1, LOOK_AHEAD, is_mark);
        if marks > 1 && self.text.peek(marks) == Some(')') {
            return (Kind::Mark(self.string(0, marks + 1)), marks + 1);
        }
        let first = self.text.span(1, LOOK_AHEAD, char::is_whitespace);
        let digits = self.digits(first);
        let after_digits = self.spaces(digits);
        let holds_moves = match self.text.peek(after_digits) {
            Some('.' | '…') => true,
            Some(c) if digits > first => digits - first <= MAX_DIGITS && is_separator(c),
            Some(c) => !c.is_alphabetic() && !"\"'“#".contains(c),
            None => true,
        };
        if holds_moves { (Kind::Open, 1) } else { self.aside() }
    }

    fn aside(&mut self) -> Scanned {
        let mut depth = 1_usize;
        for at in 1..=MAX_GAME_CHARS {
            match self.text.peek(at) {
                Some('(') => depth += 1,
                Some(')') if depth == 1 => return (Kind::aside(self.string(0, at + 1)), at + 1),
                Some(')') => depth -= 1,
                Some(c) if c != '\n' || !self.begins_tag(at + 1) => {}
                _ => return (Fault::Unclosed('(').into(), at),
            }
        }
        (Fault::TooLong.into(), MAX_GAME_CHARS)
    }
}
