//! A game as far as it has been read: its tags, its tokens, and whether it has ended.

use std::ops::RangeInclusive;

use super::{
    Fault, MAX_GAME_CHARS, MAX_TAGS, MAX_WARNINGS, Record,
    lexer::{Gap, Kind, Token, number_squares},
    replay::{Located, replay},
    tags::{name_colours, usual_name, usual_value},
};
use crate::{
    input::{Doubt, Place, Warning},
    notation::{FenError, WrittenMove, excerpt},
    rules::Position,
};

/// Writing adds numbers and landing squares, so the text of a game may be well over its size.
const MAX_TEXT_CHARS: usize = 16 * MAX_GAME_CHARS;

#[derive(Default)]
pub(super) struct Draft {
    tags: Vec<(String, String)>,
    /// The `FEN` tag, and its line.
    fen: Option<(u64, String)>,
    pub(super) tokens: Vec<Token>,
    pub(super) warnings: Vec<Warning>,
    pub(super) depth: usize,
    pub(super) last_number: Option<u32>,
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
    /// The first move that was taken as part of a remark.
    remark: Option<Located>,
    /// The result or `*` that ended it.
    ending: Option<&'static str>,
    /// A fault that needs no replay to be seen.
    fault: Option<Located>,
}

impl Draft {
    pub(super) fn new() -> Self {
        Self { tokens: Vec::with_capacity(128), line: 1, ..Self::default() }
    }

    /// A game of which only the moves are still to come.
    pub(super) fn from_start(start: Position) -> Self {
        let mut draft = Self { past_tags: true, ..Self::new() };
        if start != Position::START {
            draft.add_tag("FEN".to_owned(), start.to_string());
        }
        draft
    }

    pub(super) fn has_begun(&self) -> bool {
        self.past_tags || self.has_tags() || self.fault.is_some()
    }

    pub(super) fn lines(&self) -> RangeInclusive<u64> {
        let more = match self.tokens.last() {
            Some(Token { kind: Kind::Comment(text), line, .. }) if *line == self.line => text,
            _ => "",
        };
        self.first_line.unwrap_or(self.line)..=self.line + more.matches('\n').count() as u64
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
        self.after_blank_line && self.last_number.is_some() && self.depth == 0
    }

    /// Anything else between games is prose.
    pub(super) fn can_begin_with(&self, token: &Token) -> bool {
        match &token.kind {
            Kind::Tag { .. } | Kind::Number { .. } | Kind::Move(_) | Kind::Setup(_) => true,
            Kind::Comment(_) | Kind::BareFen(_) => true,
            Kind::Lettered(_) => self.last_number.is_some(),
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
        if let Kind::Lettered(written) = &token.kind {
            self.has_letters = true;
            let numbered = number_squares(written).filter(|_| self.is_english);
            let numbered = numbered.and_then(|text| text.parse().ok()).map(Kind::Move);
            token.kind =
                numbered.unwrap_or_else(|| Fault::LetteredSquares(excerpt(written)).into());
        }
        if matches!(token.kind, Kind::Prose { .. })
            || matches!(self.last(), Some(Kind::Prose { .. }))
        {
            self.set_remark_apart(&mut token);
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
            Kind::Number { value, .. } if !self.has_begun() => {
                return self.last_number = Some(value);
            }
            Kind::Number { value, .. } => self.last_number = Some(value),
            Kind::Fault(fault) if matches!(*fault, Fault::UnclosedTag(_)) => {
                return self.refuse(*fault);
            }
            Kind::Move(_) | Kind::Lettered(_) | Kind::Fault(_) => {
                self.past_tags = true;
                self.has_main_line |= self.depth == 0;
            }
            Kind::Setup(_) => self.past_tags = true,
            Kind::Open => self.depth += 1,
            Kind::Close => self.depth = self.depth.saturating_sub(1),
            Kind::Mark(_) | Kind::Glyph(_) | Kind::Comment(_) | Kind::Prose { .. } => {}
        }
        if self.fault.is_none() {
            self.tokens.push(token);
        }
    }

    /// Makes prose of a move that a remark names: one that follows a word, as in `or 9-14`, or one
    /// that is alone on its line and begins a sentence, as in `9-14 is better`.
    fn set_remark_apart(&mut self, token: &mut Token) {
        // A sign, a letter that points to a footnote, or a word glued to a move begins no sentence.
        let is_word = |token: &Token| {
            matches!(&token.kind, Kind::Prose { text, loose: true }
                if text.matches(char::is_alphabetic).count() > 1 && token.gap != Gap::None)
        };
        let line = self.tokens.iter().rev().take_while(|earlier| earlier.line == token.line);
        let mut moves = line.take(40).filter(|earlier| matches!(earlier.kind, Kind::Move(_)));
        let ends_play =
            |word: &str| word == "and" || word.starts_with("resign") || word.starts_with("drawn");
        let is_predicate = matches!(&token.kind, Kind::Prose { text, loose: true }
            if text.len() > 1 && text.starts_with(char::is_lowercase) && !ends_play(text))
            && moves.next().is_some()
            && moves.next().is_none();
        let named = match &mut self.tokens[..] {
            [.., word] if is_word(word) && token.gap != Gap::None && !is_predicate => token,
            [.., word, Token { kind: Kind::Number { .. }, .. }, last]
                if is_predicate && is_word(word) =>
            {
                last
            }
            [.., Token { kind: Kind::Number { .. }, .. }, _] => return,
            [_, .., last] if is_predicate => last,
            _ => return,
        };
        let Kind::Move(text) = named.kind else { return };
        named.kind = Kind::aside(&text);
        self.remark.get_or_insert((self.line, Fault::MoveAmongWords(text.to_string())));
        self.warn(self.line, Doubt::MovesInProse(text.to_string()));
    }

    fn add_tag(&mut self, mut name: String, value: String) {
        match name.as_str() {
            "FEN" if !value.trim().is_empty() => self.fen = Some((self.line, value.clone())),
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
        let warning = Warning { place: Place::line(line), doubt };
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn refuse(&mut self, fault: Fault) {
        self.fault.get_or_insert((self.line, fault));
    }

    /// The position of the `FEN` tag, which the other tags and the first move help to read.
    fn start(&self, fen: &str) -> Result<Position, FenError> {
        // Cute Games writes the protocol's word, and an empty board may lack both sides' letters.
        let mut fen = fen.replace("startpos", "B:W21-32:B1-12").replace("::.", ":W:B");
        let is_lettered = self.is_english && fen.parse::<Position>().is_err();
        if let Some(numbered) = is_lettered.then(|| number_squares(&fen)).flatten() {
            let swaps = self.white_starts && numbered != fen;
            let swapped = |c| match c {
                'W' if swaps => 'B',
                'B' if swaps => 'W',
                _ => c,
            };
            fen = numbered.chars().map(swapped).collect();
        }
        // PDN 3.0 lets the side to move be unknown, and then the first move shows it.
        let first = self.tokens.iter().find_map(|token| match token.kind {
            Kind::Move(text) => text.parse::<WrittenMove>().ok(),
            _ => None,
        });
        let (Some(pieces), Some(first)) = (fen.strip_prefix('?'), first) else {
            return fen.parse();
        };
        let start: Position = format!("B{pieces}").parse()?;
        Ok(if first.candidates(&start).is_empty() { start.passed() } else { start })
    }

    pub(super) fn finish(mut self) -> Result<Record, Located> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let mut start = Position::START;
        if let Some(((line, fen), index)) = self.fen.as_ref().zip(self.tag_index("FEN")) {
            start = self.start(fen).map_err(|error| (*line, error.into()))?;
            self.tags[index].1 = start.to_string();
        }
        if self.has_letters {
            name_colours(&mut self.tags, self.white_starts);
        }
        // A game that needs the move of a remark may mean it or not.
        let main = replay(start, &self.tokens).map_err(|fault| match self.remark {
            Some(remark) if remark.0 <= fault.0 && matches!(fault.1, Fault::Move(_)) => remark,
            _ => fault,
        })?;
        let mut record = Record { main, tags: self.tags };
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
