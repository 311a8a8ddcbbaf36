//! Writes a record as PDN 3.0.

use std::fmt::{self, Write};

use super::{Item, Line, Record, begins_tag};
use crate::{
    notation::text::plain,
    rules::{Color, Position},
};

const LINE_WIDTH: usize = 79;

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.tags() {
            write_tag(f, name, value)?;
        }
        // With neither tags nor a first move, a reader would take the game for prose.
        let first = self.main.items.iter().find(|item| !matches!(item, Item::Comment(_)));
        if self.tags.is_empty() && !first.is_some_and(Item::is_step) {
            write_tag(f, "Result", "*")?;
        }
        let mut page = Page::default();
        page.line(&self.main, MoveNumber::first(&self.main.start));
        // PDN 3.0 keeps the result in its tag, since `1-0` looks like a move.
        page.word("*");
        writeln!(f, "{}", page.text)
    }
}

fn write_tag(f: &mut fmt::Formatter<'_>, name: &str, value: &str) -> fmt::Result {
    if !value.contains(['"', '\\']) {
        return writeln!(f, "[{name} \"{value}\"]");
    }
    write!(f, "[{name} \"")?;
    let mut chars = value.chars().peekable();
    while let Some(c) = chars.next() {
        // PDN escapes only the quote. A backslash is doubled where it would seem to escape.
        if c == '"' || (c == '\\' && matches!(chars.peek(), None | Some('"' | '\\'))) {
            f.write_char('\\')?;
        }
        f.write_char(c)?;
    }
    f.write_str("\"]\n")
}

/// A comment's text as it will be read back.
fn comment(text: &str) -> String {
    // PDN has no way to escape the brace that would end a comment.
    let text: String =
        text.replace("\r\n", "\n").replace('}', ")").chars().filter_map(plain).collect();
    // An open brace after a quoted tag would seem to show that this comment was never closed.
    let text = text.trim();
    let quotes_tag = |&(at, _): &(usize, &str)| begins_tag(&text[at + 1..]);
    let (before, after) =
        text.split_at(text.match_indices("\n[").find(quotes_tag).map_or(text.len(), |(at, _)| at));
    before.to_owned() + &after.replace('{', "(")
}

/// The number that a move is written under. It prints as `7.` for Black and `7...` for White.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct MoveNumber {
    count: usize,
    turn: Color,
}

impl MoveNumber {
    fn first(position: &Position) -> Self {
        Self { count: 1, turn: position.turn() }
    }

    fn next(self) -> Self {
        Self { count: self.count + usize::from(self.turn == Color::White), turn: !self.turn }
    }

    /// This number, or the next if the other side is to move in `position`.
    fn at(self, position: &Position) -> Self {
        if self.turn == position.turn() { self } else { self.next() }
    }
}

impl fmt::Display for MoveNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.count, if self.turn == Color::Black { "." } else { "..." })
    }
}

impl Line {
    /// Each item with a number: a move's own, or that of a variation's first move.
    fn numbered(&self, first: MoveNumber) -> impl Iterator<Item = (MoveNumber, &Item)> {
        let mut last = first;
        let mut next = first;
        self.items.iter().map(move |item| {
            match item {
                Item::Move(_) => {
                    last = next;
                    next = next.next();
                }
                Item::Setup(position) => {
                    next = next.at(position);
                    last = next;
                }
                Item::Variation(variation) => return (last.at(&variation.start), item),
                Item::Mark(_) | Item::Glyph(_) | Item::Comment(_) => {}
            }
            (last, item)
        })
    }
}

/// Move text, broken into lines between its words.
#[derive(Default)]
struct Page {
    text: String,
    column: usize,
    /// Brackets that wait to be joined to the next word.
    opening: usize,
}

impl Page {
    fn line(&mut self, line: &Line, first: MoveNumber) {
        let mut interrupted = true;
        for (number, item) in line.numbered(first) {
            match item {
                Item::Move(mv) if interrupted || number.turn == Color::Black => {
                    self.word(format_args!("{number} {mv}"));
                }
                Item::Move(mv) => self.word(mv),
                Item::Mark(mark) => self.attach(mark),
                Item::Glyph(glyph) => self.word(format_args!("${glyph}")),
                Item::Comment(text) => self.word(format_args!("{{{}}}", comment(text))),
                Item::Variation(variation) => {
                    self.opening += 1;
                    self.line(variation, number);
                    self.attach(")");
                }
                Item::Setup(position) => self.word(format_args!("/FEN \"{position}\"/")),
            }
            interrupted = match item {
                Item::Move(_) => false,
                Item::Mark(_) | Item::Glyph(_) => interrupted,
                _ => true,
            };
        }
    }

    /// A comment is one word however long, so that its author's line breaks survive.
    fn word(&mut self, word: impl fmt::Display) {
        let gap = self.text.len();
        if gap > 0 {
            self.text.push(' ');
        }
        self.text.extend(std::iter::repeat_n('(', std::mem::take(&mut self.opening)));
        write!(self.text, "{word}").expect("writing to a string cannot fail");
        let width = self.text.len() - gap;
        self.column += width;
        if self.column > LINE_WIDTH && gap > 0 {
            self.text.replace_range(gap..=gap, "\n");
            self.column = width - 1;
        }
    }

    fn attach(&mut self, text: &str) {
        self.text.push_str(text);
        self.column += text.len();
    }
}
