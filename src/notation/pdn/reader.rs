//! Finds where each game of a collection begins and ends.

use std::{collections::VecDeque, io::Read};

use super::{
    Error, Fault, GameResult, MAX_GAME_CHARS, MAX_TAGS, Record,
    lexer::{Gap, Kind, Lexer, Token},
    replay::{Located, replay},
    star::{SEQUEL_CHARS, Sequel},
};
use crate::{notation::text::Text, rules::Position};

/// The glyph that PDN 3.0 has in place of the `*` after an only move.
const ONLY_MOVE: u16 = 7;

/// The comments after a `*` that are looked past, to see whether the game goes on.
const COMMENTS_AFTER_STAR: usize = 4;

/// The games of a PDN file, read one at a time in constant memory.
///
/// It buffers its source, and finds the encoding by itself. A faulty game gives an [`Error`], and
/// the next game follows it.
pub struct Reader<R> {
    lexer: Lexer<R>,
    peeked: VecDeque<Token>,
    games: u64,
}

/// A game as far as it has been read.
#[derive(Default)]
struct Draft {
    tags: Vec<(String, String)>,
    start: Option<Position>,
    tokens: Vec<Token>,
    chars: usize,
    depth: usize,
    past_tags: bool,
    has_main_line: bool,
    has_numbers: bool,
    after_blank_line: bool,
    ending: Option<GameResult>,
    /// A fault that needs no replay to be seen.
    fault: Option<Located>,
}

impl<R: Read> Reader<R> {
    /// A reader of `source`, such as a file or a slice of bytes.
    pub fn new(source: R) -> Self {
        Self::from_text(Text::new(source))
    }

    pub(crate) fn from_text(text: Text<R>) -> Self {
        Self { lexer: Lexer::new(text), peeked: VecDeque::new(), games: 0 }
    }

    fn next_token(&mut self) -> Option<Token> {
        self.peeked.pop_front().or_else(|| self.lexer.next())
    }

    fn gather(&mut self) -> Draft {
        let mut draft = Draft { tokens: Vec::with_capacity(128), ..Draft::default() };
        while let Some(mut token) = self.next_token() {
            if draft.ends_before(&token) {
                self.peeked.push_front(token);
                break;
            }
            if !draft.has_begun() && !draft.can_begin_with(&token) {
                draft.has_numbers = false;
                if !matches!(token.kind, Kind::Star | Kind::Result(_)) {
                    self.lexer.skip_prose();
                }
                continue;
            }
            if matches!(token.kind, Kind::Star) && self.star_marks_a_move(&draft, token.gap) {
                token.kind = Kind::Glyph(ONLY_MOVE);
            }
            // A game with no result may be followed by a paragraph in which `9-14` is no move.
            let in_paragraph = draft.after_blank_line && draft.has_numbers && draft.depth == 0;
            let is_prose =
                in_paragraph && self.peeked.is_empty() && self.lexer.extend_prose(&mut token);
            draft.add(token);
            draft.after_blank_line |= is_prose;
        }
        draft
    }

    /// Whether the game goes on after a `*`, which only the next token that is no comment can tell.
    fn star_marks_a_move(&mut self, draft: &Draft, gap: Gap) -> bool {
        let last = draft.tokens.last().map(|token| &token.kind);
        if !matches!(last, Some(Kind::Move(_) | Kind::Mark(_))) {
            return false;
        }
        while let Some(token) = self.lexer.next() {
            let is_comment = matches!(token.kind, Kind::Comment(_));
            self.peeked.push_back(token);
            if !is_comment || self.peeked.len() > COMMENTS_AFTER_STAR {
                break;
            }
        }
        let same_line = self.peeked.back().is_some_and(|token| token.gap != Gap::LineEnd);
        match self.peeked.back().map(|token| &token.kind) {
            _ if draft.depth > 0 => true,
            None
            | Some(Kind::Tag { .. } | Kind::BlankLine | Kind::Number { value: 1, dots: 0 | 1 }) => {
                false
            }
            Some(Kind::Number { .. }) => true,
            Some(Kind::Open | Kind::Mark(_) | Kind::Glyph(_)) if same_line => true,
            Some(Kind::Move(_)) if draft.has_numbers || !draft.tags.is_empty() => true,
            Some(Kind::Prose(_)) if gap != Gap::None => {
                let sequel = Sequel::new(&self.lexer.preview(SEQUEL_CHARS), same_line);
                sequel.continues(draft.start.unwrap_or(Position::START), &draft.tokens)
            }
            Some(_) => gap == Gap::None,
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let draft = self.gather();
        let outcome = match self.lexer.text.take_failure() {
            Some(failure) => Err((self.lexer.text.line(), Fault::Unreadable(failure.to_string()))),
            None if draft.has_begun() => draft.finish(),
            None => return None,
        };
        self.games += 1;
        Some(outcome.map_err(|(line, fault)| Error { game: self.games, line, fault }))
    }
}

impl Draft {
    fn has_begun(&self) -> bool {
        self.past_tags || !self.tags.is_empty() || self.fault.is_some()
    }

    /// Anything else between games is prose.
    fn can_begin_with(&self, token: &Token) -> bool {
        match &token.kind {
            Kind::Tag { .. } | Kind::Number { .. } | Kind::Move(_) | Kind::Setup(_) => true,
            Kind::Comment(_) => true,
            Kind::Fault(fault) => match **fault {
                Fault::LetteredSquares(_) => self.has_numbers,
                Fault::Unopened(_) => false,
                _ => true,
            },
            _ => false,
        }
    }

    /// Many games have no closing result, so the opening of the next must be recognised too.
    fn ends_before(&self, token: &Token) -> bool {
        match &token.kind {
            // A remark straight after the result is about this game.
            Kind::Comment(_) => false,
            _ if self.ending.is_some() => true,
            Kind::Tag { name, .. } => self.past_tags || self.repeats_tag(name),
            Kind::Fault(fault) => self.past_tags && matches!(**fault, Fault::UnclosedTag(_)),
            Kind::Number { value: 1, dots: 1 }
                if self.has_main_line && token.gap == Gap::LineEnd =>
            {
                self.after_blank_line || (self.tags.is_empty() && self.depth == 0)
            }
            _ => false,
        }
    }

    /// Whether a tag belongs to the next game, after one that has nothing but tags.
    fn repeats_tag(&self, name: &str) -> bool {
        let earlier = self.tags.iter().position(|tag| tag.0 == name);
        earlier.is_some_and(|index| index == 0 || name == "FEN" || self.after_blank_line)
    }

    fn add(&mut self, token: Token) {
        self.after_blank_line = matches!(token.kind, Kind::BlankLine);
        self.chars = self.chars.saturating_add(token.length + 1);
        if self.chars > MAX_GAME_CHARS {
            self.refuse(token.line, Fault::TooLong);
        }
        match token.kind {
            Kind::Tag { name, value } => return self.add_tag(token.line, name, value),
            Kind::BlankLine => return,
            Kind::Star | Kind::Result(_) if self.depth > 0 => {}
            Kind::Star => return self.ending = Some(GameResult::Unknown),
            Kind::Result(result) => return self.ending = Some(result),
            Kind::Number { .. } if !self.has_begun() => return self.has_numbers = true,
            Kind::Number { .. } => self.has_numbers = true,
            Kind::Fault(fault) if matches!(*fault, Fault::UnclosedTag(_)) => {
                return self.refuse(token.line, *fault);
            }
            Kind::Move(_) | Kind::Fault(_) => {
                self.past_tags = true;
                self.has_main_line |= self.depth == 0;
            }
            Kind::Setup(_) => self.past_tags = true,
            Kind::Open => self.depth += 1,
            Kind::Close => self.depth = self.depth.saturating_sub(1),
            Kind::Mark(_) | Kind::Glyph(_) | Kind::Comment(_) | Kind::Prose(_) => {}
        }
        if self.fault.is_none() {
            self.tokens.push(token);
        }
    }

    fn add_tag(&mut self, line: u64, name: String, mut value: String) {
        match name.as_str() {
            "FEN" if value.trim().is_empty() => {}
            // Cute Games writes the protocol's word.
            "FEN" if value == "startpos" => value = Position::START.to_string(),
            // An empty board is sometimes saved with neither side's letter.
            "FEN" => match value.replace("::.", ":W:B").parse::<Position>() {
                Ok(start) => (self.start, value) = (Some(start), start.to_string()),
                Err(error) => self.refuse(line, error.into()),
            },
            "Result" => {
                value = GameResult::parse(&value).map_or(value, |result| result.as_pdn().into());
            }
            "GameType" => {
                let number = value.split(',').next().unwrap_or_default().trim();
                if !["21", "", "?"].contains(&number) && !number.eq_ignore_ascii_case("english") {
                    // This explains any other fault, so it takes its place.
                    self.fault = Some((line, Fault::Variant(number.to_owned())));
                }
            }
            _ => {}
        }
        if self.tags.len() < MAX_TAGS {
            self.tags.push((name, value));
        } else {
            self.refuse(line, Fault::TooManyTags);
        }
    }

    fn refuse(&mut self, line: u64, fault: Fault) {
        self.fault.get_or_insert((line, fault));
    }

    fn finish(self) -> Result<Record, Located> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let main = replay(self.start.unwrap_or(Position::START), &self.tokens)?;
        let mut record = Record { tags: self.tags, main };
        if let Some(ending) = self.ending {
            record.take_closing_result(ending);
        }
        Ok(record)
    }
}
