//! A game as far as it has been read: its tags, its tokens, and whether it has ended.

use std::ops::RangeInclusive;

use super::{
    Doubt, Fault, MAX_GAME_CHARS, MAX_TAGS, MAX_WARNINGS, Record, Warning,
    lexer::{Gap, Kind, Token},
    replay::{Located, replay},
    tags::{name_colours, usual_name, usual_value},
};
use crate::{notation::excerpt, rules::Position};

/// Writing adds numbers and landing squares, so the text of a game may be well over its size.
const MAX_TEXT_CHARS: usize = 16 * MAX_GAME_CHARS;

pub(super) struct Draft {
    tags: Vec<(String, String)>,
    pub(super) start: Position,
    pub(super) tokens: Vec<Token>,
    pub(super) warnings: Vec<Warning>,
    pub(super) depth: usize,
    pub(super) has_numbers: bool,
    pub(super) after_blank_line: bool,
    chars: usize,
    first_line: Option<u64>,
    line: u64,
    past_tags: bool,
    has_main_line: bool,
    /// Whether a tag names English checkers, which lets its squares be lettered.
    is_english: bool,
    /// Whether the tags call the first player White.
    white_starts: bool,
    has_letters: bool,
    /// The result or `*` that ended it.
    ending: Option<&'static str>,
    /// A fault that needs no replay to be seen.
    fault: Option<Located>,
}

impl Draft {
    pub(super) fn new() -> Self {
        Self {
            tags: Vec::new(),
            start: Position::START,
            tokens: Vec::with_capacity(128),
            warnings: Vec::new(),
            depth: 0,
            has_numbers: false,
            after_blank_line: false,
            chars: 0,
            first_line: None,
            line: 1,
            past_tags: false,
            has_main_line: false,
            is_english: false,
            white_starts: false,
            has_letters: false,
            ending: None,
            fault: None,
        }
    }

    /// A game of which only the moves are still to come.
    pub(super) fn from_start(start: Position) -> Self {
        let fen = (start != Position::START).then(|| ("FEN".to_owned(), start.to_string()));
        Self { tags: Vec::from_iter(fen), start, past_tags: true, ..Self::new() }
    }

    pub(super) fn has_begun(&self) -> bool {
        self.past_tags || self.has_tags() || self.fault.is_some()
    }

    pub(super) fn lines(&self) -> RangeInclusive<u64> {
        let last_comment = match self.last() {
            Some(Kind::Comment(text))
                if self.tokens.last().is_some_and(|last| last.line == self.line) =>
            {
                text.as_str()
            }
            _ => "",
        };
        self.first_line.unwrap_or(self.line)..=self.line + last_comment.matches('\n').count() as u64
    }

    pub(super) fn has_tags(&self) -> bool {
        !self.tags.is_empty()
    }

    pub(super) fn tag_index(&self, name: &str) -> Option<usize> {
        self.tags.iter().position(|tag| tag.0 == name)
    }

    pub(super) fn last(&self) -> Option<&Kind> {
        self.tokens.last().map(|token| &token.kind)
    }

    pub(super) fn is_on_main_line(&self) -> bool {
        (self.has_main_line || self.has_tags()) && self.depth == 0
    }

    /// A game with no result may be followed by a paragraph in which `9-14` is no move.
    pub(super) fn in_paragraph(&self) -> bool {
        self.after_blank_line && self.has_numbers && self.depth == 0
    }

    /// Anything else between games is prose.
    pub(super) fn can_begin_with(&self, token: &Token) -> bool {
        match &token.kind {
            Kind::Tag { .. } | Kind::Number { .. } | Kind::Move(_) | Kind::Setup(_) => true,
            Kind::Comment(_) | Kind::BareFen(_) => true,
            Kind::Lettered(_) => self.has_numbers,
            Kind::Fault(fault) => !matches!(**fault, Fault::Unopened(_)),
            _ => false,
        }
    }

    /// Many games have no closing result, so the opening of the next must be recognised too.
    pub(super) fn ends_before(&self, token: &Token) -> bool {
        match &token.kind {
            // A remark straight after the result is about this game.
            Kind::Comment(_) => false,
            _ if self.ending.is_some() => true,
            Kind::Tag { .. } if self.past_tags => true,
            Kind::Tag { name, .. } => self.tag_index(name).is_some_and(|index| {
                let is_more_than_tags = !self.tokens.is_empty() || self.fault.is_some();
                name == "FEN" || self.after_blank_line || (index == 0 && is_more_than_tags)
            }),
            Kind::BareFen(_) => self.past_tags || self.tag_index("FEN").is_some(),
            Kind::Fault(fault) => self.past_tags && matches!(**fault, Fault::UnclosedTag(_)),
            Kind::Number { value: 1, dots: 1 }
                if self.has_main_line && token.gap == Gap::LineEnd =>
            {
                self.after_blank_line || (self.tags.is_empty() && self.depth == 0)
            }
            _ => false,
        }
    }

    pub(super) fn add(&mut self, mut token: Token) {
        self.after_blank_line = matches!(token.kind, Kind::BlankLine);
        self.line = token.line;
        self.first_line.get_or_insert(token.line);
        self.chars = self.chars.saturating_add(token.length + 1);
        if self.chars > MAX_TEXT_CHARS || self.tokens.len() > MAX_GAME_CHARS {
            self.refuse(Fault::TooLong);
        }
        if let Kind::Lettered(lettered) = token.kind {
            self.has_letters = true;
            token.kind = match *lettered {
                (_, Some(numbered)) if self.is_english => Kind::Move(numbered),
                (written, _) => Fault::LetteredSquares(excerpt(&written)).into(),
            };
        }
        match token.kind {
            Kind::Tag { name, value } => return self.add_tag(name, value),
            Kind::BareFen(fen) => {
                // Tags that follow belong to it only if it stands among tags.
                self.past_tags = !self.has_tags();
                return self.add_tag("FEN".to_owned(), fen);
            }
            Kind::BlankLine => return,
            Kind::Star | Kind::Result(_) if self.depth > 0 => {}
            Kind::Star => return self.ending = Some("*"),
            Kind::Result(result) => return self.ending = Some(result),
            Kind::Number { .. } if !self.has_begun() => return self.has_numbers = true,
            Kind::Number { .. } => self.has_numbers = true,
            Kind::Fault(fault) if matches!(*fault, Fault::UnclosedTag(_)) => {
                return self.refuse(*fault);
            }
            Kind::Move(_) | Kind::Lettered(_) | Kind::Fault(_) => self.begin_move(&token.kind),
            Kind::Setup(_) => self.past_tags = true,
            Kind::Open => self.depth += 1,
            Kind::Close => self.depth = self.depth.saturating_sub(1),
            Kind::Prose { ref text, loose: true } => self.follow_move(text),
            Kind::Mark(_) | Kind::Glyph(_) | Kind::Comment(_) | Kind::Prose { .. } => {}
        }
        if self.fault.is_none() {
            self.tokens.push(token);
        }
    }

    fn begin_move(&mut self, kind: &Kind) {
        self.past_tags = true;
        self.has_main_line |= self.depth == 0;
        // A lone capital points to a footnote, and begins no sentence.
        let is_pointer = |word: &str| matches!(word.as_bytes(), [b'A'..=b'Z'] | [_, b',']);
        if let (Kind::Move(mv), Some(Kind::Prose { text, loose: true })) = (kind, self.last())
            && !is_pointer(text)
        {
            self.warn(self.line, Doubt::MoveAmongWords(mv.to_string()));
        }
    }

    /// A line's only move may be the subject of a sentence, as in `9-14 is better`.
    fn follow_move(&mut self, word: &str) {
        let mut line = self.tokens.iter().rev().take_while(|token| token.line == self.line);
        if let Some(Kind::Move(mv)) = line.next().map(|token| &token.kind)
            && word.len() > 1
            && word.starts_with(char::is_lowercase)
            && !line.any(|token| matches!(token.kind, Kind::Move(_)))
        {
            self.warn(self.line, Doubt::MoveAmongWords(mv.to_string()));
        }
    }

    fn add_tag(&mut self, mut name: String, mut value: String) {
        match name.as_str() {
            "FEN" if value.trim().is_empty() => {}
            // Cute Games writes the protocol's word.
            "FEN" if value == "startpos" => value = Position::START.to_string(),
            // An empty board is sometimes saved with neither side's letter.
            "FEN" => match value.replace("::.", ":W:B").parse() {
                Ok(start) => {
                    self.start = start;
                    value = start.to_string();
                }
                Err(error) => self.refuse(Fault::Fen(error)),
            },
            "GameType" => self.read_game_type(&value),
            "Variant" => {
                let variant = value.to_ascii_lowercase();
                self.is_english |= variant.contains("english") || variant == "american";
            }
            _ => {}
        }
        if self.tags.len() == MAX_TAGS {
            return self.refuse(Fault::TooManyTags);
        }
        let value = usual_value(&name, value);
        if let Some(earlier) = self.tag_index(&name) {
            if self.tags[earlier].1 == value {
                return;
            }
            let mut spares = (2..=MAX_TAGS + 1).map(|count| usual_name(format!("{name}{count}")));
            let Some(spare) = spares.find(|spare| self.tag_index(spare).is_none()) else { return };
            self.warn(self.line, Doubt::RepeatedTag(name, spare.clone()));
            name = spare;
        }
        self.tags.push((name, value));
    }

    fn read_game_type(&mut self, value: &str) {
        let mut parts = value.split(',').map(str::trim);
        let number = parts.next().unwrap_or_default();
        if number == "21" || number.eq_ignore_ascii_case("english") {
            self.is_english = true;
            self.white_starts = parts.next() == Some("W");
        } else if !["", "?"].contains(&number) {
            // This explains any other fault, so it takes its place.
            self.fault = Some((self.line, Fault::Variant(number.to_owned())));
        }
    }

    pub(super) fn warn(&mut self, line: u64, doubt: Doubt) {
        let warning = Warning { line, doubt };
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn refuse(&mut self, fault: Fault) {
        self.fault.get_or_insert((self.line, fault));
    }

    pub(super) fn finish(mut self) -> Result<Record, Located> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        if self.has_letters {
            name_colours(&mut self.tags, self.white_starts);
        }
        let mut record = Record { main: replay(self.start, &self.tokens)?, tags: self.tags };
        record.settle_result(self.ending.unwrap_or("*"));
        if record.tags.len() > MAX_TAGS {
            Err((self.line, Fault::TooManyTags))
        } else if record.main.size() > MAX_GAME_CHARS {
            Err((self.line, Fault::TooLong))
        } else {
            Ok(record)
        }
    }
}
